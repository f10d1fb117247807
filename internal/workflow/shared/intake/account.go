package intake

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/spec"
	"gatehouse/store/format/thought"
)

// A draft is a thought file, with what became of each passage in it.
type draft struct {
	Text    string  `json:"text"`
	Account Account `json:"account"`
}

// An Account has every passage of the document, in its order.
type Account struct {
	Passages []Fate  `json:"passages"`
	Guesses  []guess `json:"guesses"`
	// Questions are those that the file leaves open.
	Questions []string `json:"open_questions"`
}

// A Fate is what became of a passage.
type Fate struct {
	Line int    `json:"line"`
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	To   place  `json:"to"`
	// Why is given if it was not carried over. Flagged is then true if it reads like a requirement.
	Why     string `json:"why,omitempty"`
	Flagged bool   `json:"flagged,omitempty"`
}

func (a Account) where(wanted func(Fate) bool) []Fate {
	return slices.DeleteFunc(slices.Clone(a.Passages), func(f Fate) bool { return !wanted(f) })
}

func (a Account) carried() []Fate { return a.where(func(f Fate) bool { return f.To.carried() }) }
func (a Account) leftOut() []Fate { return a.where(func(f Fate) bool { return !f.To.carried() }) }
func (a Account) flagged() []Fate { return a.where(func(f Fate) bool { return f.Flagged }) }

func (a Account) String() string {
	return fmt.Sprintf("%s carried over, %d left out, and %d guessed", gates.Count(len(a.carried()), "passage"), len(a.leftOut()), len(a.guessed()))
}

func (a Account) guessed() []guess {
	return slices.DeleteFunc(slices.Clone(a.Guesses), func(g guess) bool { return g.AskedFor })
}

// mostBackground bounds what every later prompt has to carry, in bytes.
const mostBackground = 24 << 10

// confirmed makes the file, and reads it back. A passage that does not come out of it in the
// document's words is shown as left out, whatever the model said.
func (im *importer) confirmed(s sorting) (draft, error) {
	s.placings = slices.Clone(s.placings)
	im = im.withoutPreamble(s)
	im.limitBackground(s)
	for {
		text := im.file(s)
		parsed, err := im.Thoughts.Parse("the thought file", text)
		if err != nil {
			return draft{}, err
		}
		open := thought.OpenQuestions(text)
		lost := im.lost(s, parsed.Requirements, open)
		if len(lost) == 0 {
			return draft{Text: text, Account: im.account(s, open)}, nil
		}
		for _, i := range lost {
			s.placings[i] = placing{to: leftOutHere, why: "the thought file would not read it as it was meant"}
			if i+1 == s.mainMetric {
				s.mainMetric = 0
			}
		}
	}
}

func (im *importer) limitBackground(s sorting) {
	room := mostBackground
	for i, p := range im.doc.Passages {
		if s.placings[i].to != background {
			continue
		}
		room -= len(p.Words())
		if room < 0 {
			s.placings[i] = placing{to: leftOutHere, why: fmt.Sprintf("background beyond the first %d KiB", mostBackground>>10)}
		}
	}
}

// lost returns the carried passages that are not the source's words, or not read in their section.
func (im *importer) lost(s sorting, requirements []thought.Requirement, open []string) []int {
	read := map[string][]string{}
	for _, r := range requirements {
		read[r.Section()] = append(read[r.Section()], letters(r.Text))
	}
	var asked []string
	for _, question := range open {
		asked = append(asked, letters(question))
	}
	source := strings.Split(im.Source.Text, "\n")
	var lost []int
	for i, p := range im.doc.Passages {
		to := s.placings[i].to
		if !to.carried() {
			continue
		}
		among := read[to.part().section]
		want := letters(tagged(p))
		if to == openToAsk {
			among = asked
			want = letters(questionLabel.ReplaceAllString(p.Words(), ""))
		}
		isRead := slices.ContainsFunc(among, func(text string) bool { return strings.Contains(text, want) })
		if !isRead || !p.StandsIn(source) {
			lost = append(lost, i)
		}
	}
	return lost
}

// letters sees through the one escape that adds any.
func letters(text string) string { return spec.Letters(strings.ReplaceAll(text, "&lt;", "<")) }

func (im *importer) account(s sorting, open []string) Account {
	a := Account{Guesses: append([]guess{}, s.guesses...), Questions: append([]string{}, open...)}
	for i, p := range im.doc.Passages {
		f := Fate{Line: p.Line, ID: p.ID, Text: p.Words(), To: s.placings[i].to}
		if !f.To.carried() {
			f.Why = oneLine(s.placings[i].why)
			f.Flagged = p.Binding
		}
		a.Passages = append(a.Passages, f)
	}
	return a
}
