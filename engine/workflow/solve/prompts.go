package solve

import (
	"cmp"
	"embed"
	"fmt"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
)

//go:embed prompts
var promptFiles embed.FS

var prompt = agent.PromptsIn(promptFiles).Fill

// sources is what every prompt starts with.
func (s *session) sources() string { return prompt("objective", s.input) + s.grounded.Background() }

// situation is what has been fixed and learned since. st is nil for a model that works on no one step.
func (s *session) situation(st *step) string {
	var learned []string
	for _, c := range s.constraints {
		if c.bearsOn(st) {
			learned = append(learned, c.Text)
		}
	}
	return prompt("situation", struct {
		Criterion                         criterion
		RedLines                          []*redLine
		Learned, Refusals                 []string
		Apart, PassedUnbuilt, WritesTests bool
	}{
		Criterion:     s.criterion,
		RedLines:      s.redLines,
		Learned:       learned,
		Refusals:      s.refusals,
		Apart:         s.tree.apart(),
		PassedUnbuilt: s.criterion.passedUnbuilt,
		WritesTests:   s.buildsSlice(),
	}) + s.operatorsWords()
}

// direct keeps what the operator asks for, for every later call. The answer's comments reach those as remarks.
func (s *session) direct(answer gates.Answer) {
	if answer.Text != "" {
		s.directions = append(s.directions, answer.Text)
	}
}

// operatorsWords are their directions and comments so far, or "".
func (s *session) operatorsWords() string {
	if len(s.directions) == 0 {
		return s.caller.Remarks()
	}
	return "\n\n" + prompt("directions", s.directions) + s.caller.Remarks()
}

// brief is what any model that works on a step is told.
func (s *session) brief(st *step) string {
	planned := st.stepReply
	planned.ObviousFix = "" // it is one alternative among others
	return s.situation(st) + "\n\n" + prompt("step", struct {
		Step   stepReply
		Memory string
	}{Step: planned, Memory: recount(s.attemptsAt(st))})
}

// memory tells of every plan and every attempt.
func (s *session) memory() string {
	var b strings.Builder
	for _, p := range s.plans {
		fmt.Fprintf(&b, "Plan %d, %s. It failed: %s.\n", p.n, p.summary, p.failure)
		for _, st := range p.steps {
			outcome := strings.TrimSpace(cmp.Or(st.disposition, "not reached") + " " + st.reason)
			fmt.Fprintf(&b, "  %d. %s [%s]\n", st.n, st.Description, outcome)
		}
	}
	return b.String() + recount(s.attempts)
}

// recount gives each attempt's outcome and lesson, and the evidence of only the latest few.
func recount(attempts []*attempt) string {
	const (
		withEvidence  = 3
		evidenceBytes = 1500
	)
	var b strings.Builder
	for i, a := range attempts {
		if a.underWay() {
			continue
		}
		outcome := strings.TrimSpace(cmp.Or(a.reason, "It passed.") + " " + a.learned)
		fmt.Fprintf(&b, "\n%s: %s\n%s\n", a.path(), a.action, outcome)
		if recent := i >= len(attempts)-withEvidence; recent && !a.stands {
			b.WriteString(lastBytes(a.evidence, evidenceBytes) + "\n")
		}
	}
	return b.String()
}

// firstBytes and lastBytes drop a character that they would cut in two.
func firstBytes(text string, n int) string { return strings.ToValidUTF8(text[:min(len(text), n)], "") }

func lastBytes(text string, n int) string { return strings.ToValidUTF8(text[max(len(text)-n, 0):], "") }
