package design

import (
	"fmt"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// leaveOpen is the choice that does not answer an open question.
const leaveOpen = "leave"

// lettered returns a choice for each option and one for the operator's own words, and the options as markdown.
func lettered(options []string) (choices []gates.Choice, list string) {
	choices, list = agent.Lettered(options, "The writer puts this into the document.")
	return append(choices, gates.SomethingElse("What is your answer?", "The writer puts your words into the document.")), list
}

// said returns the words that one of lettered's choices stands for.
func said(answer gates.Answer, options []string) (string, error) {
	if answer.Choice() == gates.Other {
		return answer.Text, nil
	}
	for n, option := range options {
		if answer.Choice() == gates.Letter(n) {
			return option, nil
		}
	}
	return "", engine.UnknownChoice(answer)
}

// askForWriter puts the writer's question about an issue to the operator. The answer is a ruling.
func (s *session) askForWriter(key string, i *issue, options []string) error {
	s.stage(stageRevise)
	choices, list := lettered(options)
	var p markdown.Page
	p.Body(i.Response)
	p.Raw(list)
	p.Raw(passage(s.doc, i))
	p.Labelled("The reviewer's issue:", i.Description)
	answer, err := s.ask(key, gates.Gate{
		Kind:    "decision",
		Title:   "The writer needs your decision",
		Why:     "Your answer is final.",
		Choices: choices,
		Views:   []gates.View{gates.Markdown("question", "Question", p.String())},
	})
	if err != nil {
		return err
	}
	ruling, err := said(answer, options)
	if err != nil {
		return err
	}
	i.order(ruling + answer.Mark())
	return nil
}

// answered is an open question with the operator's answer.
type answered struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	Via      string `json:"via"`
}

// settleQuestions asks the document's open questions, and has the answers folded in.
func (s *session) settleQuestions() error {
	all := s.revision.read.questions(s.doc)
	var left []designdoc.Question
	for n, q := range all {
		s.stage(stageQuestions)
		answer, err := s.ask(fmt.Sprintf("question/%d", n+1), questionGate(q, n+1, len(all)))
		if err != nil {
			return err
		}
		if answer.Choice() == leaveOpen {
			left = append(left, q)
			continue
		}
		words, err := said(answer, q.Options)
		if err != nil {
			return err
		}
		s.answers = append(s.answers, answered{Question: q.Text, Answer: words, Via: answer.Via})
	}
	if len(s.answers) == 0 {
		return nil
	}
	return s.foldInAnswers(left)
}

func questionGate(q designdoc.Question, n, of int) gates.Gate {
	choices, list := lettered(q.Options)
	return gates.Gate{
		Kind:    "open-question",
		Title:   fmt.Sprintf("An open question · %d of %d", n, of),
		Why:     "The review is over, and the document leaves this to you.",
		Choices: append(choices, gates.Choice{ID: leaveOpen, Label: "Leave it open", Next: "It stays under Open Questions."}),
		Views:   []gates.View{gates.Markdown("question", "Question", "### "+markdown.Inline(q.Text)+"\n\n"+list)},
	}
}

// foldInAnswers makes the last version. The answers are the operator's, so nobody reviews it.
func (s *session) foldInAnswers(left []designdoc.Question) error {
	before := s.doc.Without(designdoc.OpenQuestions)
	_, err := s.rewrite(assignment{
		key:    "answers",
		role:   "Writer: folding in your answers",
		prompt: prompt("fold", s.answers),
		check: func(doc designdoc.Document) []string {
			if doc.Without(designdoc.OpenQuestions) == before {
				return []string{"your reply changes no section; put each answer where it belongs, or at least among the key decisions"}
			}
			return nil
		},
	})
	if err != nil {
		return err
	}
	s.doc = s.doc.With(designdoc.OpenQuestions, designdoc.QuestionsText(left))
	return nil
}
