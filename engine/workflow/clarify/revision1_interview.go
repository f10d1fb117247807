package clarify

import "gatehouse/engine/agent"

// firstInterviewed is the interviewer's reply in 0.1.0, with no facts, recommendations or costs.
type firstInterviewed struct {
	Learned   string          `json:"learned" jsonschema:"what the repository shows about this idea, in a few sentences"`
	Questions []firstQuestion `json:"questions"`
}

type firstQuestion struct {
	Question    string   `json:"question"`
	Why         string   `json:"why" jsonschema:"how the design would differ with the answer, in one sentence"`
	Suggestions []string `json:"suggested_answers" jsonschema:"two to four, the likeliest first, each a whole statement"`
}

func (v firstInterviewed) questions() []question {
	var all []question
	for _, first := range v.Questions {
		q := question{Question: first.Question, Why: first.Why}
		for _, suggestion := range first.Suggestions {
			q.Options = append(q.Options, option{Answer: suggestion})
		}
		all = append(all, q)
	}
	return all
}

func (s *session) firstFindQuestions() (interviewed, error) {
	task := interviewTask[firstInterviewed](s, interviewBrief{Most: s.rev.questions})
	task.Check = func(v *firstInterviewed) []string { return questionFaults(v.questions(), s.rev.questions) }
	reply, err := agent.Do(s.caller, task)
	return interviewed{reading: reading{Learned: reply.Value.Learned}, Questions: reply.Value.questions()}, err
}
