package solve

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
)

// An attempt is one try of one alternative.
type attempt struct {
	n          int
	step       *step
	round, alt int
	action     string
	at         time.Time
	before     mark
	// tree and diff are what the model left.
	tree, diff string
	// approved holds the files that it may change although they need approval.
	approved []string
	// refused is true if it wanted an edit that was not approved.
	refused bool
	// neverChecked is true if its check could not start.
	neverChecked bool
	// mayNotCheck is true if its check was refused, and so would be for any other attempt at the step.
	mayNotCheck bool
	// stands is true while its change is in the tree, having passed.
	stands bool
	// reason is empty for one that passed, and evidence until it has been judged.
	reason, evidence string
	learned          string
	// diagnosis is what its model says blocks the work, if anything.
	diagnosis string
	// said is what its model says of the change. It is shown to the operator, and decides nothing.
	said string
	// kept is the folder that holds its files, once it is undone.
	kept string
}

func (a *attempt) key() string { return fmt.Sprintf("%s/attempt/%d", a.step.key(), a.n) }

// path names the attempt for models and other tools, and place does so within its plan.
func (a *attempt) path() string {
	return fmt.Sprintf("plan-%d/step-%d/round-%d/alt-%d", a.step.plan.n, a.step.n, a.round, a.alt)
}

func (a *attempt) place() string { return fmt.Sprintf("step-%d alt-%d", a.step.n, a.alt) }

func (a *attempt) isAtObviousFix() bool { return a.round == 0 }

func (a *attempt) role() string {
	if a.isAtObviousFix() {
		return fmt.Sprintf("Step %d, the obvious fix", a.step.n)
	}
	return fmt.Sprintf("Step %d, alternative %d", a.step.n, a.alt)
}

func (a *attempt) underWay() bool { return a.evidence == "" }

func (a *attempt) conclude(reason, evidence string) {
	a.reason = reason
	a.evidence = evidence
}

func (s *session) attemptsAt(st *step) []*attempt {
	return slices.DeleteFunc(slices.Clone(s.attempts), func(a *attempt) bool { return a.step != st })
}

// standing returns the attempts whose changes are in the tree.
func (s *session) standing() []*attempt {
	return slices.DeleteFunc(slices.Clone(s.attempts), func(a *attempt) bool { return !a.stands })
}

// try makes one attempt, at an alternative of the step's latest round. It stands, or it is undone and learned from.
func (s *session) try(st *step, index int) (verdict, error) {
	alt := st.round()[index]
	a := &attempt{n: len(s.attempts) + 1, step: st, round: len(st.rounds), alt: index + 1, action: alt.Description}
	s.enter(executing)
	if v, err := s.checkBefore(a); err != nil || v != goOn {
		return v, err
	}
	if err := s.begin(a, alt); err != nil {
		return goOn, err
	}
	v, err := s.act(a)
	if err == nil && v == blocked {
		return s.abandon(a)
	}
	if err != nil || v != goOn {
		return v, err
	}
	if v, err := s.checkAfter(a); err != nil || v != goOn {
		return v, err
	}
	if !a.stands {
		return s.discard(a)
	}
	s.tree.endAttempt()
	st.end(fixed, "")
	s.run.Notify(false, "Step %d passes, and the red lines hold", st.n)
	return goOn, nil
}

// abandon undoes an attempt whose model says that the environment blocks it.
func (s *session) abandon(a *attempt) (verdict, error) {
	a.conclude("The environment blocks it.", a.diagnosis)
	if err := s.undoAttempt(a); err != nil {
		return goOn, err
	}
	return s.block(a.step.plan, a.diagnosis), nil
}

// checkBefore gives up the plan if something else has broken a red line.
func (s *session) checkBefore(a *attempt) (verdict, error) {
	broken, v, err := s.checkLines(a.key()+"/pre", lineQuery{when: before, place: a.place(), lines: s.redLines})
	if err != nil || v != goOn || len(broken) == 0 {
		return v, err
	}
	s.failure = describe(broken)
	return s.giveUp(a.step.plan, "a red line was broken before an attempt began"), nil
}

func (s *session) begin(a *attempt, alt *alternative) error {
	now, err := engine.Now(s.run, a.key()+"/time")
	if err != nil {
		return err
	}
	if err := s.listFiles(); err != nil {
		return err
	}
	a.at = now
	a.before = s.tree.beginAttempt()
	alt.attempt = a
	s.attempts = append(s.attempts, a)
	s.show()
	return nil
}

// checkAfter settles whether an attempt stands. It goes by exit statuses and checkers, never by what the model said.
func (s *session) checkAfter(a *attempt) (verdict, error) {
	c, err := s.tree.changeSince(a.key()+"/diff", a.before)
	if err != nil {
		return goOn, err
	}
	a.tree = c.tree
	a.diff = c.Diff
	if earlier := s.sameChange(a); earlier != nil {
		a.conclude(fmt.Sprintf("It made the very change of attempt %d.", earlier.n), earlier.evidence)
		return goOn, nil
	}
	r, v, err := s.check(a.key()+"/verify", a.step.Verification)
	if err != nil || v != goOn {
		return v, err
	}
	a.neverChecked = r.obstacle() != nil
	a.mayNotCheck = r.Refused != "" && s.rev.remembersAnswers
	query := lineQuery{when: after, place: a.place(), lines: s.redLines, diff: a.diff, lost: !r.passed()}
	broken, v, err := s.checkLines(a.key()+"/post", query)
	if err != nil {
		return goOn, err
	}
	var reasons []string
	if !r.passed() {
		reasons = append(reasons, "Its check failed: "+r.status()+".")
	}
	for _, b := range broken {
		reasons = append(reasons, b.charge())
	}
	// What its own check showed is kept even if the operator aborted at a red line's.
	a.conclude(strings.Join(reasons, " "), strings.TrimSpace(r.String()+"\n\n"+describe(broken)))
	if v == goOn && len(reasons) == 0 {
		a.stands = true
		s.whole = c.Whole
	}
	return v, nil
}

// sameChange returns an earlier attempt at the step that left the same files, or nil.
func (s *session) sameChange(a *attempt) *attempt {
	if a.diff == "" {
		return nil
	}
	for _, earlier := range s.attemptsAt(a.step) {
		if earlier != a && earlier.tree == a.tree {
			return earlier
		}
	}
	return nil
}

// discard undoes an attempt that failed, and learns from it.
func (s *session) discard(a *attempt) (verdict, error) {
	s.run.Notify(true, "Attempt %d failed: %s", a.n, a.reason)
	if err := s.undoAttempt(a); err != nil {
		return goOn, err
	}
	if a.mayNotCheck {
		s.leaveOut(a.step, "its check was not allowed to run")
		return s.giveUp(a.step.plan, fmt.Sprintf("the check of step %d was not allowed to run", a.step.n)), nil
	}
	if a.neverChecked && s.rev.heedsEnvironment {
		if v, err := s.probeMachine(a); err != nil || v != goOn {
			return v, err
		}
	}
	return goOn, s.learn(a)
}

func (s *session) undoAttempt(a *attempt) (err error) {
	a.kept, err = s.undo(a.key()+"/undo", a.before)
	return err
}

// undo goes back to a mark, which ends any attempt in hand. It returns the folder that keeps what was undone.
func (s *session) undo(key string, to mark) (string, error) {
	u, err := s.tree.undo(key, to)
	if err != nil {
		return "", err
	}
	s.tree.endAttempt()
	s.whole = u.Whole
	return u.Kept, nil
}

// undoAll is what an abort comes to.
func (s *session) undoAll() error {
	kept, err := s.undo("abort/undo", s.tree.origin())
	if err != nil {
		return err
	}
	for _, a := range s.standing() {
		a.stands = false
		a.step.end(notRun, "it passed, and was undone by the abort")
	}
	if kept != "" {
		s.note("What the abort undid is kept in " + kept)
	}
	return nil
}
