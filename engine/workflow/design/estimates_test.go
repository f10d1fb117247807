package design

import "testing"

func TestEveryChoiceSpendsAboutWhatItSays(t *testing.T) {
	r := newRunner(t)
	r.FinishAsEstimated(r.Start(rotation()), "edit")
}
