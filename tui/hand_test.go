package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

const editableText = "First passage.\n\nWait 60\n\n- one\n- two"

// editable is an approval whose third choice is to edit its design.
func editable() gates.Gate {
	g := approval()
	g.Views = []gates.View{gates.Markdown("design", "Design", editableText), gates.Markdown("checks", "Checks", "All is well.")}
	g.Choices = append(g.Choices[:2], gates.Choice{ID: "edit", Label: "Edit it", NeedsText: true, Edits: "design", Text: editableText})
	return g
}

func TestAPassageIsEditedInPlaceAndSentWithTheRest(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: editable()})
		s.press("down e")
		s.Contains(s.screen(), "Edit this passage", "First passage.", "Wait 60", "two")
		s.Equal(s.caret() != nil, true)
		s.press("backspace backspace 3 0 q enter")
		s.Contains(s.screen(), "Wait 30q", "Your edit, not yet sent")
		s.Equal(s.hasQuit(), false)

		s.press("down e ctrl+u enter … 3")
		s.Contains(s.screen(), "Send my edit")
		s.Equal(len(run.answers), 0)
		s.press("enter")
		s.Equal(run.said(), []string{"edit: First passage.\n\nWait 30q\n\n- two"})
	})
}

func TestPromise6_NothingElseIsAnsweredWhileAnEditIsOnScreen(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: editable()})
		s.press("e ! esc 1 enter")
		s.Contains(s.screen(), "Your edit is not sent yet")
		s.Equal(len(run.answers), 0)

		s.press("u")
		s.Lacks(s.screen(), "First passage.!")
		s.press("U")
		s.Contains(s.screen(), "First passage.!")
		s.press("u 1 enter")
		s.Equal(run.said(), []string{"keep"})
	})
}

func TestAFaultyEditIsKeptAndNotSent(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: editable()})
		s.press("down e w r o n g enter …")
		_, below, _ := strings.Cut(s.screen(), "Wait 60wrong")
		s.Contains(below, "Mend this before you send it", "a scripted fault")
		s.press("3 enter")
		s.Equal(len(run.answers), 0)
		s.Contains(run.unsent.Edit, "Wait 60wrong")
	})
}

func TestTheCursorGoesToAFaultThatIsNamedByNoLine(t *testing.T) {
	alone(t, func(s *stage) {
		text := strings.Repeat("Filler.\n\n", 30) + "## w-r-o-n-g\n\nKept.\n\n## wrong\n\n## Next"
		s.openGate(gates.Opened{Gate: editable(), Unsent: gates.Unsent{Edit: text}})
		s.Contains(s.screen(), "a scripted fault", "To write under this heading", "ctrl+o", "u undoes it")
		s.Lacks(s.screen(), "line 65")
		s.press("g 3 enter e")
		s.Equal(s.model.(*app).gate.unsent().Passage.Text, "## wrong")
		s.press("esc")
		s.Equal(s.model.(*app).gate.pane.tab().pinsAt(32)[0].Label, faultLabel)
	})
}

func TestThePassageEditorSaysThatEscKeepsAndHowToDiscard(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: editable()})
		s.press("e")
		s.Lacks(s.footer(), "discard")
		s.press("!")
		s.resize(40, 12)
		s.Equal(s.footer(), "enter or esc keep · esc then u discard")
		s.press("esc u")
		s.Lacks(s.screen(), "passage.!")
	})
}

func TestPromise2_AnEditAndAHalfTypedPassageComeBack(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: editable()})
		s.press("e ! enter down e ? …")
		unsent := run.unsent

		run = s.openGate(gates.Opened{Gate: editable(), Unsent: unsent})
		s.Contains(s.screen(), "Edit this passage", "First passage.!", "Wait 60?")
		s.press("enter 3 enter")
		s.Equal(run.said(), []string{"edit: First passage.!\n\nWait 60?\n\n- one\n- two"})
	})
}

func TestEditingFromAnotherViewLeadsToTheDesign(t *testing.T) {
	alone(t, func(s *stage) {
		s.openGate(gates.Opened{Gate: editable()})
		s.press("right e")
		s.Contains(s.screen(), "First passage.", "Press e on a passage")
	})
}

// editableWith is editable with another design.
func editableWith(text string) gates.Gate {
	g := editable()
	g.Views[0].Text = text
	g.Choices[2].Text = text
	return g
}

func TestAnEditInPlaceChangesOnlyWhatWasTouched(t *testing.T) {
	for name, c := range map[string]struct{ text, keys, want string }{
		"the last item goes":     {text: "- one\n- two\n\nMore.", keys: "down e ctrl+u", want: "- one\n\nMore."},
		"an entity is looked at": {text: "Split on `&#10;`.", keys: "e"},
		"an entity":              {text: "Split on `&#10;`.", keys: "e !", want: "Split on `&#10;`.!"},
		"odd characters":         {text: "a\uFFFDb\tc", keys: "e ! ctrl+a ?", want: "?a\uFFFDb\tc!"},
		"one of them goes":       {text: "a\uFFFDb\uFFFD", keys: "e backspace", want: "a\uFFFDb"},
		"code under a tab":       {text: "x\n\n\tcode 60", keys: "down e !", want: "x\n\n\tcode 60!"},
		"tabs beside spaces":     {text: "```\n\ta\n    a\t1\n```", keys: "e up right right right right right right right 2", want: "```\n\ta\n    a\t12\n```"},
		"a space before a tab":   {text: "a \tb", keys: "e ctrl+a right right backspace", want: "a\tb"},
		"a part of a tab":        {text: "a\tb", keys: "e left backspace", want: "a   b"},
	} {
		onStage(t, name, func(s *stage) {
			run := s.openGate(gates.Opened{Gate: editableWith(c.text)})
			s.screen()
			for name := range strings.FieldsSeq(c.keys) {
				if name == "ctrl+a" {
					s.send(tea.KeyPressMsg{Code: 'a', Mod: tea.ModCtrl})
				} else {
					s.press(name)
				}
			}
			s.press("esc …")
			s.Equal(run.unsent.Edit, c.want)
		})
	}
}

func TestAPassageThatWasHalfAddedInLinesIsAddedInTheApp(t *testing.T) {
	end := len("First passage.")
	for typed, want := range map[string]string{
		"New.": "First passage.\n\nNew.\n\nWait 60\n\n- one\n- two",
		"":     "",
	} {
		onStage(t, typed, func(s *stage) {
			half := gates.Unsent{Passage: &gates.Passage{Start: end, End: end, Text: typed}}
			run := s.openGate(gates.Opened{Gate: editable(), Unsent: half})
			s.press("enter …")
			s.Equal(run.unsent.Edit, want)
			s.Equal(run.unsent.Passage == nil, true)
		})
	}
}

func TestAnEditThatLeavesOnlyOuterSpaceMovesNoPassage(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: editableWith("a\n\nWait 60")})
		s.press("e left space right x enter e backspace enter down e ! enter …")
		s.Equal(run.unsent.Edit, "a\n\nWait 60!")
	})
}

func TestAnEditThatWasSetAsideIsMentioned(t *testing.T) {
	alone(t, func(s *stage) {
		notice := "Your unsent edit was of an earlier version, so it is not applied. It is kept in " +
			"/home/someone/work/a-project/.gatehouse/sessions/0123abcd/edit-0123456789ab.md"
		s.openGate(gates.Opened{Gate: editable(), Unsent: gates.Unsent{SetAside: notice}})
		s.Contains(s.screen(), "so it is not applied", "/edit-0123456789ab")
	})
}

func TestPromise2_UndoAndRedoGoStepByStepAfterARestart(t *testing.T) {
	alone(t, func(s *stage) {
		run := s.openGate(gates.Opened{Gate: editable()})
		s.press("e ! enter down e ? enter …")

		run = s.openGate(gates.Opened{Gate: editable(), Unsent: run.unsent})
		s.press("u …")
		s.Equal(run.unsent.Edit, strings.Replace(editableText, "passage.", "passage.!", 1))
		s.press("u …")
		s.Equal(run.unsent.Edit, "")

		s.openGate(gates.Opened{Gate: editable(), Unsent: run.unsent})
		s.press("U U")
		s.Contains(s.screen(), "First passage.!", "Wait 60?")
	})
}
