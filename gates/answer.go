package gates

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// The front ends that an answer can come through.
const (
	ViaApp      = "app"
	ViaPlain    = "plain"
	ViaHeadless = "headless"
)

// AtTerminal reports whether a front end is one that somebody types at.
func AtTerminal(via string) bool { return via == ViaApp || via == ViaPlain }

// An Answer closes the gate that it names, and no other.
type Answer struct {
	Gate     string    `json:"gate"`
	Choices  []string  `json:"choices"`
	Text     string    `json:"text,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
	Via      string    `json:"via"`
	// The engine fills in who answered, and when.
	By string    `json:"by,omitempty"`
	At time.Time `json:"-"`
}

// A Comment is the operator's remark on a passage of a view.
type Comment struct {
	View  string `json:"view"`
	Quote string `json:"quote"`
	Text  string `json:"text"`
	// At tells equal passages apart: it counts the blocks or rows before this one.
	At int `json:"at,omitempty"`
	// Nth is set if several passages have the quote. It says which is meant, counting from 1,
	// and Under is the heading above that one.
	Nth   int    `json:"nth,omitempty"`
	Under string `json:"under,omitempty"`
}

func (c Comment) String() string { return c.quoting(c.Passage()) }

// Brief is String with only the start of a long passage. It is for people, and String for models.
func (c Comment) Brief() string {
	const mostRunes = 60
	passage := []rune(c.Passage())
	if len(passage) <= mostRunes {
		return c.String()
	}
	start := string(passage[:mostRunes])
	if lastSpace := strings.LastIndex(start, " "); lastSpace > len(start)/2 {
		start = start[:lastSpace]
	}
	return c.quoting(start + "…")
}

func (c Comment) quoting(passage string) string {
	if c.Quote == "" {
		return c.Text
	}
	return "On “" + passage + "”" + c.Which() + ": " + c.Text
}

// Which returns the words that follow a quote to tell its passage from others like it, or "".
func (c Comment) Which() string {
	if c.Nth == 0 {
		return ""
	}
	which := " (the " + ordinal(c.Nth) + " passage that says so"
	if c.Under != "" {
		which += ", under “" + c.Under + "”"
	}
	return which + ")"
}

func ordinal(n int) string {
	ending, irregular := map[int]string{1: "st", 2: "nd", 3: "rd"}[n%10]
	if !irregular || n%100/10 == 1 {
		ending = "th"
	}
	return strconv.Itoa(n) + ending
}

// viewEscapes undoes those that a view has in the middle of a line, where the screen shows none.
var viewEscapes = strings.NewReplacer("&lt;", "<", `]\(`, "](", `!\[`, "![", "\\`", "`")

// Passage returns the quote on one line, without escapes or the marks of a heading, a block quote or stress.
func (c Comment) Passage() string {
	words := strings.Fields(Unstressed(viewEscapes.Replace(c.Quote)))
	for len(words) > 1 && strings.Trim(words[0], "#>") == "" {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

// An Aside is a question about a gate, with a model's reply. It answers nothing.
type Aside struct {
	Question Comment `json:"question"`
	Reply    string  `json:"reply"`
	Model    string  `json:"model"`
}

// Choice returns the choice made at a gate that takes exactly one.
func (a Answer) Choice() string {
	if len(a.Choices) == 0 {
		return ""
	}
	return a.Choices[0]
}

// Feedback returns the text, and then each comment with its passage.
func (a Answer) Feedback() string {
	text := a.Text
	for _, c := range a.Comments {
		text += "\n\n" + c.String()
	}
	return strings.TrimSpace(text)
}

// AsComments returns the text as a comment on the whole, and then each comment.
func (a Answer) AsComments() []Comment {
	var all []Comment
	if a.Text != "" {
		all = append(all, Comment{Text: a.Text})
	}
	return append(all, a.Comments...)
}

// Mark is what a record adds to an answer that no person gave at a screen.
func (a Answer) Mark() string {
	if a.Via == ViaHeadless {
		return " (headless answer)"
	}
	return ""
}

// Same reports whether two answers say the same thing to the same gate.
func (a Answer) Same(b Answer) bool {
	sorted := func(ids []string) []string { return slices.Sorted(slices.Values(ids)) }
	return a.Gate == b.Gate && a.Feedback() == b.Feedback() && slices.Equal(sorted(a.Choices), sorted(b.Choices))
}

// Unsent is what the operator has typed at a gate and not yet sent.
type Unsent struct {
	// Text belongs to Choice.
	Choice   string    `json:"choice"`
	Text     string    `json:"text"`
	Comments []Comment `json:"comments,omitempty"`
	// Ticked are the choices that have a tick, where several may be picked.
	Ticked []string `json:"ticked,omitempty"`
	// Draft is a comment that is half typed, or a question if Asking is set.
	Draft  *Comment `json:"draft,omitempty"`
	Asking bool     `json:"asking,omitempty"`
	// Edit is the text of the gate's Editing choice as the operator has changed it so far,
	// and Passage a part of that which is half typed.
	Edit    string   `json:"edit,omitempty"`
	Passage *Passage `json:"passage,omitempty"`
	// Sheet goes with Edit if that is a plan of slices, and History if it is a document.
	Sheet   *SheetWork `json:"sheet,omitempty"`
	History *History   `json:"history,omitempty"`
	// SetAside is a notice from the engine, if an edit was left out because it was made to
	// another text than the gate now has. It says where the edit is.
	SetAside string `json:"-"`
}

// Empty reports whether there is nothing to keep.
func (u Unsent) Empty() bool {
	said := u.Text != "" || len(u.Comments) > 0 || u.Draft != nil || len(u.Ticked) > 0
	return !said && u.Edit == "" && u.Passage == nil && u.Sheet == nil && u.History == nil
}

// A Closed gate has its answer.
type Closed struct {
	Gate   Gate
	Answer Answer
}

// Said returns the answer in the words of the gate's choices.
func (c Closed) Said() string {
	var labels []string
	for _, choice := range c.Gate.Choices {
		if slices.Contains(c.Answer.Choices, choice.ID) {
			labels = append(labels, choice.Label)
		}
	}
	if len(labels) == 0 {
		return "None of these"
	}
	return strings.Join(labels, "; ")
}

// Rewinding returns the question of which gate to go back to. The choices are gate ids, the latest first.
func Rewinding(answered []Closed) Gate {
	var choices []Choice
	for _, c := range slices.Backward(answered) {
		when := c.Answer.At.Local().Format("15:04 on 2 January")
		choices = append(choices, Choice{
			ID:    c.Gate.ID,
			Label: c.Gate.Title + " — " + c.Said(),
			Next:  "You answered at " + when + ". What the session has written since is undone.",
		})
	}
	return Gate{
		Kind:    "rewind",
		Title:   "Go back to which gate?",
		Why:     "Work from before it is reused. Later work is set aside, and stays in the history and on the bill.",
		Choices: choices,
	}
}
