// Package gates owns what the engine and the front ends exchange, as plain
// data: gates, views, answers, events and the state of a session.
package gates

import (
	"slices"
	"strconv"
)

// A Gate is one question to the operator, with the evidence to judge it by.
type Gate struct {
	// ID is a digest of the session, the gate's place in the journal and its data.
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Why   string `json:"why"`
	// Approval marks a gate that is to be read before it is answered.
	Approval bool `json:"approval"`
	Multiple bool `json:"multiple"`
	// Least and Most, unless they are 0, bound how many choices a person may pick at a Multiple gate.
	// A script may not know of them, so its answer is taken, and the workflow must allow for that.
	Least int `json:"least,omitempty"`
	Most  int `json:"most,omitempty"`
	// Back marks a gate that the last answer led straight to. Leaving it reopens the gate before.
	Back bool `json:"back,omitempty"`
	// NeedsPerson marks a gate that takes only an answer which was given at a terminal.
	NeedsPerson bool     `json:"needs_person,omitempty"`
	Facts       []Fact   `json:"facts"`
	Choices     []Choice `json:"choices"`
	Views       []View   `json:"views"`
	// Tracks names a view. If an earlier gate of this kind showed it too, the engine
	// adds a view of what has changed since.
	Tracks string `json:"-"`
}

// A Fact is one figure shown beside the choices.
type Fact struct {
	Label   string `json:"label"`
	Value   string `json:"value"`
	Warning bool   `json:"warning"`
}

// A Choice is one possible answer.
type Choice struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Next says what happens after this choice.
	Next      string `json:"next"`
	NeedsText bool   `json:"needs_text"`
	// OptionalText lets a choice that needs no text have some.
	OptionalText bool `json:"optional_text,omitempty"`
	// Prompt asks for the text.
	Prompt string `json:"prompt,omitempty"`
	// Above, if it is set, asks for the text to be an amount greater than this.
	Above *float64 `json:"above,omitempty"`
	// Most, if it is set, asks for the text to be a whole number from 1 to this.
	Most int `json:"most,omitempty"`
	// Text is what the operator starts from, when the choice is to edit something.
	Text string `json:"text,omitempty"`
	// Feedback lets comments stand in for the text.
	Feedback bool `json:"feedback,omitempty"`
	// Selected starts a choice ticked, where several may be picked.
	Selected bool `json:"selected,omitempty"`
	// Edits names the view that Text is the source of, when the choice is to edit it by hand.
	Edits string `json:"edits,omitempty"`
	// Sends, if it is set, is the label of such a choice once an edit waits to be sent.
	Sends string `json:"sends,omitempty"`
	// Estimate is about what the choice spends, up to the next gate. It is nil if it spends nothing.
	Estimate *Estimate `json:"estimate,omitempty"`
}

// TakesText reports whether text may go with the choice.
func (c Choice) TakesText() bool { return c.NeedsText || c.OptionalText }

// Count returns "1 slice" or "3 slices".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Titled adds the round to a title, from the second on.
func Titled(title string, round int) string {
	if round > 1 {
		return title + " · round " + strconv.Itoa(round)
	}
	return title
}

// Letter returns the id of a lettered choice: A for 0, B for 1, up to Z.
func Letter(i int) string { return string(rune('A' + i)) }

// Other is the id of the choice that takes the operator's own words.
const Other = "other"

// SomethingElse returns that choice.
func SomethingElse(prompt, next string) Choice {
	return Choice{ID: Other, Label: "Something else", NeedsText: true, Prompt: prompt, Next: next}
}

// Editing returns the choice that edits a view by hand, if the gate has one.
func (g Gate) Editing() (Choice, bool) {
	for _, c := range g.Choices {
		if c.Edits != "" {
			return c, true
		}
	}
	return Choice{}, false
}

// IsEdit reports whether an answer takes the gate's Editing choice.
func (g Gate) IsEdit(a Answer) bool {
	choice, editable := g.Editing()
	return editable && slices.Contains(a.Choices, choice.ID)
}

// The choices at a gate that opens because something changed on disk.
const (
	Restart  = "restart"
	Continue = "continue"
)
