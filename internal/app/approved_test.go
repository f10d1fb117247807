package app

import (
	"path/filepath"
	"testing"

	"gatehouse/record"
)

func (w *world) startQuickSolution() Ending {
	w.Helper()
	return w.start(Solution{Tuning: Tuning{Rigor: "minimal"}})
}

// problems returns the codes with which check would fail the design file.
func (w *world) problems() []string {
	w.Helper()
	r, err := record.Read(filepath.Join(w.Dir, designFile))
	w.Must(err)
	found, _ := r.Audit()
	codes := []string{}
	for _, p := range found {
		codes = append(codes, p.Code)
	}
	return codes
}

func (w *world) rewind(to Ending) Ending {
	w.Helper()
	return w.ran(w.app().Rewind(w.Context(), to.Session, to.Gate.ID, Settings{}))
}

func TestARewindLeavesWhatALaterApprovalRestsOn(t *testing.T) {
	for name, edit := range map[string]string{"as approved": "", "with an edit that is taken back": "Keep it small.\n\n"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			first := w.until(w.startQuickSolution(), "design-approval")
			w.finish(first)
			second := w.finish(w.startQuickSolution())
			approved := w.Files()

			w.Edit(thoughtFile, "## Scope\n", "## Scope\n"+edit)
			note := w.rewind(first).Note
			w.Edit(thoughtFile, "## Scope\n"+edit, "## Scope\n")
			w.Contains(note, thoughtFile+" was left as it is, because the approved Alternative 2, of session "+second.Session)
			w.Equal(w.Files(), approved)
			w.Equal(w.problems(), []string{})
		})
	}
}

func TestARewindUndoesWhatAnEarlierApprovalDoesNotRestOn(t *testing.T) {
	w := newWorld(t)
	w.finish(w.startQuickSolution())
	approved := w.Read(thoughtFile)
	w.Model.Swaps("/elaborate", `"entries":\[`, `"entries":[{"entry":"assumptions.new","text":"Every shop uses HTTPS."},`)
	second := w.until(w.startQuickSolution(), "design-approval")
	w.finish(second)
	w.Contains(w.Read(thoughtFile), "Every shop uses HTTPS.")

	w.Lacks(w.rewind(second).Note, "left as it is")
	w.Equal(w.Read(thoughtFile), approved)
	w.Equal(w.problems(), []string{"draft_pending"})
}
