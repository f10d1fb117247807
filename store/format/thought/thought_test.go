package thought

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

func sample(t testing.TB, prefix string) string {
	t.Helper()
	names, _ := filepath.Glob("testdata/" + prefix + "*")
	f, err := store.ReadText(names[0])
	if err != nil {
		t.Fatal(err)
	}
	return f.Text
}

// A verdict is a file's hash, or the code and line of its first problem.
type verdict struct {
	hash, code string
	line       int
}

func parse(text string) verdict {
	t, err := Parse("x", text)
	if invalid, ok := errors.AsType[*markdown.Invalid](err); ok {
		return verdict{code: invalid.ErrorCode(), line: invalid.Problems[0].Line}
	}
	return verdict{hash: t.Hash}
}

func TestSamples(t *testing.T) {
	var expected map[string]struct {
		Hash  string `json:"discovery_src_hash"`
		Error string
	}
	data, err := os.ReadFile("testdata/expected.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	if len(expected) != 10 {
		t.Fatalf("got %d samples, want 10", len(expected))
	}
	for name, want := range expected {
		got := parse(sample(t, name))
		if got.hash != want.Hash {
			t.Errorf("%s: got the hash %q, want %q", name, got.hash, want.Hash)
		}
		if got.code != want.Error {
			t.Errorf("%s: got the code %q, want %q", name, got.code, want.Error)
		}
	}
}

func TestHeadingsAsPeopleTypeThemGiveTheSameHash(t *testing.T) {
	clean := sample(t, "01")
	want := verdict{hash: "946c9bcae6ae"}
	for _, replacement := range []string{
		"$1 $2  ", "$1 $2:", "  $1 $2", "\t$1   $2", "$1 **$2**", "$1 **$2:**", "$1 🔒 $2", "$1 1. $2", "$1\u00a0$2",
	} {
		text := regexp.MustCompile(`(?m)^(#+) (.*)$`).ReplaceAllString(clean, replacement)
		if got := parse(text); got != want {
			t.Errorf("%q: got %+v", replacement, got)
		}
	}
	for name, text := range map[string]string{
		"upper case":        regexp.MustCompile(`(?m)^#.*`).ReplaceAllStringFunc(clean, strings.ToUpper),
		"a title above":     "# Discovery of lost webhooks\n\n" + clean,
		"a commented copy":  "<!--\n# Discovery\n## Metrics\n-->\n" + clean,
		"a longer heading":  strings.Replace(clean, "# Discovery\n", "# Discovery\n## Metrics we rejected\nUptime\n", 1),
		"an unclosed fence": "```\n" + clean,
	} {
		if got := parse(text); got != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOMTMLines(t *testing.T) {
	with := func(line string) verdict {
		return parse(strings.Replace(sample(t, "03"), "**OMTM.** disk-full failures per thousand builds", line, 1))
	}
	for _, line := range []string{
		"1. OMTM: x", "omtm: x", "OMTM — x", "OMTM - x", "__OMTM__: x", "- ***OMTM*** (weekly): x", "**OMTM — label:** x", "OMTM：件数",
	} {
		if got := with(line); got.code != "" {
			t.Errorf("%q was refused: %+v", line, got)
		}
	}
	for _, line := range []string{
		"OMTM:", "OMTM:\nx", "OMTM: TBD", "**OMTM — label:**", "The OMTM: x", "OMTMs: x", "```\nOMTM: x\n```", "<!-- OMTM: x -->",
	} {
		if got := with(line); got.code != "metrics_omtm_missing" {
			t.Errorf("%q: got %+v", line, got)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	with := func(body string) verdict {
		return parse(strings.Replace(sample(t, "03"), "\nNo build fails because an agent's disk is full of logs.", body, 1))
	}
	for body, line := range map[string]int{
		"":                                   12,
		" 🔒 (agreed)":                        12,
		"\nTODO":                             13,
		"\n- tbd.":                           13,
		"\n**TODO:** ask finance":            13,
		"\n<text>":                           13,
		"\n---\n...":                         13,
		"\n*(populated by /plan\nlater on)*": 13,
	} {
		want := verdict{code: "desired_outcome_missing", line: line}
		if got := with(body); got != want {
			t.Errorf("%q: got %+v, want %+v", body, got, want)
		}
	}
	for _, body := range []string{"\nTodo lists sync.", "\nTODO comments are gone.", "\nBuilds pass.\nTODO: more", ": Builds pass."} {
		if got := with(body); got.code != "" {
			t.Errorf("%q was refused: %+v", body, got)
		}
	}
}

func TestRequirements(t *testing.T) {
	got, err := Parse("x", sample(t, "02"))
	if err != nil {
		t.Fatal(err)
	}
	want := `R1 [Tier 1, Guiding Policy] Never discard something an inspector entered.
R2 [Tier 1, Guiding Policy] A signed report cannot be changed, only amended.
R3 [Tier 1, Desired Outcome] An inspector finishes the report at the lift and never types it a second time.
R4 [Tier 1, Desired Solution] The tablet downloads the day's visits each morning, records every answer locally, and uploads when it finds a signal.
R5 [Tier 1, Desired Solution] Each report shows whether it is only on the tablet or safely at the office.
R6 [Tier 1, Desired Solution, Photos] Photos upload after the answers, so a weak signal carries the findings first.
R7 [Tier 1, Metrics] **OMTM — on-site completion:** reports finished on site divided by all reports, weekly
R8 [Tier 2, Rules] Data on the tablet is encrypted.
R9 [Tier 2, Rules] Tablets run Android 11 or newer.
R10 [Tier 2, Metrics] Secondary: uploads still waiting after 48 hours
R11 [Tier 2, Problem] The inspection form needs a connection for every save. Inspectors write on paper and retype in the van, which costs about twenty minutes a visit and separates photos from the findings they belong to.
R12 [Tier 2, Scope] In: filling in a checklist offline, attaching photos, uploading later.
R13 [Tier 2, Scope] Out: booking visits offline; two inspectors editing one report at once.
R14 [Tier 3, Q&A] Q: What if the office edits a checklist while a tablet is offline? A: The visit keeps the version it started with.
R15 [Tier 3, Q&A] Q: How much storage may photos use? A: Up to 2 GB; warn at 80%.
`
	if got.Numbered() != want {
		t.Errorf("got:\n%s", got.Numbered())
	}
}

// Whatever a valid file holds, its requirements are its own words, and our edits
// add one requirement and keep the hash.
func FuzzEdits(f *testing.F) {
	for _, prefix := range []string{"01", "02", "03", "04", "05", "08"} {
		f.Add(sample(f, prefix))
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, err := Parse("x", text)
		if err != nil {
			return
		}
		for _, r := range before.Requirements {
			if !strings.Contains(text, r.Text) {
				t.Errorf("%q is not in the file", r.Text)
			}
		}
		editsKeepTheHash(t, text, before.Hash)
	})
}

func editsKeepTheHash(t *testing.T, text, hash string) {
	entry := []string{Entry("How many?", "Nine.\n## Metrics", "2026-01-02", "00000001")}
	edited, err := AppendQA(text, entry)
	if err != nil {
		return // a refusal loses nothing
	}
	edited, err = AddPointer(edited, "x_DESIGN")
	if err != nil {
		return
	}
	after, err := Parse("x", edited)
	if err != nil {
		t.Fatalf("%v, after editing to:\n%s", err, edited)
	}
	if after.Hash != hash {
		t.Errorf("the hash has changed:\n%s", edited)
	}
	if !strings.Contains(after.Numbered(), "Q: How many? A: Nine.") {
		t.Errorf("the entry is no requirement:\n%s", edited)
	}
	if again, _ := AppendQA(edited, entry); again != edited {
		t.Errorf("the entry was added twice:\n%s", again)
	}
}

func TestRequirementsKeepTheirContext(t *testing.T) {
	got, err := Parse("x", `# Discovery
## Guiding Policy
Be careful. Never do any of the following things:
- delete user data
- limit by key
  - except for /login

Log refusals.
## Desired Outcome
~~Use a leaky bucket.~~ Fair use.
## Desired Solution
A token bucket with these limits:

| Plan | Rate |
|---|---|
| Free | 10/s |
| Paid | 99/s |
## Metrics
OMTM: refusals
## Scope
These things are out of scope for this release:

- Billing
- In:
  - REST API
## Q&A
Q: Do retries count?
A: Yes:
- the first three are free

### What about batches?
They count as one.

**Should we alert?** Yes, above 5%.

Q: Who?
A: TBD

All admin calls must be logged.
# Constraints
- Go only
`)
	if err != nil {
		t.Fatal(err)
	}
	want := `R1 [Tier 1, Guiding Policy] Be careful.
R2 [Tier 1, Guiding Policy, Never do any of the following things] delete user data
R3 [Tier 1, Guiding Policy, Never do any of the following things] limit by key - except for /login
R4 [Tier 1, Guiding Policy] Log refusals.
R5 [Tier 1, Desired Outcome] Fair use.
R6 [Tier 1, Desired Solution, A token bucket with these limits, Plan | Rate] | Free | 10/s |
R7 [Tier 1, Desired Solution, A token bucket with these limits, Plan | Rate] | Paid | 99/s |
R8 [Tier 1, Metrics] OMTM: refusals
R9 [Tier 2, Scope, These things are out of scope for this release] Billing
R10 [Tier 2, Scope, These things are out of scope for this release, In] REST API
R11 [Tier 3, Q&A] Q: Do retries count? A: Yes: - the first three are free
R12 [Tier 3, Q&A] What about batches? They count as one.
R13 [Tier 3, Q&A] **Should we alert?** Yes, above 5%.
R14 [Tier 3, Q&A] All admin calls must be logged.
`
	if got.Numbered() != want {
		t.Errorf("got:\n%s", got.Numbered())
	}
	warnings := []markdown.Problem{{
		Line:    40,
		Code:    "section_not_read",
		Message: `"# Constraints" is outside "# Discovery", so it holds no requirement; if it should, make it a "## " heading there`,
	}}
	if !slices.Equal(got.Warnings, warnings) {
		t.Errorf("got the warnings %+v", got.Warnings)
	}
}
