package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"gatehouse/internal/interview"
	"gatehouse/internal/testkit"
	"gatehouse/render"
)

func visitOf(screen tea.Model) *visit {
	return &visit{screen: screen, left: make(chan render.Theme, 1)}
}

func lineScreen() *questionScreen {
	return newQuestionScreen(render.Header{}, interview.Turn{Question: interview.Question{Title: "Its name"}}, nil)
}

func TestAQuitEndsOnlyTheScreenThatAskedForIt(t *testing.T) {
	is := testkit.T{TB: t}
	old := visitOf(lineScreen())
	present := visitOf(lineScreen())
	h := &host{visit: present}
	is.Equal(h.filter(old.own(tea.Quit)()), nil)

	batch, _ := h.filter(present.own(tea.Batch(tea.Quit, tea.Suspend))()).(tea.BatchMsg)
	is.Equal(h.filter(batch[0]()), tea.Msg(leaveMsg{}))
	is.Equal(h.filter(batch[1]()), tea.Suspend())
}

func TestWhatIsTypedBetweenTwoQuestionsGoesToTheSecond(t *testing.T) {
	is := testkit.T{TB: t}
	interrupted := false
	first := lineScreen()
	h := &host{visit: visitOf(first), interrupt: func() { interrupted = true }}
	h.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	for _, name := range []string{"a", "enter", "b", "c"} {
		h.Update(keyNamed(name))
	}
	is.Contains(h.View().Content, "Its name")
	second := lineScreen()
	h.Update(visitOf(second))
	h.Update(keyNamed("enter"))
	is.Equal(first.reply().Text, "a")
	is.Equal(second.reply().Text, "bc")

	is.Equal(interrupted, false)
	h.Update(keyNamed("ctrl+c"))
	is.Equal(interrupted, true)
}
