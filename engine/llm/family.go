package llm

import (
	"regexp"
	"strings"
)

var (
	families = []struct {
		name    string
		pattern *regexp.Regexp
	}{
		{name: "claude", pattern: regexp.MustCompile(`claude|sonnet|opus|haiku`)},
		{name: "gpt", pattern: regexp.MustCompile(`gpt|codex|^o\d`)},
		{name: "gemini", pattern: regexp.MustCompile(`gemini|gemma`)},
		{name: "mistral", pattern: regexp.MustCompile(`stral|mixtral`)},
		{name: "llama", pattern: regexp.MustCompile(`llama`)},
	}
	firstWord = regexp.MustCompile(`\pL+`)
)

// SameFamily guesses from their names whether two models have one maker.
func SameFamily(a, b string) bool {
	if a == b {
		return true
	}
	return family(a) != "" && family(a) == family(b)
}

// family passes over a publisher, as in anthropic/claude-haiku.
func family(model string) string {
	afterPublisher := strings.LastIndex(model, "/") + 1
	name := strings.ToLower(model[afterPublisher:])
	for _, f := range families {
		if f.pattern.MatchString(name) {
			return f.name
		}
	}
	return firstWord.FindString(name)
}
