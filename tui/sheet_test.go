package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
)

func threeSlices() sheet.Plan {
	closing := sheet.Closing()
	closing.After = []string{"S1", "S2", "S3"}
	return sheet.Plan{
		{ID: "S1", Name: "Store", Description: "It is stored.", Acceptance: "A row.", Delivers: []string{"R1"}},
		{ID: "S2", Name: "Retry", Description: "It is retried.", Acceptance: "A third try.", After: []string{"S1"}},
		{ID: "S3", Name: "Page", Description: "It is listed.", Acceptance: "A list.", After: []string{"S2"}, Delivers: []string{"R2"}},
		closing,
	}
}

func sliceGate(plan sheet.Plan) gates.Gate {
	table := plan.Table("slices", "Slices")
	table.Sheet = &gates.Sheet{Requirements: []gates.Requirement{
		{ID: "R1", Text: "Nothing is lost.", Owed: true},
		{ID: "R2", Text: "Failures are shown.", Owed: true},
	}}
	return gates.Gate{ID: "slices", Title: "Approve these slices?", Approval: true, Views: []gates.View{table}, Choices: []gates.Choice{
		{ID: "approve", Label: "Approve"},
		{ID: "edit", Label: "Edit", NeedsText: true, Edits: "slices", Text: plan.Text(), Estimate: &gates.Estimate{Calls: 2}},
	}}
}

// editSlices opens the table, and presses keys there.
func (s *stage) editSlices(keys string) *scriptedRun {
	r := s.openGate(gates.Opened{Gate: sliceGate(threeSlices())})
	s.press("e " + keys)
	return r
}

// typeIn lets a field be drawn, as it would be between two keys, and then pastes words into it.
func (s *stage) typeIn(words string) {
	s.screen()
	s.send(tea.PasteMsg{Content: words})
}

func TestEachKeyShowsItsEffectOnThePlan(t *testing.T) {
	for keys, shows := range map[string][]string{
		"":                       {"4 waves: S1 → S2 → S3 → S-final", "No requirement is left undelivered.", "Graph, by wave"},
		"j j x":                  {"3 waves: S1 → S2 → S-final", "! No slice delivers R2: Failures are shown.", "S3 was dropped."},
		"j j x k v space":        {"[x] R2 (S2)", "No requirement is left undelivered."},
		"j j x u":                {"Undone: S3 was dropped.", "4 waves"},
		"j j x u U":              {"Brought back: S3 was dropped.", "3 waves"},
		"U":                      {"Not done: nothing has been undone."},
		"x x esc u e":            {"3 waves"},
		"x u esc U e":            {"3 waves"},
		"j m enter":              {"S2 was merged into S1.", "› S1       Store + Retry"},
		"j j m k enter":          {"! Not done: that would make a cycle", "S1 → S2 → S1", "4 waves"},
		"d j space":              {"! Not done: that would make a cycle", "S1 → S3 → S2 → S1", "[ ] S3"},
		"j j d space j space":    {"3 waves: S1 → S2, S3 → S-final"},
		"M":                      {"S1 now goes to the more capable model."},
		"G x":                    {"! Not done: S-final verifies the whole"},
		"x x x":                  {"There are no slices. Press a to add one.", "built in one piece"},
		"x x X":                  {"Every edit was discarded.", "4 waves"},
		"enter j j j j enter":    {"S1 now goes to the more capable model."},
		"?":                      {"Keys for editing the slices", "split it in two"},
		"x esc":                  {"With your edits, which are not yet sent."},
		"x esc e u":              {"4 waves"},
		"esc tab 2 … enter":      {"Edit the slices"},
		"x F":                    {"S1 was dropped.", "! No slice delivers R1", "Sending costs about 2 calls"},
		"F":                      {"There is nothing to send."},
		"x esc tab 1 … enter":    {"Your edit is not sent yet"},
		"r enter enter enter":    {"Name of S1"},
		"a esc":                  {"4 waves"},
		"x enter enter enter":    {"1 change, not yet sent"},
		"x F esc enter esc j ?":  {"Keys for editing the slices"},
		"x x x r w d m s x v M ": {"there are no slices yet; add one first"},
	} {
		onStage(t, keys, func(s *stage) {
			r := s.editSlices(keys)
			s.Contains(s.screen(), shows...)
			s.Equal(len(r.answers), 0)
		})
	}
}

func TestASplitAsksForTheWordsOfBothPartsAndIsSentExactly(t *testing.T) {
	alone(t, func(s *stage) {
		r := s.editSlices("j s")
		for _, words := range []string{"Give up at 3~5 *tries*", " Then it stops.", " No fourth."} {
			s.typeIn(words)
			s.press("enter")
		}
		s.Contains(s.screen(), "Description of S2", "S1 → S2 → S4 → S3")
		s.press("esc F enter")
		s.Equal(r.answers[0].Choice(), "edit")
		s.Contains(r.answers[0].Text, "S4: Give up at 3~5 *tries*\n  description: It is retried. Then it stops.\n")
	})
}

func TestEditsHalfTypedWordsAndTheirHistoryComeBack(t *testing.T) {
	alone(t, func(s *stage) {
		r := s.editSlices("x r")
		s.typeIn(" twi")
		s.wait(time.Second)

		s.openGate(gates.Opened{Gate: sliceGate(threeSlices()), Unsent: r.unsent})
		s.Contains(s.screen(), "Name of S2", "Retry twi", "3 waves")
		s.press("enter u u")
		s.Contains(s.screen(), "Undone: S1 was dropped.", "4 waves")
	})
}

func TestAFaultyTextIsKeptAndNotOpenedAsATable(t *testing.T) {
	alone(t, func(s *stage) {
		r := s.openGate(gates.Opened{Gate: sliceGate(threeSlices()), Unsent: gates.Unsent{Edit: "S1: Mine\n  model: huge"}})
		s.press("e")
		s.Contains(s.screen(), "Your text has a fault")
		s.press("right c")
		s.typeIn("A comment, so that something is saved.")
		s.wait(time.Second)
		s.Contains(s.screen(), `line 2: "huge" is not a model`)
		s.Equal(r.unsent.Edit, "S1: Mine\n  model: huge")
	})
}

func TestOnePieceGainsASlice(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: sliceGate(nil)})
		s.press("e a")
		s.typeIn("All of it")
		s.press("enter enter enter")
		s.Contains(s.screen(), "2 waves: S1 → S-final", "! S1 has no acceptance check")
	})
}

func TestClicksSelectInTheTableAndNeverMerge(t *testing.T) {
	alone(t, func(s *stage) {
		s.editSlices("")
		s.click("Page")
		s.click("d Depends on")
		s.click("[ ] S1")
		s.Contains(s.screen(), "S3 now depends on S1.")
		s.press("enter m")
		s.click("S2  Retry")
		s.Contains(s.screen(), "› S2  Retry", "4 waves")
	})
}

func TestTheTableFitsEveryScreenAndKeepsItsCursorInView(t *testing.T) {
	var plan sheet.Plan
	for n := 1; n <= 30; n++ {
		plan = append(plan, sheet.Slice{ID: fmt.Sprint("S", n), Name: strings.Repeat("長い名前 ", 9), Acceptance: fmt.Sprint(n)})
	}
	for _, size := range [][2]int{{40, 12}, {80, 24}, {200, 50}, {12, 5}} {
		onStage(t, fmt.Sprint(size), func(s *stage) {
			s.openGate(gates.Opened{Gate: sliceGate(plan)})
			s.resize(size[0], size[1])
			for _, keys := range []string{"e G k", "tab pgdown", "tab d G", "esc r", "esc enter G", "esc x F", "esc ?", "esc"} {
				s.press(keys)
				if size[0] >= 40 && !strings.Contains(s.footer(), " · ") {
					s.Errorf("after %q the footer is lost:\n%s", keys, s.screen())
				}
				for line := range strings.SplitSeq(s.screen(), "\n") {
					s.Equal(ansi.StringWidth(line) <= size[0], true)
				}
			}
			if size[0] >= 40 {
				s.Contains(s.screen(), "› S-final", "2 waves")
			}
		})
	}
}

func TestPromise1_AHeldEnterSendsNoSliceEdit(t *testing.T) {
	for name, reachLastLook := range map[string]func(s *stage){
		"doubled in the menu":    func(s *stage) { s.press("enter G enter enter") },
		"doubled after a search": func(s *stage) { s.press("F / S enter enter") },
		"repeated by the terminal": func(s *stage) {
			s.press("F …")
			s.send(tea.KeyPressMsg{Code: tea.KeyEnter, IsRepeat: true})
		},
	} {
		onStage(t, name, func(s *stage) {
			r := s.editSlices("M")
			reachLastLook(s)
			s.Equal(len(r.answers), 0)
			s.Contains(s.screen(), "Sending costs", "That enter came too soon")
			s.press("… enter")
			s.Equal(len(r.answers), 1)
		})
	}
}

func TestARefusedTextStaysInItsField(t *testing.T) {
	alone(t, func(s *stage) {
		const files = "app/new_file.py, ../x.py"
		r := s.editSlices("f")
		s.model.(*app).gate.hand.sheet.plan.Check = func(string) error { return sheet.Faults{{Text: "that is outside the project"}} }
		s.typeIn(files)
		s.press("esc …")
		s.Contains(s.screen(), "Not done", "Your text is kept")
		s.press("j f")
		s.Lacks(s.screen(), files)
		s.press("esc k f")
		s.Contains(s.screen(), files, "not in the plan yet")
		s.press("esc esc …")

		r = s.openGate(gates.Opened{Gate: sliceGate(threeSlices()), Unsent: r.unsent})
		s.press("e f")
		s.Contains(s.screen(), files)
		s.press("ctrl+u esc …")
		s.Equal(r.unsent, gates.Unsent{})
	})
}

func TestAnAdditionOrASplitIsOneStepEvenAcrossARestart(t *testing.T) {
	for keys, did := range map[string]string{"a": "S4 was added", "j s": "S4 was split off from S2"} {
		onStage(t, keys, func(s *stage) {
			r := s.editSlices(keys)
			s.typeIn("Docs")
			s.press("enter")
			s.typeIn(" My words.")
			s.wait(time.Second)

			s.openGate(gates.Opened{Gate: sliceGate(threeSlices()), Unsent: r.unsent})
			s.press("enter")
			s.typeIn(" My check.")
			s.press("esc u")
			s.Contains(s.screen(), "Undone: "+did)
			s.Lacks(s.screen(), "not yet sent")
			s.press("U G k")
			s.Contains(s.screen(), "My words.", "My check.")
		})
	}
}

func TestUndoInTheTableComesBackToAFaultyText(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: sliceGate(threeSlices()), Unsent: gates.Unsent{Edit: "S1: Mine\n  model: huge"}})
		s.press("u e U right")
		s.Contains(s.screen(), "S1: Mine", "is not a model")
	})
}

func TestAFaultOfTheSlicesNamesTheKeyThatWorks(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: sliceGate(threeSlices()), Unsent: gates.Unsent{Edit: "S1: wrong"}})
		s.Contains(s.footer(), "ctrl+o opens it; u undoes it")
	})
}

func TestASplitSaysWhatWasCopiedAndWhatWasRewired(t *testing.T) {
	alone(t, func(s *stage) {
		s.editSlices("s")
		s.typeIn("Index")
		s.press("enter")
		s.Contains(s.screen(), "Both parts start with these words", "ctrl+u", "v and f divide")
		s.press("enter enter enter")
		s.Contains(s.footer(), "enter or esc keep")
		s.press("enter")
		s.Contains(s.screen(), "S4 was split off from S1.", "v and f divide")
		s.press("F")
		s.Contains(s.screen(), "S2 now depends on S4, and no longer depends on S1.", "S1 and S4 both deliver R1.")
	})
}
