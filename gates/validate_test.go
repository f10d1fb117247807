package gates_test

import (
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func invalid(message string) error { return &gates.Error{Code: "invalid_answer", Message: message} }

var single = gates.Gate{ID: "g1", Title: "Approve?", Choices: []gates.Choice{
	{ID: "yes"},
	{ID: "other", NeedsText: true},
	{ID: "change", NeedsText: true, Feedback: true},
	{ID: "raise", NeedsText: true, Above: new(1.5)},
	{ID: "more", NeedsText: true, Most: 3},
	{ID: "no", OptionalText: true},
}}

func TestAnAnswerToAnotherGateIsStale(t *testing.T) {
	err := single.Validate(gates.Answer{Gate: "g0", Choices: []string{"yes"}})
	want := &gates.Error{Code: "stale_answer", Message: `gate "g0" is not open; the open gate is g1 (Approve?)`}
	testkit.T{TB: t}.Equal(err, want)
}

func TestAGateThatNeedsAPersonTakesNoOtherAnswer(t *testing.T) {
	gate := gates.Gate{NeedsPerson: true, Choices: []gates.Choice{{ID: "yes"}}}
	refusal := &gates.Error{Code: "person_required", Message: "this gate takes an answer only from a person at a terminal"}
	for via, want := range map[string]error{"app": nil, "plain": nil, "headless": refusal, "": refusal, "later": refusal} {
		testkit.T{TB: t}.Equal(gate.Validate(gates.Answer{Choices: []string{"yes"}, Via: via}), want)
	}
}

func TestWhichChoicesAGateTakes(t *testing.T) {
	one := gates.Gate{Choices: []gates.Choice{{ID: "a"}, {ID: "b"}}}
	several := gates.Gate{Choices: one.Choices, Multiple: true}
	for name, c := range map[string]struct {
		gate    gates.Gate
		choices []string
		want    error
	}{
		"one":             {gate: one, choices: []string{"b"}},
		"none":            {gate: one, want: invalid("this gate takes exactly one of: a, b")},
		"two":             {gate: one, choices: []string{"a", "b"}, want: invalid("this gate takes exactly one of: a, b")},
		"another case":    {gate: one, choices: []string{"A"}, want: invalid(`"A" is not a choice at this gate; it takes: a, b`)},
		"none of several": {gate: several},
		"two of several":  {gate: several, choices: []string{"b", "a"}},
		"a repeat":        {gate: several, choices: []string{"a", "a"}, want: invalid(`"a" is given twice`)},
		"one unknown": {
			gate: several, choices: []string{"a", "c"},
			want: invalid(`"c" is not a choice at this gate; it takes: a, b`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.T{TB: t}.Equal(c.gate.Validate(gates.Answer{Choices: c.choices}), c.want)
		})
	}
}

func TestTheTextThatGoesWithAChoice(t *testing.T) {
	comments := []gates.Comment{{Text: "Shorter."}}
	notAbove := invalid("give one number that is more than the 1.5 already spent")
	outOfRange := invalid("give a whole number from 1 to 3")
	wouldBeLost := invalid("this choice takes no text, so yours would be lost: leave out --text")
	for name, c := range map[string]struct {
		choice, text string
		comments     []gates.Comment
		want         error
	}{
		"text that is needed":        {choice: "other", text: "Mine."},
		"optional text":              {choice: "no", text: "Not now."},
		"optional text left out":     {choice: "no"},
		"only spaces":                {choice: "other", text: " \n", want: invalid(`"other" needs text: add --text`)},
		"text that would be lost":    {choice: "yes", text: "But.", want: wouldBeLost},
		"comments on any choice":     {choice: "yes", comments: comments},
		"comments as feedback":       {choice: "change", comments: comments},
		"no feedback":                {choice: "change", want: invalid(`"change" needs text: add --text`)},
		"comments in place of words": {choice: "other", comments: comments, want: invalid(`"other" needs text: add --text`)},
		"a greater amount":           {choice: "raise", text: "$1.51"},
		"the same amount":            {choice: "raise", text: "1.5", want: notAbove},
		"no amount":                  {choice: "raise", text: "lots", want: notAbove},
		"the least number":           {choice: "more", text: "1"},
		"the greatest number":        {choice: "more", text: " 3 "},
		"zero":                       {choice: "more", text: "0", want: outOfRange},
		"too great a number":         {choice: "more", text: "4", want: outOfRange},
		"a fraction":                 {choice: "more", text: "1.5", want: outOfRange},
	} {
		t.Run(name, func(t *testing.T) {
			err := single.Validate(gates.Answer{Gate: "g1", Choices: []string{c.choice}, Text: c.text, Comments: c.comments})
			testkit.T{TB: t}.Equal(err, c.want)
		})
	}
}

func TestPlacingAComment(t *testing.T) {
	table := gates.Table("slices", "Slices", "ID", "Name")
	table.Add("Retries for a day.", "S1", "Outbox")
	gate := gates.Gate{Views: []gates.View{
		gates.Markdown("design", "Design", "The **worker** retries\nfor a day."),
		table,
		gates.Graph(gates.Plan{{ID: "S2", Label: "Dashboard"}}),
	}}
	for name, c := range map[string]struct {
		view, quote string
		wantView    string
		want        error
	}{
		"the whole gate":           {wantView: "design"},
		"other spacing and markup": {quote: "the Worker retries for", wantView: "design"},
		"the first view with it":   {quote: "for a day", wantView: "design"},
		"the view that it names":   {view: "slices", quote: "for a day", wantView: "slices"},
		"a cell":                   {quote: "outbox", wantView: "slices"},
		"a node":                   {quote: "S2 Dashboard", wantView: "graph"},
		"words from another view": {
			view: "design", quote: "Outbox", wantView: "design",
			want: invalid(`a comment quotes "Outbox", and the view does not say that; copy its words, or leave the quote empty`),
		},
		"words from no view": {
			quote: "for a week",
			want:  invalid(`a comment quotes "for a week", and the view does not say that; copy its words, or leave the quote empty`),
		},
		"an unknown view": {
			view: "diff", wantView: "diff",
			want: invalid(`a comment names the view "diff", and this gate has: design, slices, graph`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			comment := gates.Comment{View: c.view, Quote: c.quote, Text: "Why?"}
			check.Equal(gate.Place(&comment), c.want)
			check.Equal(comment.View, c.wantView)
		})
	}
	testkit.T{TB: t}.Equal(gate.Place(&gates.Comment{Text: " "}), invalid("a comment has no text"))
}

func TestFeedbackPutsEachCommentAfterItsPassage(t *testing.T) {
	a := gates.Answer{Text: "Close.", Comments: []gates.Comment{
		{Quote: "## The **worker**\nloop", Text: "Rename it."},
		{Text: "Too long."},
	}}
	testkit.T{TB: t}.Equal(a.Feedback(), "Close.\n\nOn “The worker loop”: Rename it.\n\nToo long.")
}

func TestWhenTwoAnswersAreTheSame(t *testing.T) {
	first := gates.Answer{Gate: "g1", Choices: []string{"a", "b"}, Text: "So.", Via: gates.ViaApp}
	for name, c := range map[string]struct {
		second gates.Answer
		want   bool
	}{
		"another order and front end": {second: gates.Answer{Gate: "g1", Choices: []string{"b", "a"}, Text: "So."}, want: true},
		"another gate":                {second: gates.Answer{Gate: "g2", Choices: []string{"a", "b"}, Text: "So."}},
		"fewer choices":               {second: gates.Answer{Gate: "g1", Choices: []string{"a"}, Text: "So."}},
		"other words":                 {second: gates.Answer{Gate: "g1", Choices: []string{"a", "b"}, Text: "No."}},
	} {
		if got := first.Same(c.second); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
