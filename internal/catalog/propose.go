package catalog

import (
	"cmp"
	"regexp"

	"gatehouse/internal/version"
)

// A Pair is a model for the hardest work, and one for the rest.
type Pair struct{ Capable, Routine string }

// A line is a maker's series of models. Each pattern's group is the version.
type line struct{ capable, routine string }

// lines leaves out each maker's dearest and cheapest series: one costs several times as much,
// and the other has to draft a rival design.
var lines = map[string]line{
	"anthropic": {capable: `^claude-opus-(\d+(?:-\d\d?)?)$`, routine: `^claude-sonnet-(\d+(?:-\d\d?)?)$`},
	"openai":    {capable: `^gpt-([\d.]+)-sol$`, routine: `^gpt-([\d.]+)-terra$`},
	"gemini":    {capable: `^gemini-([\d.]+)-(?:carbon|pro|pro-preview)$`, routine: `^gemini-([\d.]+)-flash$`},
}

// Makers returns the providers whose models can be proposed, in the order in which they are.
func Makers() []string { return []string{"anthropic", "openai", "gemini"} }

// Propose picks the latest of a maker's models among those that a provider offers. With no list it
// goes by the table. If only one series is on offer it does all the work, and with neither the pair is empty.
func Propose(provider, maker string, offered []string) Pair {
	series, known := lines[maker]
	if !known || provider != maker && provider != "openrouter" {
		return Pair{}
	}
	if len(offered) == 0 && provider == maker {
		offered = namesAt(maker)
	}
	latest := func(pattern string) string {
		return latestOf(regexp.MustCompile(pattern), offered, provider == "openrouter")
	}
	capable := latest(series.capable)
	routine := latest(series.routine)
	return Pair{Capable: cmp.Or(capable, routine), Routine: cmp.Or(routine, capable)}
}

func namesAt(provider string) []string {
	var names []string
	for _, m := range Embedded().Models {
		if m.Provider == provider {
			names = append(names, m.Name)
		}
	}
	return names
}

func latestOf(series *regexp.Regexp, names []string, routed bool) string {
	var latest, highest string
	for _, name := range names {
		own := name
		if routed {
			_, own = AtItsMaker(name)
		}
		match := series.FindStringSubmatch(own)
		if match == nil {
			continue
		}
		if v := match[1]; version.Compare(v, highest) > 0 {
			latest = name
			highest = v
		}
	}
	return latest
}
