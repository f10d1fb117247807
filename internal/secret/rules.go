package secret

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

//go:embed ours.toml
var ourRules string

// A ruleFile is in gitleaks' format. Its own reader compiles every expression at once,
// where a text calls for a handful.
type ruleFile struct {
	Allowlist *allowlist
	Rules     []*rule
}

// A rule finds one format of token.
type rule struct {
	ID    string
	Regex string
	// SecretGroup is the group that holds the token. With 0 it is the first that matched.
	SecretGroup int
	// Entropy is what a token must exceed, in bits for each character.
	Entropy float64
	// Keywords are in lower case. The rule is tried only near one of them.
	Keywords   []string
	Allowlists []*allowlist

	tuning
	compiled func() *regexp.Regexp
}

// An allowlist says which matches are no secrets.
type allowlist struct {
	// RegexTarget is what Regexes are tried on: the "match", the "line", or else the token.
	RegexTarget string
	Regexes     []string
	// Stopwords are looked for in the token.
	Stopwords []string
	// Condition is "AND" for a list that holds only in some files.
	Condition string

	compile  sync.Once
	compiled []*regexp.Regexp
}

// loadRules returns the rules with the catch-all last, so that a token is named for its
// own format. Both files are part of the program, so a faulty one is a bug, and panics.
func loadRules() []*rule {
	theirs := decodeRules(gitleaks.DefaultConfig)
	ours := decodeRules(ourRules)
	// These stopwords excuse a token for holding the alphabet. That spares a scanner's reader
	// an alarm, and gains a model nothing.
	placeholders := &allowlist{Regexes: theirs.Allowlist.Regexes}

	var specific, catchAll []*rule
	for _, r := range slices.Concat(theirs.Rules, ours.Rules) {
		r.tuning = tunings[r.ID]
		r.Allowlists = append(r.Allowlists, placeholders)
		r.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(r.expression()) })
		switch {
		case r.Regex == "" || r.replaced:
		case r.catchAll:
			catchAll = append(catchAll, r)
		default:
			specific = append(specific, r)
		}
	}
	return append(specific, catchAll...)
}

func decodeRules(text string) ruleFile {
	var file ruleFile
	if _, err := toml.Decode(text, &file); err != nil {
		panic(fmt.Errorf("the rules for secrets: %w", err))
	}
	return file
}

// A tuning fits a rule that was written for scanning files to any text, whose file is not known.
type tuning struct {
	// replaced is true if a rule of ours does the job.
	replaced bool
	// catchAll is true if the rule goes by a name such as "token", and by no format.
	catchAll bool
	// likeCode is true if the name of a function or a field can fit the format.
	likeCode bool
	// whole is true if the token is the whole match, and the groups are only parts of it.
	whole bool
	// reach is how many lines before and after its keyword a match may take up.
	reach int
}

var tunings = map[string]tuning{
	// It needs the END line, which command output may lack.
	"private-key": {replaced: true},
	// Outside Terraform it takes any word for a password.
	"hashicorp-tf-password":   {replaced: true},
	"generic-api-key":         {catchAll: true, likeCode: true},
	"named-token":             {catchAll: true, likeCode: true},
	"vault-service-token":     {likeCode: true},
	"password":                {catchAll: true},
	"env-password":            {catchAll: true},
	"jwt-base64":              {whole: true},
	"microsoft-teams-webhook": {whole: true},
	"curl-auth-header":        {reach: 5},
	"curl-auth-user":          {reach: 5},
	"kubernetes-secret-yaml":  {reach: 12},
	"aws-secret-access-key":   {reach: 1, likeCode: true},
}

// Pieces that gitleaks builds its expressions from.
const (
	// nameStart is the part of a variable's name before the keyword. It decides no match,
	// and makes the search several times slower.
	nameStart = `[\w.-]{0,50}?`
	// codeEnd is what may follow a token in code.
	codeEnd = `(?:[\x60'"\s;]|\\[nr]|$)`
)

// anyEnd lets a token stand in a sentence, a list, a URL or a tag too.
const anyEnd = `(?:[^\w-]|$)`

func (r *rule) expression() string {
	expression := strings.ReplaceAll(r.Regex, nameStart, "")
	if r.catchAll {
		return expression
	}
	return strings.ReplaceAll(expression, codeEnd, anyEnd)
}

// A candidate is what a rule matched.
type candidate struct{ token, match, line string }

func (a *allowlist) allows(c candidate) bool {
	if a.Condition == "AND" {
		return false
	}
	lower := strings.ToLower(c.token)
	if slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) }) {
		return true
	}
	a.compile.Do(func() {
		for _, expression := range a.Regexes {
			a.compiled = append(a.compiled, regexp.MustCompile(expression))
		}
	})
	target := c.token
	switch a.RegexTarget {
	case "match":
		target = c.match
	case "line":
		target = c.line
	}
	return slices.ContainsFunc(a.compiled, func(re *regexp.Regexp) bool { return re.MatchString(target) })
}
