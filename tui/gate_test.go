package tui

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

var (
	approval = gates.Gate{
		Title: "Approve this design?", Why: "Because.", Approval: true, Facts: []gates.Fact{{Label: "Coverage", Value: "15 of 15"}},
		Choices: []gates.Choice{{ID: "approve", Label: "Approve"}, {ID: "change", Label: "変更を依頼する 🚀", NeedsText: true}},
		Views:   []gates.View{gates.Markdown("design", "Design", "Text")},
	}
	screen80 = canvas{width: 80, height: 22}
	enter    = tea.KeyPressMsg{Code: tea.KeyEnter}
	one      = tea.KeyPressMsg{Code: '1', Text: "1"}
)

// These run on synctest's fake clock.
func TestAGateIgnoresKeysUntilTheKeyboardIsQuiet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := newGateScreen(gates.Opened{Gate: approval}, unasked)
		approve := func() *gates.Answer {
			g.update(quietMsg{g}, screen80)
			g.update(one, screen80)
			answer, _ := g.update(enter, screen80)
			return answer
		}
		for range 20 {
			if time.Sleep(quietTime - time.Millisecond); approve() != nil {
				t.Fatal("keys that never paused answered the gate")
			}
		}
		if time.Sleep(quietTime); approve().Choice() != "approve" {
			t.Fatal("a deliberate answer was not taken")
		}
	})
}

func TestAHeldEnterDoesNotSendRestoredText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := newGateScreen(gates.Opened{Gate: approval, Unsent: gates.Unsent{Choice: "change", Text: "half"}}, unasked)
		g.update(enter, screen80)
		time.Sleep(660 * time.Millisecond) // before the key starts to repeat
		g.update(quietMsg{g}, screen80)
		for range 50 {
			if answer, _ := g.update(enter, screen80); answer != nil {
				t.Fatal("a held key sent the text")
			}
			time.Sleep(30 * time.Millisecond)
		}
		time.Sleep(time.Second)
		if answer, _ := g.update(enter, screen80); answer == nil || answer.Text != "half" {
			t.Fatalf("got %+v", answer)
		}
	})
}

func TestAGateFillsAnyScreenExactly(t *testing.T) {
	g, _ := newGateScreen(gates.Opened{Gate: approval}, expected)
	for _, press := range []tea.KeyPressMsg{{Code: 'j', Text: "j"}, {Code: '2', Text: "2"}, enter} {
		g.update(press, screen80)
		for _, width := range []int{0, 1, 40, 80, 99, 100, 200} {
			for _, height := range []int{0, 1, 11, 17, 22, 48} {
				c := canvas{width: width, height: height}
				g.update(nil, c)
				lines := g.view(c)
				if width < 40 || height < 11 {
					continue // it is enough that nothing breaks
				}
				for _, line := range lines[:len(lines)-1] {
					if len(lines) != height || ansi.StringWidth(line) != width {
						t.Fatalf("at %dx%d:\n%s", width, height, strings.Join(lines, "\n"))
					}
				}
			}
		}
	}
}

func TestTheManualListsEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range append(readingKeys(), answeringKeys()...) {
		if row := "| `" + strings.ReplaceAll(k.Help().Key, " ", "` `") + "` | " + k.Help().Desc + " |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/keys.md lacks the row %s", row)
		}
	}
}

func TestAChoiceThatWouldDropTypedTextAsksTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := newGateScreen(gates.Opened{Gate: approval}, expected)
		for _, press := range []tea.KeyPressMsg{{Code: '2', Text: "2"}, enter, {Code: 'x', Text: "x"}, {Code: tea.KeyEscape}, one, enter, enter} {
			if answer, _ := g.update(press, screen80); answer != nil {
				t.Fatalf("%v answered the gate", press)
			}
		}
		time.Sleep(time.Second)
		if answer, _ := g.update(enter, screen80); answer == nil || answer.Choice() != "approve" {
			t.Fatalf("got %+v", answer)
		}
	})
}
