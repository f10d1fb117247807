package secret

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

const (
	alphanumeric = letters + digits
	hexadecimal  = digits + "abcdef"
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

// A mint makes tokens while the tests run, so that no scanner finds one in this file.
type mint struct{ *rand.Rand }

func newMint() mint { return mint{Rand: rand.New(rand.NewPCG(1, 2))} }

func (m mint) of(alphabet string, n int) string {
	token := make([]byte, n)
	for i := range token {
		token[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(token)
}

// prefixed returns tokens that are known by their own looks.
func (m mint) prefixed() map[string]string {
	return map[string]string{
		"Hugging Face": "hf_" + m.of(letters, 34),
		"npm":          "npm_" + m.of(alphanumeric, 36),
		"GitHub":       "ghp_" + m.of(alphanumeric, 36),
		"GitLab":       "glpat-" + m.of(alphanumeric, 20),
		"AWS key id":   "AKIA" + m.of(capitals, 16),
		"Google":       "AIza" + m.of(alphanumeric, 35),
		"Anthropic":    "sk-ant-api03-" + m.of(alphanumeric, 93) + "AA",
		"OpenRouter":   "sk-or-v1-" + m.of(hexadecimal, 64),
		"Groq":         "gsk_" + m.of(alphanumeric, 52),
		"Stripe":       "sk_test_" + m.of(alphanumeric, 24),
		"SendGrid":     "SG." + m.of(alphanumeric, 22) + "." + m.of(alphanumeric, 43),
		"Slack":        "xoxb-" + m.of(digits, 12) + "-" + m.of(digits, 12) + "-" + m.of(alphanumeric, 24),
		"PyPI":         "pypi-AgEIcHlwaS5vcmc" + m.of(alphanumeric, 70),
		"DigitalOcean": "dop_v1_" + m.of(hexadecimal, 64),
		"Databricks":   "dapi" + m.of(hexadecimal, 32),
		"Shopify":      "shpat_" + m.of(hexadecimal, 32),
		"Twilio":       "SK" + m.of(hexadecimal, 32),
		"Vault":        "hvs." + m.of(alphanumeric, 95),
		"JWT":          "eyJ" + m.of(alphanumeric, 33) + ".eyJ" + m.of(alphanumeric, 60) + "." + m.of(alphanumeric, 43),
	}
}

func TestATokenIsBlankedWhereverItStands(t *testing.T) {
	places := []string{
		"%s", "X=%s\n", `call("%s")`, "Use %s, and no other.", "The token is %s.", "(%s)", "<t>%s</t>",
		"https://example.com/?t=%s&page=2", "**%s**", "İİİ ünd 日本語 %s。",
	}
	for name, token := range newMint().prefixed() {
		for _, place := range places {
			want := fmt.Sprintf(place, Mark)
			if got := Blank(fmt.Sprintf(place, token), nil); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestASecretIsBlankedForWhatStandsAroundIt(t *testing.T) {
	m := newMint()
	aws := m.of(alphanumeric, 20) + "/" + m.of(alphanumeric, 19)
	chosen := "hunter" + "2-Admin"
	for _, c := range []struct{ place, secret string }{
		{place: "aws_secret_access_key = %s", secret: aws},
		{place: `{"SecretAccessKey": "%s"}`, secret: aws},
		{place: "Our AWS secret key is %s.", secret: aws},
		{place: "Access key ID,Secret access key\nid,%s\n", secret: aws},
		{place: "postgres://app:%s@db.internal:5432/app", secret: chosen},
		{place: "redis://:%s@cache", secret: "swordfish"},
		{place: `url = "amqp://me@corp:%s@host/vhost" # a@b`, secret: "p@ss/w#rd"},
		{place: "app:%s@tcp(db:3306)/app", secret: chosen},
		{place: "DB_PASSWORD=%s\n", secret: chosen},
		{place: "db:\n  password: %s\n  port: 5432\n", secret: chosen},
		{place: "export DB_PASSWORD=%s\n", secret: "fake4&" + "fake;x"},
		{place: "  password: %s # staging\n", secret: chosen},
		{place: "[db]\npassword = %s\n", secret: chosen},
		{place: "<password>%s</password>", secret: chosen},
		{place: "SECRET_KEY = '%s'", secret: "django-insecure-" + m.of(alphanumeric+"!@#$^&*(-_=+)", 50)},
		{place: "wallet_key = '%s'", secret: "0x" + m.of(hexadecimal, 64)},
		{place: `connect(password="%s")`, secret: chosen},
		{place: "Server=db;User Id=sa;Password=%s;Encrypt=true", secret: chosen},
		{place: "> Authorization: Bearer %s\r\n", secret: m.of(alphanumeric, 32)},
		{place: "AccountName=a;AccountKey=%s;", secret: m.of(alphanumeric, 86) + "=="},
		{place: `api_key = "%s"`, secret: m.of(hexadecimal, 40)},
		{place: "api_key =\n  '%s'\n", secret: m.of(hexadecimal, 40)},
		{place: "curl https://example.com \\\n  -u %s\n", secret: "admin:" + chosen},
		{place: strings.Repeat("f(a);", 4000) + `t="%s";` + strings.Repeat("g(b);", 4000), secret: "hf_" + m.of(letters, 34)},
	} {
		want := fmt.Sprintf(c.place, Mark)
		if got := Blank(fmt.Sprintf(c.place, c.secret), nil); got != want {
			t.Errorf("got %.200q, want %.200q", got, want)
		}
		if again := Blank(want, nil); again != want {
			t.Errorf("blanked twice, %.200q became %.200q", want, again)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"type PrivateKey = ed25519.PrivateKey",
		"if !s.ReadUint16LengthPrefixed(&ext) {",
		`"encryptionKey": "encryptionKey1024",`,
		`password = os.environ["DB_PASSWORD_2"]`,
		"connect(password=settings.password2, user=user)",
		`const passwordField = "password"`,
		"password: ${DB_PASSWORD_1}",
		"postgres://user:password@localhost/db and postgres://%s:%s@%s and https://u:${TOKEN}@host",
		"http://localhost:8080/@scope/name and ssh://git@example.com:22/repo and http://[::1]:80/a@b",
		`KeyAlgo = "sk-ecdsa-sha2-nistp256@openssh.com"`,
		"commit " + newMint().of(hexadecimal, 40) + " mends the AWS client",
		`import "github.com/aws/aws-sdk-go/service/s3/s3manager"`,
		"- Password: argon2id\n- Signing secret: HMAC-SHA256\n- Token: RS256-signed\n- Key: x25519-xsalsa20-poly1305\n",
		"secret: db-credentials-v2",
		"interface Options {\n  secret: Uint8Array\n}\n",
		"config.PrivateKey = testRSA2048PrivateKey\n",
		"RegEnumKey = win32api.RegEnumKey\n",
		"ATTR_SAE_PASSWORD = C.NL80211_ATTR_SAE_PASSWORD\n",
		"password = new_password2\n",
		`{token.NUMBER, "0x123456789abcDEF"},`,
		"example.com/api v1.12.0 h1:" + newMint().of(alphanumeric, 43) + "=\n",
		`"node_modules/oauth": "sha512-` + newMint().of(alphanumeric, 86) + `=="`,
		"arn:aws:iam::aws:policy/AWSBillingConductorReadOnlyAccess",
		"uses: docker://alpine:3.18@sha256:" + newMint().of(hexadecimal, 64),
		"worker-for-sk-notifications-and-billing-jobs",
		"Authorization: Bearer YOUR_ACCESS_TOKEN_1",
		"Send the Bearer authentication-scheme header.",
		"if strings.HasPrefix(text, \"" + pemEdge("BEGIN") + "\") {\n\treturn parse(text)\n}\n",
	} {
		if got := Blank(text, []string{"", "ollama", "password"}); got != text {
			t.Errorf("%q became %q", text, got)
		}
		if HoldsPrivateKey(text) {
			t.Errorf("%q is taken for a private key", text)
		}
	}
}

func pemEdge(word string) string { return "-----" + word + " RSA PRIVATE KEY-----" }

func TestAPrivateKeyIsBlankedLineByLine(t *testing.T) {
	m := newMint()
	values := strings.NewReplacer(
		"BEGIN", pemEdge("BEGIN"), "END", pemEdge("END"),
		"<full>", m.of(alphanumeric+"/", 64), "<short>", m.of(alphanumeric, 10)+"==",
	)
	marks := strings.NewReplacer("BEGIN", pemEdge("BEGIN"), "END", pemEdge("END"), "<full>", Mark, "<short>", Mark)
	for name, shape := range map[string]string{
		"whole":         "before\nBEGIN\n<full>\n<full>\n<short>\nEND\nafter\n",
		"with no end":   "BEGIN\n<full>\n<short>",
		"and then more": "BEGIN\r\n<full>\r\n[the output is cut]\nok, done\n",
		"with no start": "<short>\n<full>\n<short>\nEND\n",
		"encrypted":     "BEGIN\nProc-Type: 4,ENCRYPTED\n\n<full>\n<short>\nEND\n",
		"in JSON":       `{"k": "BEGIN\n<full>\n<short>\nEND\n"}`,
		"from grep":     "a.txt:1:BEGIN\na.txt:2:<full>\na.txt:3:<short>\na.txt:4:END\n",
		"on one line":   "BEGIN <full> <full> END",
	} {
		want := marks.Replace(shape)
		if got := Blank(values.Replace(shape), nil); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestOnlyARealBodyMakesAFileAKey(t *testing.T) {
	for body, want := range map[string]bool{"XXXX": false, newMint().of(alphanumeric, 64): true} {
		text := `key="` + pemEdge("BEGIN") + `\n` + body + `\n` + pemEdge("END") + `"`
		if HoldsPrivateKey(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

// Telling words from tokens must not excuse the tokens that happen to spell one.
func TestHardlyAnyRandomTokenPassesForWords(t *testing.T) {
	m := newMint()
	const tries, mostMissed = 300, 3
	for _, place := range []string{`api_key = "%s"`, "Our AWS key is %s."} {
		missed := 0
		for range tries {
			if len(Find(fmt.Sprintf(place, m.of(alphanumeric+"+/", 40)), nil)) == 0 {
				missed++
			}
		}
		if missed > mostMissed {
			t.Errorf("%s: %d of %d tokens are not found", place, missed, tries)
		}
	}
}

func TestFindingsHaveTheirKindAndLine(t *testing.T) {
	text := "one\nour-own-key\n\ntoken = npm_" + newMint().of(alphanumeric, 36)
	const want = "A secret in a.md is blanked (session-key on line 2, npm-access-token on line 4): the models see [secret] in its place."
	if got := Warning("a.md", Find(text, []string{"our-own-key"})); got != want {
		t.Errorf("got %q", got)
	}
}

func TestASecretOfSeveralLinesKeepsThem(t *testing.T) {
	value := newMint().of(alphanumeric, 24)
	text := "kind: Secret\ndata:\n  db: |\n    " + value + "\nlast: line\n"
	got := Blank(text, nil)
	if strings.Contains(got, value) || strings.Count(got, "\n") != strings.Count(text, "\n") {
		t.Errorf("got %q", got)
	}
}

// A new release of the rule set may spell its rules in another way.
func TestTheRulesAreAsTheTuningsExpect(t *testing.T) {
	known := map[string]bool{}
	var expressions string
	for _, r := range loadRules() {
		known[r.ID] = true
		expressions += r.Regex
		if _, err := regexp.Compile(r.expression()); err != nil || len(r.Keywords) == 0 {
			t.Errorf("%s has %d keywords, and %v", r.ID, len(r.Keywords), err)
		}
		for _, a := range r.Allowlists {
			a.allows(candidate{}) // it panics if it does not compile
		}
	}
	for id, tuned := range tunings {
		if known[id] == tuned.replaced {
			t.Errorf("the tuning for %s has no effect", id)
		}
	}
	if !strings.Contains(expressions, nameStart) || !strings.Contains(expressions, codeEnd) {
		t.Error("the rules are no longer built from nameStart and codeEnd")
	}
}

func TestRestorePutsEachSecretBackInItsPlace(t *testing.T) {
	keys := []string{"first-key", "second-key"}
	const original = "Staging uses first-key today.\nProduction uses second-key.\nLogs show [secret] instead.\n"
	const revised = "Logs show [secret] instead. Production uses [secret]. For now, Staging uses [secret]."
	const want = "Logs show [secret] instead. Production uses second-key. For now, Staging uses first-key."
	if got := Restore(revised, original, keys); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAMarkStandsForAnyWords(t *testing.T) {
	const text = "Call it with abc, twice."
	if !Within(text, "with [secret], twice") || Within(text, "twice [secret] with") {
		t.Error("Within must keep the order of the words")
	}
	if !Fits(text, "Call it with [secret], twice.") || Fits(text, "with [secret], twice.") {
		t.Error("Fits must take the whole text")
	}
}

func FuzzBlankKeepsLines(f *testing.F) {
	f.Add("a://b:c1@d\n" + pemEdge("BEGIN") + "\nabc\n" + pemEdge("END") + "\nkey =\n")
	f.Fuzz(func(t *testing.T, text string) {
		HoldsPrivateKey(text)
		if got := Blank(text, nil); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q", text, got)
		}
	})
}

// BenchmarkBlank times 16 KB of command output, and the loading of the rules before the first.
func BenchmarkBlank(b *testing.B) {
	for name, line := range map[string]string{
		"test log":         "--- PASS: TestOrders/refund_after_30_days (0.01s)\n",
		"keyword per line": "auth_test.go:41: the api key of user 17 has no access token: retrying\n",
		"token per line":   "export NPM_TOKEN=npm_" + newMint().of(alphanumeric, 36) + "\n",
	} {
		text := strings.Repeat(line, 16<<10/len(line))
		b.Run(name, func(b *testing.B) {
			Blank(text, nil)
			for b.Loop() {
				Blank(text, []string{"our-own-key"})
			}
		})
	}
	b.Run("loading", func(b *testing.B) {
		for b.Loop() {
			newScanner()
		}
	})
}
