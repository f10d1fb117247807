package clarify

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/survey"
	"gatehouse/store/format/markdown"
)

// interviewed is the interviewer's reply.
type interviewed struct {
	reading
	Questions []question `json:"questions"`
}

type question struct {
	Question string   `json:"question"`
	Why      string   `json:"why" jsonschema:"how the design would differ with the answer, in one sentence"`
	Options  []option `json:"options" jsonschema:"two to four; the one that you recommend comes first"`
	// Recommended is empty if no option is.
	Recommended string `json:"why_the_first" jsonschema:"one sentence"`
}

type option struct {
	Answer string `json:"answer" jsonschema:"a whole statement that could stand in the file"`
	Cost   string `json:"cost" jsonschema:"one sentence on what it takes to build, or gives up"`
}

func (q question) answers() []string {
	var all []string
	for _, o := range q.Options {
		all = append(all, o.Answer)
	}
	return all
}

// questionFaults are those that every revision refuses.
func questionFaults(all []question, most int) agent.Faults {
	var faults agent.Faults
	if len(all) > most {
		faults.Addf("there may be %d questions at most; keep those that change the design most", most)
	}
	for _, q := range all {
		faults.Need("a question", "question", q.Question, "why", q.Why)
		if len(q.Options) < 2 || len(q.Options) > 4 || slices.Contains(q.answers(), "") {
			faults.Addf("the question %q needs two to four suggested answers", q.Question)
		}
	}
	return faults
}

func (v interviewed) faults(most int) []string {
	faults := questionFaults(v.Questions, most)
	for _, q := range v.Questions {
		where := fmt.Sprintf("the question %q", q.Question)
		faults.Need(where, "why_the_first", q.Recommended)
		for _, o := range q.Options {
			faults.Need("an option of "+where, "cost", o.Cost)
		}
	}
	return faults
}

// An exchange has no answer if the operator left the question open.
type exchange struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// An interviewBrief fills the interviewer's prompt.
type interviewBrief struct {
	Most int
	// Weighs asks for facts, a recommendation and costs.
	Weighs bool
	Leads  string
	// Longest is the most lines of a cited range that are passed on.
	Longest int
}

func interviewTask[T any](s *session, brief interviewBrief) agent.Task[T] {
	return agent.Task[T]{
		Key:     "interview",
		Role:    "Finding what to ask you",
		Purpose: "Interview",
		Tier:    llm.Capable,
		Looks:   true,
		Turns:   s.rev.interviewTurns,
		Shared:  s.sources(),
		Prompt:  prompt("interview", brief),
	}
}

// findQuestions is the session's one reading of the repository.
func (s *session) findQuestions() (interviewed, error) {
	leads, err := s.findLeads()
	if err != nil {
		return interviewed{}, err
	}
	task := interviewTask[interviewed](s, interviewBrief{Most: s.rev.questions, Weighs: true, Leads: leads, Longest: survey.LongestExcerpt})
	task.Check = func(v *interviewed) []string {
		v.confirm(s.caller)
		return v.faults(s.rev.questions)
	}
	reply, err := agent.Do(s.caller, task)
	return reply.Value, err
}

// interview has a model find the questions, and puts them to the operator one at a time.
func (s *session) interview() error {
	found, err := s.rev.findQuestions(s)
	if err != nil {
		return err
	}
	s.stage("Interview")
	s.reading = found.reading
	all := found.Questions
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
	suggested, _ := agent.Lettered(q.answers(), "It goes into the file's Q&A section, which you see before it is written.")
	for i, o := range q.Options {
		if o.Cost != "" {
			suggested[i].Next = "Cost: " + o.Cost
		}
	}
	if q.Recommended != "" {
		suggested[0].Label += " (recommended)"
	}
	return gates.Gate{
		Kind:  "question",
		Title: title,
		Choices: append(suggested,
			gates.SomethingElse(agent.Shorten(q.Question, 200), "Your words go into the file's Q&A section."),
			gates.Choice{ID: skipQuestion, Label: "I do not know yet", Next: "The question stays open, and is no requirement."},
		),
		Views: append([]gates.View{q.view()}, s.reading.views()...),
	}
}

func (q question) view() gates.View {
	var list strings.Builder
	for i, o := range q.Options {
		fmt.Fprintf(&list, "%d. %s\n", i+1, markdown.Inline(o.Answer))
		if o.Cost != "" {
			fmt.Fprintf(&list, "   - Cost: %s\n", markdown.Inline(o.Cost))
		}
	}
	var p markdown.Page
	p.Heading(3, q.Question)
	p.Labelled("Why it matters:", q.Why)
	p.Raw(list.String())
	p.Labelled("Why the first is recommended:", q.Recommended)
	return gates.Markdown("question", "Question", p.String())
}

// answered returns the words that an answer stands for, which are none if the question stays open.
func (q question) answered(answer gates.Answer) (string, error) {
	switch answer.Choice() {
	case gates.Other:
		return answer.Text, nil
	case skipQuestion:
		return "", nil
	}
	for i, suggestion := range q.answers() {
		if answer.Choice() == gates.Letter(i) {
			return suggestion, nil
		}
	}
	return "", engine.UnknownChoice(answer)
}
