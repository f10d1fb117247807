package sheet

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
)

const sampleShape = "S1 S2<S1 S3<S2 S4<S1 S5<S2"

func TestOperations(t *testing.T) {
	for _, c := range []struct {
		name        string
		do          func(*Editor) error
		shape, says string
	}{
		{"rename", func(e *Editor) error { return e.Set("S2", Name, " 3~5  *tries*\n") }, sampleShape, "S2 was renamed from “Retry” to “3~5  *tries*”."},
		{"reword", func(e *Editor) error { return e.Set("S2", Acceptance, "A\nfourth.") }, sampleShape, "S2's acceptance check was reworded."},
		{"empty", func(e *Editor) error { return e.Set("S2", Description, "") }, sampleShape, "S2's description was deleted."},
		{"model", func(e *Editor) error { return e.SwitchModel("S5") }, sampleShape, "S5 now goes to the routine model."},
		{"delivers", func(e *Editor) error { return e.Set("S1", Delivers, "r5") }, sampleShape, "S1 now delivers R5, and no longer delivers R1."},
		{"writes", func(e *Editor) error { return e.Set("S1", Writes, "db.sql, a b.md") }, sampleShape, "S1 now writes a b.md."},
		{"depend", func(e *Editor) error { return e.Toggle("S3", DependsOn, "S4") }, "S1 S2<S1 S3<S2<S4 S4<S1 S5<S2", "S3 now depends on S4."},
		{"add", func(e *Editor) error { return errorOf(e.Add("Docs")) }, sampleShape + " S6", "S6 was added."},
		{"drop", func(e *Editor) error { return e.Drop("S2") }, "S1 S3<S1 S4<S1 S5<S1", "S2 was dropped."},
		{"merge", func(e *Editor) error { return e.Merge("S5", "S2") }, "S1 S2<S1 S3<S2 S4<S1", "S5 was merged into S2."},
		{"merge into a dependant", func(e *Editor) error { return e.Merge("S2", "S5") }, "S1 S3<S5 S4<S1 S5<S1", "S2 was merged into S5."},
		{"split", func(e *Editor) error { return errorOf(e.Split("S2", "Give up")) }, "S1 S2<S1 S3<S6 S4<S1 S5<S6 S6<S2", "S6 was split off from S2."},
		{
			"a dropped id is not used again", func(e *Editor) error { return cmp.Or(e.Drop("S5"), errorOf(e.Add("Docs"))) },
			"S1 S2<S1 S3<S2 S4<S1 S6", "S6 was added. S5 was dropped.",
		},
		{
			"a drop is no merge, wherever its requirement goes", func(e *Editor) error { return cmp.Or(e.Drop("S5"), e.Toggle("S2", Delivers, "R4")) },
			"S1 S2<S1 S3<S2 S4<S1", "S5 was dropped. S2 now delivers R4.",
		},
		{
			"merges in a row", func(e *Editor) error {
				return cmp.Or(e.Merge("S5", "S2"), e.Merge("S2", "S1"), e.Set("S1", Name, "All"))
			},
			"S1 S3<S1 S4<S1", "S2 was merged into S1. S5 was merged into S1. S1 was renamed from “Store” to “All”.",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := open(t, sample())
			must(t, c.do(e))
			equal(t, shape(e.Plan()), c.shape)
			equal(t, said(e.Changes()), c.says)
		})
	}
}

func TestAMergeLosesNothing(t *testing.T) {
	e := open(t, sample())
	must(t, e.Merge("S5", "S2"))
	equal(t, e.Plan().Get("S2").Text(), `S2: Retry + Turns
  description: It is retried. They take turns.
  acceptance: A third try. None waits.
  depends on: S1
  model: more capable
  delivers: R2, R4
  writes: work.py, fair.py
  merges: S5
`)
}

func TestRefusalsChangeNothing(t *testing.T) {
	for words, do := range map[string]func(*Editor) error{
		"S1 → S3 → S2 → S1":           func(e *Editor) error { return e.Toggle("S1", DependsOn, "S3") },
		"S1 → S2 → S1, in which":      func(e *Editor) error { return e.Merge("S3", "S1") },
		"cannot depend on itself":     func(e *Editor) error { return e.Set("S2", DependsOn, "s2") },
		"cannot depend on S-final":    func(e *Editor) error { return e.Set("S2", DependsOn, "s-FINAL") },
		"no such slice":               func(e *Editor) error { return e.Set("S2", DependsOn, "S9") },
		"S-final verifies the whole":  func(e *Editor) error { return e.Drop(ClosingID) },
		"stays as one slice":          func(e *Editor) error { return e.Merge("S1", ClosingID) },
		"always depends on every":     func(e *Editor) error { return e.Set(ClosingID, DependsOn, "S1") },
		"needs a name":                func(e *Editor) error { return errorOf(e.Split("S1", " ")) },
		"their ids run from R1 to R5": func(e *Editor) error { return e.Set("S1", Delivers, "R9") },
		"nothing to undo":             func(e *Editor) error { return e.Undo() },
		"the workflow objects": func(e *Editor) error {
			e.Check = func(string) error { return Faults{{Line: 3, Text: "the workflow objects"}} }
			return e.Set("S1", Writes, "../x")
		},
	} {
		e := open(t, sample())
		refused(t, do(e), words)
		equal(t, e.Plan().Text(), sample().Text())
		equal(t, e.Latest(), "")
	}
}

func TestOnePieceGainsSlicesAndLosesThem(t *testing.T) {
	e := open(t, nil)
	must(t, errorOf(e.Add("First")))
	equal(t, strings.Join(e.Plan().Waves(), " / "), "S1 / S-final")
	equal(t, said(e.Changes()), "S1 was added.")
	equal(t, strings.Join(e.Plan().LooseEnds(), ""), "S1 has no acceptance check")
	must(t, e.Drop("S1"))
	equal(t, e.Plan().Text(), Plan{}.Text())
}

func TestUndeliveredCountsOnlyWhatIsOwed(t *testing.T) {
	p := sample()
	p[len(p)-1].Delivers = []string{"R3", "R5"} // the closing slice builds neither
	e := open(t, p)
	must(t, cmp.Or(e.Drop("S4"), e.Drop("S3")))
	equal(t, fmt.Sprint(e.Undelivered()), fmt.Sprint([]gates.Requirement{{ID: "R3", Owed: true}}))
}

func TestRandomEditsKeepThePlanSound(t *testing.T) {
	words := []string{"a", "none", "# b", "S1: c", "model: d", "日本語、  e", `\*f*`, "", "g\r\n h"}
	for seed := range uint64(25) {
		rng := rand.New(rand.NewPCG(seed, 1))
		e := open(t, sample())
		history := []string{e.Plan().Text()}
		for range 40 {
			before := e.Plan()
			ids := append(before.Order().IDs(), "S99")
			id := ids[rng.IntN(len(ids))]
			other := ids[rng.IntN(len(ids))]
			word := words[rng.IntN(len(words))]
			operations := []func() error{
				func() error { return e.Set(id, []Field{Name, Description, Acceptance}[rng.IntN(3)], word) },
				func() error { return e.Toggle(id, DependsOn, other) },
				func() error { return e.Toggle(id, Delivers, "R5") },
				func() error { return e.SwitchModel(id) },
				func() error { return errorOf(e.Add(word)) },
				func() error { return errorOf(e.Split(id, word)) },
				func() error { return e.Merge(id, other) },
				func() error { return e.Drop(id) },
			}
			if err := operations[rng.IntN(len(operations))](); err != nil {
				equal(t, e.Plan().Text(), before.Text())
			}
			if text := e.Plan().Text(); text != history[len(history)-1] {
				history = append(history, text)
			}
			checkSound(t, e)
		}
		// The history is undone in another process, as after a crash.
		resumed := open(t, sample())
		must(t, resumed.Resume(e.Keep(gates.Unsent{})))
		for _, text := range slices.Backward(history[:len(history)-1]) {
			must(t, resumed.Undo())
			equal(t, resumed.Plan().Text(), text)
		}
		again := open(t, sample())
		must(t, again.Resume(resumed.Keep(gates.Unsent{})))
		for _, text := range history[1:] {
			must(t, again.Redo())
			equal(t, again.Plan().Text(), text)
		}
		if resumed.Changed() || t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func checkSound(t *testing.T, e *Editor) {
	t.Helper()
	p := e.Plan()
	equal(t, strings.Join(p.Order().Faults(), "\n"), "")
	if len(p) > 0 {
		closing := p[len(p)-1]
		equal(t, closing.ID+" "+list(closing.After), ClosingID+" "+list(p.Building().Order().IDs()))
	}
	read, err := e.Read(p.Text())
	must(t, err)
	equal(t, read.Text(), p.Text())
	if len(e.Changes()) == 0 {
		equal(t, p.Text(), e.Base.Text())
	}
}

func TestFillingAnEmptyFieldIsNoRewording(t *testing.T) {
	e := open(t, sample())
	must(t, cmp.Or(errorOf(e.Add("Docs")), e.Set("S6", Description, "They are there.")))
	equal(t, e.Latest(), "S6's description was written")
}

func TestATextWithAFaultIsAStepLikeAnyOther(t *testing.T) {
	const faulty = "S1: Mine\n  model: huge"
	e := open(t, sample())
	must(t, e.Drop("S5"))
	e.Take(faulty)
	refused(t, e.Fault(), "not a model")
	must(t, cmp.Or(e.Undo(), e.Fault()))
	equal(t, said(e.Changes()), "S5 was dropped.")
	must(t, e.Redo())
	equal(t, e.Text(), faulty)
	must(t, cmp.Or(e.Reset(), e.Fault()))
	refused(t, e.Redo(), "nothing has been undone")
}

func TestAnEditWithNoHistoryIsUndoneAsOneStep(t *testing.T) {
	e := open(t, sample())
	must(t, e.Resume(gates.Unsent{Edit: sample().dropped("S5").Text()}))
	must(t, e.Undo())
	equal(t, said(e.Changes()), "")
	must(t, e.Redo())
	equal(t, said(e.Changes()), "S5 was dropped.")
}

func TestEveryDependencyThatARecutRewiredIsAccountedFor(t *testing.T) {
	for want, do := range map[string]func(*Editor) error{
		"S5 now depends on S6, and no longer depends on S2. S6 now depends on S2.": func(e *Editor) error {
			return cmp.Or(errorOf(e.Split("S2", "Give up")), e.Set("S3", DependsOn, "S1"))
		},
		"S3 now depends on S5, and no longer depends on S2. S5 now depends on S1, and no longer depends on S2.": func(e *Editor) error {
			return e.Merge("S2", "S5")
		},
		"S2 no longer depends on S1. S4 no longer depends on S1.": func(e *Editor) error { return e.Drop("S1") },
	} {
		e := open(t, sample())
		must(t, do(e))
		got := rewirings(e.Base, e.Plan())
		equal(t, strings.Join(got, ". ")+".", want)
	}
}
