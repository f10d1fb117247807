package tui

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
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

func TestATextFieldCostsCodeNoneOfItsTabs(t *testing.T) {
	const original = "```go\n\ta\t// one\n\t\tb := 60\n```"
	typed := strings.NewReplacer("\t", tabAsTyped, "60", "30").Replace(original)
	check := testkit.T{TB: t}
	check.Equal(withTabsOf(original, typed), strings.Replace(original, "60", "30", 1))
	check.Equal(withTabsOf("    spaces", "    more spaces"), "    more spaces")
}
