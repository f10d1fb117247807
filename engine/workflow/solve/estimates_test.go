package solve

import "testing"

func TestThePlansChoicesSpendAboutWhatTheySay(t *testing.T) {
	w := newWorkshop(t)
	w.input.Confirm = true
	at := w.solve()
	w.At(at, "plan-approval")
	w.TryEstimates(at)
}
