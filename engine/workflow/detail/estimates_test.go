package detail

import (
	"testing"

	"gatehouse/engine/verify"
)

func TestEveryChoiceSpendsAboutWhatItSays(t *testing.T) {
	r := newRunner(t)
	at := r.Start(Input{Task: "An API", Specialist: "architect", Stage1: stage1File, Decisions: decisionsFile, Rigor: verify.Standard})
	r.FinishAsEstimated(at)
}

func TestTheChoicesOfASliceAndOfAnEscalationSpendAboutWhatTheySay(t *testing.T) {
	r := newRunner(t)
	r.writeStage1(0, 1)
	r.objects("blocks", "It turns left.")
	at := r.TryEstimates(r.Start(onSlice()))
	r.TryEstimates(r.Answer(at, "B"), "edit")
}
