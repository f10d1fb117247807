package council

import (
	"context"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// A ruling is something that the operator has told the council. Every later call gets it.
type ruling struct {
	// question is a member's, and empty for what was said unasked at a pause.
	question, said string
	// late is true if the debate ended with no further call.
	late bool
}

func (r ruling) String() string {
	if r.question == "" {
		return r.said
	}
	return "Q: " + r.question + "\nA: " + r.said
}

func (s *session) told() []string {
	var lines []string
	for _, r := range s.rulings {
		lines = append(lines, r.String())
	}
	return lines
}

func (s *session) hasAnswered(question string) bool {
	return slices.ContainsFunc(s.rulings, func(r ruling) bool {
		return r.question != "" && gates.Letters(r.question) == gates.Letters(question)
	})
}

// meetQuestion returns a turn as it is, unless it is a question. The member was briefed with so
// many rulings. A later one may be what it needs, so it hears that before the operator is asked.
func (s *session) meetQuestion(l Lens, t turn, briefedWith int) (turn, error) {
	if t.asks() && s.revision.asksOnce && len(s.rulings) > briefedWith {
		key := s.roundKey() + "/member/once_told/" + l.Name
		var err error
		t, err = s.hearAgain(key+"/turn", s.memberTask(key, l, !s.hasAnswered(t.Position.Question)), l)
		if err != nil {
			return turn{}, err
		}
	}
	if !t.asks() {
		return t, nil
	}
	return s.giveContext(l, t.Position.Question)
}

func (s *session) hearAgain(key string, task agent.Task[position], l Lens) (turn, error) {
	return engine.Step(s.run, key, func(context.Context) (turn, error) {
		h, err := s.hearOne(task, l)
		return h.turn, err
	})
}

// doNotKnow is the choice that leaves a member's question unanswered.
const doNotKnow = "unknown"

// giveContext puts a member's question to the operator, and then hears that member again.
func (s *session) giveContext(l Lens, question string) (turn, error) {
	key := s.memberKey(l) + "/context"
	answer, err := engine.Ask(s.run, key, s.questionGate(l, question))
	if err != nil {
		return turn{}, err
	}
	var said string
	switch answer.Choice() {
	case gates.Other:
		said = answer.Text
	case doNotKnow:
		said = "The operator does not know."
	default:
		return turn{}, engine.UnknownChoice(answer)
	}
	s.rulings = append(s.rulings, ruling{question: question, said: said})
	return s.hearAgain(key+"/turn", s.memberTask(key+"/reply", l, false), l)
}

func (s *session) questionGate(l Lens, question string) gates.Gate {
	text := "### " + markdown.Inline(l.Name+" asks") + "\n\n" + markdown.Quote(markdown.Body(question))
	return gates.Gate{
		Kind:  "member-question",
		Title: "A member needs to know something",
		Why:   "The member for " + l.Name + " cannot take a position without it.",
		Choices: []gates.Choice{
			{
				ID: gates.Other, Label: "Answer", NeedsText: true, Prompt: agent.Shorten(question, 200),
				Next: "Every member gets your answer from now on.",
			},
			{ID: doNotKnow, Label: "I do not know", Next: "The member takes a position on what there is."},
		},
		Views: append([]gates.View{gates.Markdown("question", "Question", text)}, s.survey.Views()...),
	}
}
