package llm

import (
	"cmp"
	"regexp"
	"strings"

	"gatehouse/internal/catalog"
)

// The efforts that an operator can ask of a model.
const (
	lowEffort    = "low"
	mediumEffort = "medium"
	highEffort   = "high"
)

// Efforts returns them from the least.
func Efforts() []string { return []string{lowEffort, mediumEffort, highEffort} }

// thinking returns how the model is asked to think, or "" if it is not. One of which nothing
// is known is asked only if the operator names an effort, or if its series all think.
func (c *Client) thinking(facts catalog.Model) catalog.Thinking {
	provider := c.provider()
	newerThanTheCatalog := provider.isOpenAI() && laterGPT.MatchString(c.Model) ||
		provider.protocol == Messages && laterClaude.MatchString(c.Model)
	switch {
	case facts.Thinking.Can():
		return facts.Thinking
	case c.Listed.Thinking == catalog.Never:
		return ""
	case c.Effort != "", newerThanTheCatalog && facts.Thinking == "": // a deployment may only be named like a model that cannot
		return catalog.ByEffort
	}
	return ""
}

var laterClaude = regexp.MustCompile(`claude-[a-z]+-([5-9]|\d\d)\b`)

// Thinks reports whether the model is asked to think, as far as its service has let it be.
func (c *Client) Thinks() bool { return c.dialect().thinking != "" }

// effort is for OpenAI's protocols. With none named, it is left to the model, unless that would hardly think.
func (c *call) effort() string {
	switch {
	case c.dialect.thinking == "":
		return ""
	case c.dialect.effort != "":
		return c.dialect.effort
	case c.service.Provider.isOpenAI() && !strings.Contains(c.model, "-pro"), strings.Contains(c.model, "flash-lite"):
		return mediumEffort
	}
	return ""
}

// thinkingBudget is an effort in tokens, for the older Claude models. It is 0 if there is no room to think.
func (c *call) thinkingBudget() int {
	const least = 1024
	usual := map[string]int{lowEffort: 2000, mediumEffort: 8000, highEffort: 16000}[cmp.Or(c.dialect.effort, mediumEffort)]
	budget := min(usual, c.dialect.limit()/2)
	// Those models think in all turns of a conversation with tools, or in none.
	if budget < least || c.dialect.once.noEcho {
		return 0
	}
	return budget
}

// adaptThinking meets a refusal of the way in which thinking was asked for.
func (d *dialect) adaptThinking(f *Fault) adaptation {
	switch {
	case d.thinking == "":
		return adaptation{}
	case d.protocol == Responses && !d.noSummary && aboutSummary.MatchString(f.said):
		d.noSummary = true
		return adaptation{how: "this account gets no summary of the thinking; asking without"}
	case d.protocol == Messages && !d.triedBothWays && aboutWay.MatchString(f.said):
		d.triedBothWays = true
		d.thinking = otherWay(d.thinking)
		return adaptation{how: "this model is asked to think in another way; asking again"}
	case aboutThinking.MatchString(f.said):
		return d.dropThinking()
	}
	return adaptation{}
}

func otherWay(t catalog.Thinking) catalog.Thinking {
	if t == catalog.ByBudget {
		return catalog.ByEffort
	}
	return catalog.ByBudget
}

func (d *dialect) dropThinking() adaptation {
	d.thinking = ""
	if d.effort == "" {
		return adaptation{how: "the service will not be asked for thinking; asking without"}
	}
	return adaptation{how: "the service does not take the effort " + d.effort + " for this model; asking without", loses: true}
}
