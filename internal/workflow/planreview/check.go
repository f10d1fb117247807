package planreview

import (
	"embed"
	"fmt"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/marks"
	"gatehouse/internal/workflow/shared/review"
)

//go:embed prompts
var promptFiles embed.FS

var prompts = agent.PromptsIn(promptFiles)

// A checker is a seat with a job of its own, which the prompt of the same name describes.
type checker struct {
	name string
	tier llm.Tier
	look review.Look
	// needsRepo is true if it has nothing to do without the repository.
	needsRepo bool
}

func (c checker) seat() verify.Seat { return verify.Seat{Name: c.name, Tier: c.tier, Binding: true} }

// check has the checkers try to break the plan, and the operator keep or drop what they find.
func (s *session) check() error {
	s.checks++
	key := fmt.Sprintf("plan-check/%d", s.checks)
	if err := s.ground(); err != nil {
		return err
	}
	opinions, err := s.hunt(key).Once(s.caller, review.Subject{Shown: agent.Material("plan", s.plan), Text: s.plan})
	if err != nil {
		return err
	}
	s.noteOpinions(opinions)
	return s.rule(key+"/findings", s.newFindings(opinions))
}

func (s *session) ground() error {
	if s.grounded != nil {
		return nil
	}
	grounded, err := s.caller.Ground(s.input.Grounding)
	s.grounded = &grounded
	s.caller.WarnOfSecrets(s.input.Name, s.plan)
	return err
}

// isBlind reports whether the checkers cannot see the repository, as far as is known yet.
func (s *session) isBlind() bool { return s.input.NoRepo || s.grounded != nil && s.grounded.Off != "" }

// due returns who sits on the next check. While some have not run on this text, the others are not paid again.
func (s *session) due() []checker {
	failed := s.failed()
	return slices.DeleteFunc(slices.Clone(s.rev.checkers), func(c checker) bool {
		hasFailed := slices.ContainsFunc(failed, func(o review.Opinion) bool { return o.Seat == c.name })
		return c.needsRepo && s.isBlind() || len(failed) > 0 && s.checked == s.plan && !hasFailed
	})
}

func (s *session) failed() []review.Opinion {
	return slices.DeleteFunc(slices.Clone(s.opinions), func(o review.Opinion) bool { return o.Failure == "" })
}

func (s *session) noteOpinions(opinions []review.Opinion) {
	s.checked = s.plan
	for _, o := range opinions {
		at := slices.IndexFunc(s.opinions, func(earlier review.Opinion) bool { return earlier.Seat == o.Seat })
		if at < 0 {
			s.opinions = append(s.opinions, o)
		} else {
			s.opinions[at] = o
		}
	}
}

func (s *session) hunt(key string) review.Check {
	c := review.Check{
		Key: key, Name: "Plan", Parts: []string{"plan"}, Jobs: map[string]review.Job{},
		Shared: prompts.Fill("sources", s.grounded.Background()),
		Notes:  s.briefing,
	}
	for _, due := range s.due() {
		c.Panel = append(c.Panel, due.seat())
		c.Jobs[due.name] = review.Job{Brief: prompts.Fill(due.name, !s.isBlind()), Look: due.look}
	}
	return c
}

// A briefing is all that a checker is told besides the plan. Each field has a line to an item.
type briefing struct {
	Comments, Missing []string
	// Sent were kept in an earlier round, and Kept in this one.
	Dropped, Kept, Sent []string
}

func (s *session) briefing() string {
	said := slices.Concat(s.input.saidBefore(), gates.Answer{Text: s.unsent.Text}.AsComments())
	for _, note := range s.notes(s.unsent.Comments) {
		said = append(said, note.comment())
	}
	b := briefing{
		Comments: agent.Lines(said),
		Dropped:  linesOf(ruled(s.allFindings(), false)),
		Kept:     linesOf(s.kept()),
		Sent:     linesOf(ruled(s.input.foundBefore(), true)),
	}
	for _, mark := range s.names.With(marks.Missing) {
		b.Missing = append(b.Missing, describe(mark))
	}
	return prompts.Fill("briefing", b)
}
