package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"gatehouse/examples"
	"gatehouse/gates"
	"gatehouse/store"
)

// The longest way through the sample, with every kind of write on it.
var longWay = [][]string{
	{"accept-all"}, {"one-more-round"},
	{"request-changes", "--text", "Partition the table."}, {"amend", "--text", "Lease for 90 seconds."}, {"approve"},
	{"re-roll"}, {"amend", "--text", "Verify on staging."}, {"approve"},
	{"override"}, {"review"}, {"A1"}, {"other", "--text", "About 200 a second."}, {"continue"},
}

// A way is one path through a workflow, on the sample project.
type way struct {
	args    []string
	answers [][]string
}

var ways = map[string]way{
	"solution": {args: []string{"solution", thoughtFile}, answers: longWay},
	"detail": {
		args: []string{"detail", "Retry webhooks"},
		answers: [][]string{
			{"review"}, {"A2"}, {"other", "--text", "In a package of its own."}, {"D1", "D9"}, {"B"}, {"other", "--text", "Twice."},
		},
	},
	"design": {
		args:    []string{"design", "Rotate secrets"},
		answers: [][]string{{"other", "--text", "Encrypt the new column only."}, {"B"}},
	},
	"council": {
		args:    councilArgs,
		answers: [][]string{{"rounds", "--text", "2"}, {"start"}, {"A", "--text", "it is always right"}},
	},
	"clarify": {
		args: []string{"clarify", "Pause webhooks"},
		answers: [][]string{
			{"A"}, {"skip"}, {"lock"}, {"request-changes", "--text", "Shorter."}, {"edit", "--text", "Lose nothing."},
			{"lock"}, {"lock"}, {"lock"}, {"lock"}, {"lock"},
		},
	},
	"review": {
		args:    []string{"review", examples.Plan},
		answers: [][]string{{"check"}, {"F1", "F2"}, {"check"}, {"request-changes", "--text", "Retry from a worker."}},
	},
	"solve": {
		args:    []string{"solve", "Mend the estimates", "--confirm", "--allow", "python3", "--allow", evalCheck},
		answers: [][]string{{"approve"}},
	},
}

// newWay returns a world that is ready for a workflow's way.
func newWay(t *testing.T, name string) *world {
	t.Helper()
	w := newWorldNow(t)
	switch name {
	case "solve":
		w.breakEstimates()
	case "review":
		w.addPlan()
	}
	return w
}

// follow goes the whole way, with nothing to hinder it.
func (w *world) follow(way way) {
	w.Helper()
	o := w.begin(way.args...)
	for _, answer := range way.answers {
		o = w.answer(o, answer...)
	}
	w.ended(o, 0, "done", "")
}

// nextCommand answers the gate that the last command showed. With none, it starts or resumes.
func (w *world) nextCommand(way way, shown *gates.Gate) []string {
	switch {
	case shown != nil:
		_, answered := w.paid()
		return append([]string{"answer", w.session(), "--gate", shown.ID}, way.answers[answered]...)
	case w.journal() != "":
		return []string{"resume", w.session()}
	}
	return way.args
}

// resumeWay finishes a session, and fails if a journaled call or answer is asked for again.
func (w *world) resumeWay(answers [][]string) {
	w.Helper()
	paid, answered := w.paid()
	before := w.Model.Count("")
	o := w.begin("resume", w.session())
	for _, answer := range answers[answered:] {
		o = w.answer(o, answer...)
	}
	w.ended(o, 0, "done", "")
	w.notPaidTwice(paid, before)
	_, answered = w.paid()
	w.Equal(answered, len(answers))
}

type record struct {
	Type, Key string
	Data      struct {
		Path  string
		Undo  store.Patch
		Usage *struct{}
	}
}

// records leaves out a line that is torn.
func (w *world) records(journal string) (lines []string, records []record) {
	for line := range strings.Lines(journal) {
		var r record
		if json.Unmarshal([]byte(line), &r) == nil && strings.HasSuffix(line, "\n") {
			lines = append(lines, line)
			records = append(records, r)
		}
	}
	return lines, records
}

// paid returns the calls and counts the answers that the journal holds.
func (w *world) paid() (keys []string, answers int) {
	_, records := w.records(w.journal())
	for _, r := range records {
		if r.Type == "answer" {
			answers++
		} else if r.Data.Usage != nil {
			keys = append(keys, r.Key)
		}
	}
	return keys, answers
}

// answered counts the answers that the journal holds.
func (w *world) answered() int {
	_, answers := w.paid()
	return answers
}

func (w *world) notPaidTwice(paid []string, since int) {
	w.Helper()
	for _, c := range w.Model.Made("")[since:] {
		if slices.Contains(paid, c.Step) {
			w.Errorf("%s was paid for twice", c.Step)
		}
	}
}

// sameFiles compares the operator's files with those of a world that went the same way unhindered.
func (w *world) sameFiles(whole *world) {
	w.Helper()
	got := w.Files()
	want := whole.Files()
	w.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	for path, text := range got {
		w.Equal(maskVarying(text, []string{w.session()}), maskVarying(want[path], []string{whole.session()}))
	}
}
