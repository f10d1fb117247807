package solution

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/intake"
	"gatehouse/internal/workflow/shared/review"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	rev    revision
	run    *engine.Run
	caller agent.Caller
	input  Input
	// imported is what was made of the input's document, once the operator has accepted it.
	imported  intake.Accepted
	topic     topic
	grounding agent.Grounded
	survey    surveyed
	// thought includes what this session adds to the Q&A: replies under the file's own open
	// questions, and entries at the end.
	thought thought.Thought
	replies []reply
	entries []string
	// opening is the thought as prompts start with it. Requirements that are added after drafting
	// go with the notes, since a change at the start would empty the caches. Revision 1 has none.
	opening *thought.Thought
	// shared is the start of every prompt from then on.
	shared string
	// answers are those given before drafting, and unwritten is true until the file has them.
	answers   rulings
	unwritten bool

	round designRound
	// draft is the latest design to have been checked. While a round makes the next,
	// this is still the one in the design file.
	draft draft
	plan  plan
	final verify.Report
	// lastSlices is what the slice approval was last answered about.
	lastSlices answeredPlan

	approvals approvals
	rulings   rulings
	// requests are all the changes to the design that the operator has asked for.
	requests []string
	// sliceRequests are the same for the slices, of whichever design.
	sliceRequests []string
	// amendment is the request that the next step is to carry out. If it is empty, that
	// step mends the open findings.
	amendment string
	// handEdits are all that the operator has written themselves, in the design and in its slices.
	handEdits []designfile.HandEdit
	// discardedEdits counts the first of those, which were made to drafts that are gone.
	discardedEdits int
	// edited is the design that the next step is to take from the operator, and picked the candidate.
	edited design
	picked string
	picks  picks
	ledger review.Ledger
	// carried is what outlives an amendment of the design.
	carried carried
	// unfixed are findings of a final check that was sent back, in revision 1.
	unfixed []verify.Finding

	designRounds, sliceRounds history
	// fileLog says what the operator decided about edits to their files.
	fileLog      []string
	pointerAdded bool
	// filedRound is the design round whose draft the design file has.
	filedRound int
	// outdated is true once the operator has gone on from an edit to the requirements.
	outdated bool
	// recorded is true once the design file has its last word, so that edits no longer matter.
	recorded bool
	ending   gates.Outcome
}

// A designRound is one try at a design, with the tries at slicing it.
type designRound struct {
	key string
	// requests are those that its candidates were given.
	requests []string
	contest  contest
	// reRolled is true if the round's authors are to get no notes.
	reRolled bool

	// slicings counts the tries at slicing, and steer is what the next one starts from.
	slicings int
	steer    sliceSteer
}

// carried is work that an amendment leaves standing, so that only what it touches is done again.
type carried struct {
	plan plan
	// final is what the final check has covered, and finalMends how often it sent the work back.
	final      review.Baseline
	finalMends int
}

// slicesKey is the key of the latest slicing, which all that follows it nests under.
func (r designRound) slicesKey() string { return fmt.Sprintf("%s/slices/%d", r.key, r.slicings) }

func (s *session) beginDesignRound() {
	s.designRounds.count++
	s.round = designRound{key: fmt.Sprintf("design/%d", s.designRounds.count)}
	// These were made for another design.
	s.plan = plan{}
	s.final = verify.Report{}
}

// startAfresh lets go of what belongs to the present draft, since the next is not made from it.
func (s *session) startAfresh() {
	s.carried = carried{}
	s.picks = picks{}
	s.discardedEdits = len(s.handEdits)
}

// A history counts the rounds of the design or of its slices, and says for the audit
// trail what came of each.
type history struct {
	count int
	log   []string
}

// note adds what happened in the latest round.
func (h *history) note(event string) {
	h.log = append(h.log, fmt.Sprintf("round %d → %s", h.count, event))
}

// The stages of the timeline.
const (
	discoveryStage   = "Discovery"
	surveyStage      = "Survey"
	candidatesStage  = "Candidates"
	rankingStage     = "Ranking"
	coverageStage    = "Coverage"
	designStage      = "Design"
	slicesStage      = "Slices"
	assumptionsStage = "Assumptions"
	finalStage       = "Final check"
	recordStage      = "Record"
)

// stage shows where the workflow is, and flags each stage whose check was overruled.
func (s *session) stage(name string) {
	line := gates.Timeline{Stages: s.rev.stages, Current: slices.Index(s.rev.stages, name)}
	for _, c := range s.checks().all() {
		if c.escalated() {
			line.Flagged = append(line.Flagged, slices.Index(line.Stages, c.stage))
		}
	}
	s.run.Stage(line)
}

//go:embed prompts
var promptFiles embed.FS

var prompt = agent.PromptsIn(promptFiles).Fill

// sources is what every prompt starts with.
func (s *session) sources() string {
	if s.shared != "" {
		return s.shared
	}
	return s.sourcesWith(s.grounding.Background(), s.shownExcerpts())
}

func (s *session) sourcesWith(background string, cited []repo.Passage) string {
	return prompt("sources", cmp.Or(s.opening, &s.thought)) + background + s.survey.Text(cited)
}

// lean returns what makes the sources without the list of files and the cited lines, which
// a model can do without or read. It is nil with no survey to stand in for them.
func (s *session) lean() func() string {
	if !s.survey.Exists() {
		return nil
	}
	return func() string {
		const leftOut = "\n\nThe list of the repository's files is left out, to fit your window."
		grounding := s.grounding
		grounding.Files = ""
		return s.sourcesWith(grounding.Background()+leftOut, nil)
	}
}

// judge has a model do a task on the session's sources.
func judge[T any](s *session, t agent.Task[T]) (agent.Result[T], error) {
	t.Shared = s.sources()
	t.Lean = s.lean()
	return agent.Do(s.caller, t)
}

// An exhibit is a piece of the work, under the name that prompts know it by.
type exhibit struct{ Name, Text string }

// work is the part of a prompt that follows the sources. Authors and checkers get it in the
// same words and order, and whatever changes more often comes later, so that caches hit.
func work(exhibits ...exhibit) string { return prompt("work", exhibits) }
