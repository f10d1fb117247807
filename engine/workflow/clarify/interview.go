package clarify

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// questions is the interviewer's reply.
type questions struct {
	Learned   string     `json:"learned" jsonschema:"what the repository shows about this idea, in a few sentences"`
	Questions []question `json:"questions"`
}

type question struct {
	Question    string   `json:"question"`
	Why         string   `json:"why" jsonschema:"how the design would differ with the answer, in one sentence"`
	Suggestions []string `json:"suggested_answers" jsonschema:"two to four, the likeliest first, each a whole statement"`
}

func (all questions) faults(most int) []string {
	var faults agent.Faults
	if len(all.Questions) > most {
		faults.Addf("there may be %d questions at most; keep those that change the design most", most)
	}
	for _, q := range all.Questions {
		faults.Need("a question", "question", q.Question, "why", q.Why)
		if len(q.Suggestions) < 2 || len(q.Suggestions) > 4 || slices.Contains(q.Suggestions, "") {
			faults.Addf("the question %q needs two to four suggested answers", q.Question)
		}
	}
	return faults
}

// An exchange has no answer if the operator left the question open.
type exchange struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// sources is what every prompt starts with.
func (s *session) sources() string {
	problems := ""
	if _, err := s.rev.Thoughts.Parse("the file", s.original); err != nil {
		problems = err.Error()
	}
	return prompt("sources", struct {
		Input
		Text, Problems string
	}{Input: s.input, Text: s.original, Problems: problems}) + s.grounded.Background()
}

// interview has a model find the questions, and puts them to the operator one at a time.
func (s *session) interview() error {
	reply, err := agent.Do(s.caller, agent.Task[questions]{
		Key:     "interview",
		Role:    "Finding what to ask you",
		Purpose: "Interview",
		Tier:    llm.Capable,
		Looks:   true,
		Shared:  s.sources(),
		Prompt:  prompt("interview", s.rev.questions),
		Check:   func(all *questions) []string { return all.faults(s.rev.questions) },
	})
	if err != nil {
		return err
	}
	s.stage("Interview")
	s.learned = reply.Value.Learned
	all := reply.Value.Questions
	for i, q := range all {
		title := fmt.Sprintf("Question %d of %d", i+1, len(all))
		answer, err := engine.Ask(s.run, fmt.Sprintf("interview/%d", i+1), s.questionGate(q, title))
		if err != nil {
			return err
		}
		words, err := q.answered(answer)
		if err != nil {
			return err
		}
		s.asked = append(s.asked, exchange{Question: q.Question, Answer: words})
	}
	return nil
}

const skipQuestion = "skip"

func (s *session) questionGate(q question, title string) gates.Gate {
	suggested, list := agent.Lettered(q.Suggestions, "It goes into the file's Q&A section, which you see before it is written.")
	var p markdown.Page
	p.Heading(3, q.Question)
	p.Labelled("Why it matters:", q.Why)
	p.Raw(list)
	views := []gates.View{gates.Markdown("question", "Question", p.String())}
	if s.learned != "" {
		views = append(views, gates.Markdown("learned", "What the code shows", markdown.Body(s.learned)))
	}
	return gates.Gate{
		Kind:  "question",
		Title: title,
		Choices: append(suggested,
			gates.SomethingElse(agent.Shorten(q.Question, 200), "Your words go into the file's Q&A section."),
			gates.Choice{ID: skipQuestion, Label: "I do not know yet", Next: "The question stays open, and is no requirement."},
		),
		Views: views,
	}
}

// answered returns the words that an answer stands for, which are none if the question stays open.
func (q question) answered(answer gates.Answer) (string, error) {
	switch answer.Choice() {
	case gates.Other:
		return answer.Text, nil
	case skipQuestion:
		return "", nil
	}
	for i, suggestion := range q.Suggestions {
		if answer.Choice() == gates.Letter(i) {
			return suggestion, nil
		}
	}
	return "", engine.UnknownChoice(answer)
}
