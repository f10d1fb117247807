package design

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// The choices that do not answer an open question.
const (
	leaveOpen    = "leave"
	haveReviewed = "review"
)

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
	answer, err := s.ask(key, func() gates.Gate {
		var p markdown.Page
		p.Body(i.Response)
		p.Raw(list)
		p.Raw(passage(s.doc, i))
		p.Labelled("The reviewer's issue:", i.Description)
		return gates.Gate{
			Kind:    "decision",
			Title:   "The writer needs your decision",
			Why:     "Your answer is final.",
			Choices: choices,
			Views:   []gates.View{gates.Markdown("question", "Question", p.String())},
		}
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
	// folded is true once the answer is in the document.
	folded bool
}

// settleQuestions asks the document's open questions, and has the answers folded in.
func (s *session) settleQuestions() error {
	settledBefore := len(s.settled)
	// An edit by hand may change the questions, so they are read again each time.
	for waiting := s.unsettled(); len(waiting) > 0; waiting = s.unsettled() {
		done := len(s.settled) - settledBefore
		if err := s.askQuestion(waiting[0], done+1, done+len(waiting)); err != nil {
			return err
		}
	}
	if len(s.unfolded()) == 0 {
		return nil
	}
	return s.foldInAnswers()
}

// unsettled returns the open questions that the operator has not been asked yet.
func (s *session) unsettled() []designdoc.Question {
	all := s.revision.read.questions(s.doc)
	for _, text := range s.settled {
		if at := slices.IndexFunc(all, func(q designdoc.Question) bool { return q.Text == text }); at >= 0 {
			all = slices.Delete(all, at, at+1)
		}
	}
	return all
}

func (s *session) askQuestion(q designdoc.Question, n, of int) error {
	s.stage(stageQuestions)
	s.questionGates++
	answer, err := s.askOnce(fmt.Sprintf("question/%d", s.questionGates), s.questionGate(q, n, of))
	if err != nil {
		return err
	}
	switch answer.Choice() {
	case editByHand:
	case haveReviewed:
		s.reviewsAnswers = true
	case leaveOpen:
		s.settled = append(s.settled, q.Text)
	default:
		words, err := said(answer, q.Options)
		if err != nil {
			return err
		}
		s.settled = append(s.settled, q.Text)
		s.answers = append(s.answers, answered{Question: q.Text, Answer: words, Via: answer.Via})
	}
	return nil
}

func (s *session) questionGate(q designdoc.Question, n, of int) gates.Gate {
	choices, list := lettered(q.Options)
	g := gates.Gate{
		Kind:    "open-question",
		Title:   fmt.Sprintf("An open question · %d of %d", n, of),
		Why:     "The review is over, so what your answer changes will not have been reviewed.",
		Choices: append(choices, gates.Choice{ID: leaveOpen, Label: "Leave it open", Next: "It stays under Open Questions."}),
		Views:   []gates.View{gates.Markdown("question", "Question", "### "+markdown.Inline(q.Text)+"\n\n"+list)},
	}
	switch {
	case s.reviewsAnswers:
		g.Why = "The reviewer will look at what your answers and edits change."
	case s.revision.takesEdits:
		g.Choices = append(g.Choices, gates.Choice{
			ID: haveReviewed, Label: "Have my answers reviewed afterwards",
			Next: "You are asked again. After the last answer, the reviewer looks at what has changed.",
		})
	}
	return g
}

// unfolded returns the answers that the writer has yet to put into the document.
func (s *session) unfolded() []answered {
	return slices.DeleteFunc(slices.Clone(s.answers), func(a answered) bool { return a.folded })
}

// foldInAnswers has the writer put the answers in, and itself takes out just the questions that they answer.
func (s *session) foldInAnswers() error {
	s.folds++
	key := "answers"
	if s.folds > 1 {
		key = fmt.Sprintf("answers/%d", s.folds)
	}
	answers := s.unfolded()
	before := s.doc
	_, err := s.rewrite(assignment{
		key:    key,
		role:   "Writer: folding in your answers",
		prompt: prompt("fold", answers),
		why:    "the answers to the open questions",
		check: func(doc designdoc.Document) []string {
			if doc.Without(designdoc.OpenQuestions) == before.Without(designdoc.OpenQuestions) {
				return []string{"your reply changes no section; put each answer where it belongs, or at least among the key decisions"}
			}
			return nil
		},
		finish: func(doc designdoc.Document) designdoc.Document { return withoutAnswered(doc, before, answers) },
	})
	for n := range s.answers {
		s.answers[n].folded = true
	}
	return err
}

// withoutAnswered first undoes whatever the writer did to Open Questions, which would settle one unasked.
func withoutAnswered(doc, before designdoc.Document, answers []answered) designdoc.Document {
	was, _ := before.Section(designdoc.OpenQuestions)
	if now, _ := doc.Section(designdoc.OpenQuestions); now.Body != was.Body {
		doc = doc.With(designdoc.OpenQuestions, was.Body)
	}
	for _, a := range answers {
		doc = designtext.WithoutQuestion(doc, a.Question)
	}
	return doc
}
