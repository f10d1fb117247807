package decisions

import "testing"

func TestAnAnswerIsReadAgainstItsOwnOptions(t *testing.T) {
	for _, d := range []Decision{
		{Options: []string{"B: Left", "A: Right (recommended)"}, Chosen: "A"},
		{Options: []string{"Left", "Right (recommended)"}, Chosen: "b"},
		{Options: []string{"Left", "Right (recommended)"}, Chosen: "Right"},
		{Options: []string{"Left"}, Chosen: "Other", Input: new("Right")},
	} {
		if d.Words() != "Right" {
			t.Errorf("%+v gives %q", d, d.Words())
		}
	}
}

func FuzzWhatIsReadIsWrittenBackReadably(f *testing.F) {
	f.Add(`{"x": [1, {"y": null}], "gate_completed": null, "assumptions": [{"id": "a1", "status": "promoted"}], "decisions": [{"id": "D1", "chosen": "words", "z": 1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := Parse("x", text)
		if err != nil {
			return
		}
		second, err := Parse("x", first.Text())
		if err != nil {
			t.Fatalf("%s cannot be read back: %v", first.Text(), err)
		}
		if second.Text() != first.Text() {
			t.Fatalf("%s became %s", first.Text(), second.Text())
		}
	})
}
