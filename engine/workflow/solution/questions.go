package solution

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// mostOwnQuestions is how many the surveyor may add to those of the thought file.
const mostOwnQuestions = 3

// A question is one whose answer would change the design, so it is asked before there is any.
type question struct {
	Open     string   `json:"open_question" jsonschema:"the id of the thought file's open question that this is, or none"`
	Question string   `json:"question" jsonschema:"neutral, and clear by itself"`
	Options  []option `json:"options" jsonschema:"two to four; the one that you recommend comes first"`
	Why      string   `json:"why_the_first" jsonschema:"one sentence"`
}

type option struct {
	Answer string `json:"answer" jsonschema:"a whole statement that can stand as a requirement"`
	Cost   string `json:"cost" jsonschema:"one sentence on what it takes to build, or gives up"`
}

func openIDs(open []string) []string {
	ids := []string{}
	for i := range open {
		ids = append(ids, fmt.Sprintf("Q%d", i+1))
	}
	return ids
}

// settleQuestions puts the thought file's questions first, and returns the faults of all.
func (v *surveyed) settleQuestions(open []string) agent.Faults {
	var faults agent.Faults
	var theirs, own []question
	var got []string
	for _, q := range v.Questions {
		const mostOptions = 4
		q.Options = q.Options[:min(len(q.Options), mostOptions)]
		where := fmt.Sprintf("the question %q", q.Question)
		faults.Need(where, "question", q.Question, "why_the_first", q.Why)
		if len(q.Options) < 2 {
			faults.Addf("%s needs at least two options", where)
		}
		for _, o := range q.Options {
			faults.Need("an option of "+where, "answer", o.Answer, "cost", o.Cost)
		}
		if q.Open == none {
			own = append(own, q)
			continue
		}
		theirs = append(theirs, q)
		got = append(got, q.Open)
	}
	ids := openIDs(open)
	faults.Once("questions", ids, got)
	slices.SortFunc(theirs, func(a, b question) int { return slices.Index(ids, a.Open) - slices.Index(ids, b.Open) })
	v.Questions = slices.Concat(theirs, own[:min(len(own), mostOwnQuestions)])
	return faults
}

// recommendations returns each question as the assumption that its first option holds.
func (v surveyed) recommendations() []assumption {
	var all []assumption
	for i, q := range v.Questions {
		a := assumption{ID: assumptionID(i), Question: q.Question, Reason: q.Why, Text: q.Options[0].Answer, Options: q.Options}
		if n := slices.Index(openIDs(v.open), q.Open); n >= 0 {
			a.asWritten = v.open[n]
		}
		all = append(all, a)
	}
	return all
}

// askQuestions makes the answers requirements at once. The thought file gets them only
// when a design is approved.
func (s *session) askQuestions() (verdict, error) {
	open := s.survey.recommendations()
	if len(open) == 0 {
		return goOn, nil
	}
	for i, a := range open {
		// The operator is asked in their own words, whatever the surveyor made of them.
		open[i].Question = cmp.Or(s.blank(a.asWritten), a.Question)
	}
	const key = "questions"
	var err error
	if s.answers, err = s.confirm(key, s.questionsGate(open), open); err != nil {
		return goOn, err
	}
	if err := s.keepAnswers(key+"/answers", s.answers); err != nil {
		return goOn, err
	}
	s.unwritten = s.input.writesFiles()
	return goOn, s.rereadRequirements(key + "/answers")
}

func (s *session) questionsGate(open []assumption) gates.Gate {
	destination := "No file is changed."
	if s.input.writesFiles() {
		destination = "They go into " + path.Base(s.input.Thought) + " once you approve a design."
	}
	return gates.Gate{
		Kind:  "assumptions",
		Title: "Before drafting: " + gates.Count(len(open), "question"),
		Why:   "Your answers shape the design. " + destination,
		Choices: []gates.Choice{
			{ID: acceptAll, Label: "Accept every recommendation", Next: "Each becomes a requirement, and the designers start."},
			{ID: reviewEach, Label: "Answer some of them myself", Next: "You pick which. The others get their recommendation."},
		},
		Views: append([]gates.View{assumptionsView(open...), s.knownView()}, s.survey.Views()...),
	}
}

// knownView stands in for the design while there is none.
func (s *session) knownView() gates.View {
	var p markdown.Page
	p.Paragraph("No design has been drafted yet. This is what is known so far.")
	if s.survey.Exists() {
		p.Heading(2, "How it works today")
		p.Paragraph(s.survey.Overview)
	}
	var required []string
	for _, r := range s.checklist() {
		if r.Anchors() {
			required = append(required, r.InContext())
		}
	}
	p.List(2, "What any design must meet", required)
	return gates.Markdown("design", "Known so far", p.String())
}

func questionGate(a assumption, n, of int) gates.Gate {
	choices := []gates.Choice{
		{ID: keep, Label: "Recommended: " + agent.Shorten(a.Text, 100), Next: "Cost: " + a.Options[0].Cost},
		{
			ID: gates.Other, Label: "My own answer", Next: "Your words become the requirement.",
			NeedsText: true, Prompt: agent.Shorten(a.Question, 200),
		},
	}
	for i, o := range a.Options[1:] {
		choices = append(choices, gates.Choice{ID: gates.Letter(i + 1), Label: "Or: " + agent.Shorten(o.Answer, 100), Next: "Cost: " + o.Cost})
	}
	return gates.Gate{
		Kind:    "assumption",
		Back:    true,
		Title:   fmt.Sprintf("Your answer · %d of %d", n, of),
		Why:     agent.Shorten(a.Question, 200),
		Choices: choices,
		Views:   []gates.View{assumptionsView(a)},
	}
}

// writeQuestion is a question's entry in the view of assumptions.
func (a assumption) writeQuestion(p *markdown.Page) {
	p.Heading(2, a.ID+" · "+a.Question)
	p.Labelled("Recommended:", a.Text)
	p.Items([]string{"Why: " + a.Reason, "Cost: " + a.Options[0].Cost})
	for _, o := range a.Options[1:] {
		p.Labelled("Or:", o.Answer)
		p.Items([]string{"Cost: " + o.Cost})
	}
}

// answerLine is for the record, of a question that was asked before drafting.
func (r ruling) answerLine() string {
	how := "the operator's choice"
	if r.outcome == kept {
		how = "recommended, and accepted"
	}
	return fmt.Sprintf("%s %s (%s)%s", r.Question, r.words(), how, r.answer.Mark())
}
