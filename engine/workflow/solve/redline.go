package solve

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/gates"
)

// The sources of a red line.
const (
	fromOperator = "user"
	fromSurvey   = "auto"
)

// A redLine is a rule that no change may break.
type redLine struct {
	ID          int    `json:"id"`
	Description string `json:"description"`
	Source      string `json:"source"`
	File        string `json:"file,omitempty"`
	// Check is a command that exits 0 while the line holds. With none, a checker judges the diff.
	Check string `json:"check"`
	// Note says why a line that had a check is judged instead.
	Note string `json:"note,omitempty"`
	// blocked counts the attempts that broke it, and unjudged those that failed for want of a verdict on it.
	blocked, unjudged int
	// neverRan is true if it has or had a command, and that has yet to get as far as to check anything.
	neverRan bool
	// ruledOn is true once a checker has judged a change by it.
	ruledOn bool
}

func (s *session) statusOf(l *redLine) string {
	switch {
	case l.blocked > 0:
		return "broken by " + gates.Count(l.blocked, "attempt")
	case l.unjudged > 0:
		return "no verdict on " + gates.Count(l.unjudged, "attempt")
	case s.brokenNow(l):
		return "broken"
	case l.neverRan:
		return "not run"
	case l.awaitsChecker():
		return "not checked, as no change got as far as the checker"
	}
	return "held"
}

func (l *redLine) awaitsChecker() bool { return l.judged() && !l.ruledOn }

func (l *redLine) judged() bool { return l.Check == "" }

func (l *redLine) how() string {
	switch {
	case l.judged() && l.neverRan:
		return "judged by a model, as its command never ran"
	case l.judged():
		return "judged by a model"
	}
	return "checked by command"
}

func (s *session) addLine(l redLine) *redLine {
	s.lineCount++
	l.ID = s.lineCount
	l.neverRan = !l.judged()
	s.redLines = append(s.redLines, &l)
	return &l
}

// addOwnLine adds one of the operator's. "$ COMMAND" is its own check, and runs unasked.
func (s *session) addOwnLine(text string) *redLine {
	l := redLine{Description: text, Source: fromOperator}
	if command, ok := strings.CutPrefix(text, "$ "); ok {
		l.Check = command
		s.always[command] = true
	}
	return s.addLine(l)
}

// baseline hands to the checker each line whose command fails before anything is changed,
// such as a test suite with the very failure that is to be mended.
func (s *session) baseline(key string, lines []*redLine) (verdict, error) {
	for _, l := range lines {
		if l.judged() {
			continue
		}
		r, v, err := s.check(fmt.Sprintf("%s/%d", key, l.ID), l.Check)
		if err != nil || v != goOn {
			return v, err
		}
		l.neverRan = r.Refused != "" || r.obstacle() != nil
		switch {
		case l.neverRan:
			l.Note = fmt.Sprintf("Its check, %s, never ran (%s), so only a model judges it.", l.Check, r.status())
			s.run.Notify(true, "Red line %d: %s", l.ID, l.Note)
		case !r.passed():
			l.Note = fmt.Sprintf("Its check, %s, did not pass at the start (%s), so a change must only not make it worse.", l.Check, r.status())
		default:
			continue
		}
		l.Check = ""
	}
	return goOn, nil
}

// leaveToChecker is for a line whose command ran at first, and has now been refused. That is no breach.
func (l *redLine) leaveToChecker(r ran) {
	l.Note = fmt.Sprintf("Its check, %s, is no longer run (%s), so only a model judges it.", l.Check, r.status())
	l.Check = ""
}

// A moment says on which side of an attempt red lines are checked.
type moment string

const (
	before moment = "pre"
	after  moment = "post"
)

// A lineQuery asks whether some red lines hold.
type lineQuery struct {
	when moment
	// place names the attempt.
	place string
	lines []*redLine
	// diff is the attempt's. With none, there is nothing to judge.
	diff string
	// lost is true if the attempt is to be undone whatever the answer.
	lost bool
}

// A lineCheck is the audit file's record of one such query.
type lineCheck struct {
	Timestamp  time.Time   `json:"timestamp"`
	Context    string      `json:"context"`
	AllPassed  bool        `json:"all_passed"`
	Violations []violation `json:"violations"`
	// Unjudged has the ids of the lines that no checker was asked about, since a command had failed the attempt.
	Unjudged []int `json:"not_judged,omitempty"`
	when     moment
}

type violation struct {
	ID       int    `json:"red_line"`
	Evidence string `json:"evidence"`
	line     *redLine
	// unjudged is true if no checker gave a verdict. That fails an attempt as a breach does.
	unjudged bool
}

// charge counts the violation against its line, and says why the attempt failed.
func (v violation) charge() string {
	if v.unjudged {
		v.line.unjudged++
		return fmt.Sprintf("No checker gave a verdict on red line %d, so it does not count as held.", v.ID)
	}
	v.line.blocked++
	return fmt.Sprintf("It broke red line %d.", v.ID)
}

func (l *redLine) brokenBy(evidence string) violation {
	return violation{ID: l.ID, Evidence: evidence, line: l}
}

func describe(broken []violation) string {
	var parts []string
	for _, b := range broken {
		standing := "is broken (" + b.line.how() + ")"
		if b.unjudged {
			standing = "could not be checked"
		}
		parts = append(parts, fmt.Sprintf("Red line %d %s: %s\n%s", b.ID, standing, b.line.Description, b.Evidence))
	}
	return strings.Join(parts, "\n\n")
}

// checkLines runs the lines' commands, has the other lines judged, and returns those that are broken.
func (s *session) checkLines(key string, q lineQuery) ([]violation, verdict, error) {
	broken := []violation{}
	var judged []*redLine
	for _, l := range q.lines {
		if l.judged() {
			judged = append(judged, l)
			continue
		}
		r, v, err := s.check(fmt.Sprintf("%s/line/%d", key, l.ID), l.Check)
		if err != nil || v != goOn {
			return nil, v, err
		}
		switch {
		case r.Refused != "" && s.rev.remembersAnswers:
			l.leaveToChecker(r)
			judged = append(judged, l)
		case !r.passed():
			broken = append(broken, l.brokenBy(r.String()))
		}
	}
	var unjudged []int
	switch {
	case len(judged) == 0 || q.diff == "":
	case s.rev.sparesCalls && (q.lost || len(broken) > 0):
		for _, l := range judged {
			unjudged = append(unjudged, l.ID)
		}
	default:
		found, err := s.judge(key, judged, q.diff)
		if err != nil {
			return nil, goOn, err
		}
		broken = append(broken, found...)
		for _, l := range judged {
			hadNoVerdict := slices.ContainsFunc(found, func(v violation) bool { return v.line == l && v.unjudged })
			l.ruledOn = l.ruledOn || !hadNoVerdict
		}
	}
	now, err := engine.Now(s.run, key+"/time")
	if err != nil {
		return nil, goOn, err
	}
	s.checks = append(s.checks, lineCheck{
		Timestamp:  now,
		Context:    string(q.when) + " " + q.place,
		AllPassed:  len(broken) == 0,
		Violations: broken,
		Unjudged:   unjudged,
		when:       q.when,
	})
	return broken, goOn, nil
}

const changeRedLines = "change-red-lines"

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *session) changeLinesChoice() gates.Choice {
	var texts []string
	for _, l := range s.redLines {
		texts = append(texts, oneLine(l.Description))
	}
	return gates.Choice{
		ID:        changeRedLines,
		Label:     "Change the red lines",
		NeedsText: true,
		Text:      strings.Join(texts, "\n"),
		Prompt:    "The red lines, one to a line, or: none",
		Next:      "Your list replaces the old one. Finished steps are held against whatever is new.",
	}
}

// changeLines takes the operator's new list, and holds the finished steps against what is new in it.
func (s *session) changeLines(key, list string) (verdict, error) {
	added := s.replaceLines(list)
	if v, err := s.undoBreaches(key, added); err != nil || v != goOn {
		return v, err
	}
	return s.baseline(key+"/baseline", added)
}

// replaceLines returns the lines that are new. One that stays keeps its id and its check.
func (s *session) replaceLines(list string) []*redLine {
	var added []*redLine
	dropped := slices.Clone(s.redLines)
	s.redLines = nil
	for line := range strings.Lines(list) {
		text := oneLine(strings.TrimPrefix(line, "- "))
		at := slices.IndexFunc(dropped, func(l *redLine) bool {
			// A file's or a model's "- $ COMMAND" must not come back as the operator's command.
			untouched := s.rev.keepsUntouchedLines && oneLine(l.Description) == oneLine(line)
			return untouched || oneLine(l.Description) == text
		})
		switch {
		case at >= 0:
			s.redLines = append(s.redLines, dropped[at])
			dropped = slices.Delete(dropped, at, at+1)
		case text != "" && !strings.EqualFold(text, "none"):
			added = append(added, s.addOwnLine(text))
		}
	}
	for _, l := range dropped {
		s.note("You dropped the red line: " + l.Description)
	}
	return added
}

// undoBreaches undoes and reopens the first finished step that breaks one of the lines, and all after it.
func (s *session) undoBreaches(key string, lines []*redLine) (verdict, error) {
	standing := s.standing()
	for i, a := range standing {
		q := lineQuery{when: after, place: a.path(), lines: lines, diff: a.diff}
		broken, v, err := s.checkLines(fmt.Sprintf("%s/attempt/%d", key, a.n), q)
		if err != nil || v != goOn {
			return v, err
		}
		if len(broken) == 0 {
			continue
		}
		for _, later := range standing[i:] {
			later.stands = false
			later.step.disposition = ""
		}
		reason := "No checker gave a verdict on a new red line."
		if slices.ContainsFunc(broken, func(v violation) bool { return !v.unjudged }) {
			reason = "It breaks a new red line."
		}
		a.conclude(reason, describe(broken))
		_, err = s.undo(key+"/undo", a.before)
		return goOn, err
	}
	return goOn, nil
}
