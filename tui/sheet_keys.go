package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
)

// A sheetAction is something that one key does to the plan, or to the selected slice.
type sheetAction struct {
	key key.Binding
	// field is the one that it changes, if it changes just one.
	field sheet.Field
	do    func(*sheetBench)
}

// sheetActions is the one list that the keys, the menu, the slice's box and the help all read.
func sheetActions() []sheetAction {
	typed := func(b key.Binding, f sheet.Field) sheetAction {
		return sheetAction{key: b, field: f, do: func(s *sheetBench) { s.ask(gates.Typing{Slice: s.selected, Field: string(f)}) }}
	}
	return []sheetAction{
		typed(bind("r", "rename", "r"), sheet.Name),
		typed(bind("w", "reword the description", "w", "e"), sheet.Description),
		typed(bind("c", "reword the acceptance check", "c"), sheet.Acceptance),
		{key: bind("d", "change its dependencies", "d"), field: sheet.DependsOn, do: (*sheetBench).pickDependencies},
		{key: bind("M", "give it to the other model", "M"), field: sheet.Model, do: (*sheetBench).switchModel},
		{key: bind("v", "change the requirements that it delivers", "v"), field: sheet.Delivers, do: (*sheetBench).pickRequirements},
		typed(bind("f", "change the files that it writes", "f"), sheet.Writes),
		{key: bind("m", "merge it into another slice", "m"), do: (*sheetBench).pickMerge},
		{key: bind("s", "split it in two", "s"), do: (*sheetBench).beginSplit},
		{key: bind("x", "drop it", "x", "delete"), do: (*sheetBench).drop},
		{key: bind("a", "add a slice", "a"), do: (*sheetBench).beginAdd},
		{key: bind("u", "undo", "u"), do: (*sheetBench).undo},
		{key: keys.redo, do: (*sheetBench).redo},
		{key: bind("X", "discard every edit; u brings them back", "X"), do: (*sheetBench).reset},
		{key: bind("F", "finish: see the changes and the cost, then send", "F", "ctrl+s"), do: (*sheetBench).finish},
	}
}

// sheetKeys returns all that the table of slices takes while it is edited.
func sheetKeys() []key.Binding {
	all := []key.Binding{
		bind("↑ ↓", "select a slice", "up", "down"),
		bind("enter", "list all that can be done to it", "enter"),
		bind("pgup pgdn", "scroll its fields", "pgup", "pgdown"),
		bind("tab", "on a small screen, between the table and its fields", "tab"),
	}
	for _, action := range sheetActions() {
		all = append(all, action.key)
	}
	return append(all,
		bind("ctrl+o", "open the whole plan as text in $EDITOR", "ctrl+o"),
		bind("esc", "back to the gate; your edits are kept", "esc"),
	)
}

const sheetRules = `
## What follows by itself

- No model is called until you finish and send. Your edits are saved as you make them.
- Whatever waited for a dropped slice waits for what that waited for.
- A merged slice has the words, requirements, files and dependencies of both.
- The second part of a split starts as a copy, and follows the first. v and f divide their requirements and files.
- The closing slice comes after all the others. With no others, the work is built in one piece.
- A change that would make a cycle is refused.
`

func sheetHelp() gates.View {
	var b strings.Builder
	writeKeys(&b, "Keys for editing the slices", sheetKeys())
	return gates.Markdown("help", "Help", b.String()+sheetRules)
}
