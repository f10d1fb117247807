package design

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/safetext"
	"gatehouse/store/format/designdoc"
)

// positions returns the two sides as approaches for a council.
func (i *issue) positions() (reviewers, writers string) {
	return i.wanted(), "Leave the design as it is. " + i.Response
}

func councilHandoff(doc designdoc.Document, i *issue) gates.Handoff {
	title := i.matter()
	reviewers, writers := i.positions()
	return gates.Handoff{
		Workflow:   "council",
		Title:      title,
		Text:       title + ": the design takes the course whose benefit is worth its cost. The reviewer's concern: " + i.Description,
		Options:    []string{reviewers, writers},
		Background: string(doc),
	}
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?;:](?:\s|$)`)
	// notAnOrder matches a sentence that does not start with a verb in the imperative.
	notAnOrder = regexp.MustCompile(`^(?:The|An?|It|This|These|That|There|We|You|I|Both|Each|Every|All|Either|If|When|Before|After|` +
		`Instead|At|In|For|Do|Never|Always|Please|Consider)\b|^\S+ (?:\S+ )?(?:is|are|should|must|needs?|could|would)\b`)
	plainWord = regexp.MustCompile(`^[A-Za-z][a-z-]+ `)
)

// matter names the decision that an issue calls for, and takes neither side.
func (i *issue) matter() string {
	const most = 100
	wish := agent.Shorten(sentenceEnd.Split(i.wanted(), 2)[0], most)
	if i.Suggestion == "" || !plainWord.MatchString(wish) || notAnOrder.MatchString(wish) {
		return "What to do about “" + wish + "”"
	}
	return "Whether to " + strings.ToLower(wish[:1]) + wish[1:]
}

// A councilResult is what the stalemate shows of a council's result.
type councilResult struct {
	Recommendation string   `json:"recommendation"`
	Approaches     []string `json:"approaches"`
	Decision       struct {
		Choice    string `json:"choice"`
		Approach  string `json:"approach"`
		Rationale string `json:"rationale"`
		Record    string `json:"record"`
	} `json:"decision"`
	// sides has the ruling that each side's words stand for. A letter says nothing, since the
	// operator may have reworded, moved or dropped the approaches.
	sides map[string]string
}

// sideOf returns the ruling that an approach stands for, or "" if it is neither side's.
func (r councilResult) sideOf(approach string) string { return r.sides[safetext.Line(approach)] }

func resultOf(heard engine.Delegated, i *issue) councilResult {
	reviewers, writers := i.positions()
	result := councilResult{sides: map[string]string{safetext.Line(reviewers): forReviewer, safetext.Line(writers): forWriter}}
	_ = json.Unmarshal(heard.Outcome.Result, &result) // a council that was cut short has none
	return result
}

// A thirdWay is an approach that is neither side's, or the operator's own words. Its zero value is none.
type thirdWay struct{ label, ruling string }

// thirdWay returns the one that the operator decided on, or else the one that the council recommends.
func (r councilResult) thirdWay() thirdWay {
	const shown = 100
	d := r.Decision
	if d.Choice != "" && r.sideOf(d.Approach) == "" {
		return thirdWay{label: "As you decided there: " + agent.Shorten(d.Approach, shown), ruling: d.Approach + " (because " + d.Rationale + ")"}
	}
	if approach := r.recommended(); approach != "" && r.sideOf(approach) == "" {
		return thirdWay{label: "As the council recommends: " + agent.Shorten(approach, shown), ruling: approach}
	}
	return thirdWay{}
}

// recommended returns the words of the approach that the council recommends, or "".
func (r councilResult) recommended() string {
	for n, approach := range r.Approaches {
		if gates.Letter(n) == r.Recommendation {
			return approach
		}
	}
	return ""
}

func (r councilResult) finding() string {
	if side := r.sideOf(r.recommended()); side != "" {
		return "sides with the " + side
	}
	if approach := r.recommended(); approach != "" {
		return "recommends a new approach, " + r.Recommendation + ": " + agent.Shorten(approach, 60)
	}
	return "made no recommendation"
}

// afterCouncil puts what a council found beside the stalemate, and offers no second council.
func afterCouncil(g gates.Gate, heard engine.Delegated, i *issue) gates.Gate {
	result := resultOf(heard, i)
	g.Why = "The council has reported. It decides nothing: your ruling is final."
	g.Facts = []gates.Fact{{Label: "Council", Value: result.finding() + " (session " + heard.Session + ")"}}
	g.Views = append(slices.Clip(g.Views), gates.Markdown("council", "Council", heard.Outcome.Summary))
	g.Choices = rulingChoices()
	if way := result.thirdWay(); way.ruling != "" {
		g.Choices = append(g.Choices, gates.Choice{ID: adoptThirdWay, Label: way.label, Next: "That becomes your ruling, and the writer carries it out."})
	}
	if result.Decision.Choice == "" {
		return g
	}
	decided := result.sideOf(result.Decision.Approach)
	for n := range g.Choices {
		choice := &g.Choices[n]
		switch {
		case choice.ID == decided:
			choice.Label += " (as you decided there)"
		case decided != "" || choice.ID != adoptThirdWay:
			choice.Next += " It goes against your decision in " + result.Decision.Record + ", which you should then amend."
		}
	}
	return g
}
