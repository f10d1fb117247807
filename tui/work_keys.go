package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"

	"gatehouse/gates"
)

// laneKeys are those that only the work screen has.
var laneKeys = struct {
	last, history key.Binding
}{
	last:    bind("d", "read what you last approved or sent back, such as the design", "d"),
	history: bind("H", "read the history of your answers", "H"),
}

func workKeys() []key.Binding {
	return []key.Binding{
		meaning(keys.up, "select the lane above; in a lane, scroll up"),
		meaning(keys.down, "select the lane below; in a lane, scroll down"),
		meaning(keys.enter, "open the selected lane, as a click does"),
		meaning(keys.left, "in a lane, the one before"),
		meaning(keys.right, "in a lane, the next one"),
		meaning(keys.bottom, "in a lane, follow its end again"),
		meaning(keys.focus, "between the lanes and the board, where there is one"),
		laneKeys.last,
		laneKeys.history,
		meaning(keys.back, "back"),
		keys.pause,
		keys.quit,
	}
}

func workHelp() gates.View {
	var b strings.Builder
	b.WriteString("Each model at work has a lane. Open one to watch its words and the files that it reads. " +
		"The work goes on while you read, and a question for you takes the screen when it comes.\n")
	writeKeys(&b, "Keys while models work", workKeys())
	writeKeys(&b, "Keys for reading", readingKeys())
	return gates.Markdown("help", "Help", b.String())
}
