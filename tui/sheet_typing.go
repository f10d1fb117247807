package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
)

// The names that are typed for slices which do not exist yet. Each stands in for a field.
const (
	addedName      = "added"
	secondPartName = "second part"
)

const (
	copiedNote   = "Both parts start with these words. Typing adds to their end; ctrl+u clears."
	dividingNote = " Both have all its requirements and files; afterwards v and f divide them."
)

// A sheetTyping is a field that is being typed.
type sheetTyping struct {
	slice, field string
	editor       editor
	// then are the fields that Enter goes on to.
	then []gates.Typing
	// completes is true if the field is undone with the addition or split that asked for it.
	completes bool
}

func (t *sheetTyping) state() gates.Typing {
	return gates.Typing{Slice: t.slice, Field: t.field, Text: t.editor.text, Completes: t.completes}
}

func (t *sheetTyping) title() string {
	switch t.field {
	case addedName:
		return "Name of the new slice"
	case secondPartName:
		return "Split " + t.slice + ": name of its second part"
	case string(sheet.Acceptance):
		return "Acceptance check of " + t.slice
	case string(sheet.Writes):
		return "Files that " + t.slice + " writes, with commas between"
	}
	return sheet.Field(t.field).Title() + " of " + t.slice
}

var placeholders = map[string]string{
	string(sheet.Description): "What works once it is done.",
	string(sheet.Acceptance):  "A check that fails before this slice, and passes after it.",
}

func (b *sheetBench) resumeTyping(t gates.Typing) {
	b.typing = &sheetTyping{slice: t.Slice, field: t.Field, completes: t.Completes, editor: editor{placeholder: placeholders[t.Field]}}
	b.typing.editor.set(t.Text)
	if b.plan.Plan().Index(t.Slice) >= 0 {
		b.selected = t.Slice
	}
}

// openField starts from the text that was refused there, if there is one.
func (b *sheetBench) openField(t gates.Typing) {
	at := slices.IndexFunc(b.setAside, func(left gates.Typing) bool { return left.Slice == t.Slice && left.Field == t.Field })
	if at >= 0 {
		t.Text = b.setAside[at].Text
		b.setAside = slices.Delete(b.setAside, at, at+1)
		b.said = "This text is not in the plan yet. ctrl+u, then esc, drops it."
		b.refused = true
	}
	b.resumeTyping(t)
}

// ask opens each of some fields in turn, with what it holds now.
func (b *sheetBench) ask(fields ...gates.Typing) {
	if len(fields) == 0 {
		return
	}
	first := fields[0]
	field := sheet.Field(first.Field)
	if !b.allowed(b.plan.Plan().Refuse(first.Slice, field)) {
		return
	}
	if slice := b.plan.Plan().Get(first.Slice); field != sheet.Writes || len(slice.Writes) > 0 {
		first.Text = slice.Value(field)
	}
	b.openField(first)
	b.typing.then = fields[1:]
}

func (b *sheetBench) beginAdd() { b.openField(gates.Typing{Field: addedName}) }

func (b *sheetBench) beginSplit() {
	if b.allowed(b.plan.Plan().RefuseRecut(b.selected)) {
		b.openField(gates.Typing{Slice: b.selected, Field: secondPartName})
	}
}

// pressInField keeps the text at Esc as at Enter, since it can be undone. Only Enter goes on to another field.
func (b *sheetBench) pressInField(msg tea.KeyPressMsg) tea.Cmd {
	t := b.typing
	switch {
	case key.Matches(msg, keys.editor):
		return t.editor.external(b.env)
	case key.Matches(msg, keys.back):
		b.leaveField(t)
	case key.Matches(msg, keys.enter):
		if b.report(func() error { return b.take(t) }) {
			b.typing = nil
			b.remindOfSplit(t)
			b.ask(t.then...)
		}
	default:
		t.editor.update(msg)
	}
	return nil
}

func (b *sheetBench) leaveField(t *sheetTyping) {
	b.typing = nil
	if t.editor.blank() || b.report(func() error { return b.take(t) }) {
		b.remindOfSplit(t)
		return
	}
	b.setAside = append(b.setAside, t.state())
	b.said += " Your text is kept in its field."
}

// remindOfSplit follows each field of a split, since a key clears what was said.
func (b *sheetBench) remindOfSplit(left *sheetTyping) {
	named := left.field == secondPartName && !left.editor.blank()
	if named || b.isOfSplit(left) {
		b.said = b.plan.Latest() + "." + dividingNote
		b.refused = false
	}
}

// isOfSplit is true of a field that a split asks for. An addition asks only of a slice that is no part of one.
func (b *sheetBench) isOfSplit(t *sheetTyping) bool {
	isPart := func(s sheet.Slice) bool { return s.SplitFrom != "" && (s.ID == t.slice || s.SplitFrom == t.slice) }
	return t.completes && slices.ContainsFunc(b.plan.Plan(), isPart)
}

// isCopied reports whether a field opened with the words of the slice that was split.
func (b *sheetBench) isCopied(t *sheetTyping) bool {
	return b.isOfSplit(t) && b.plan.Plan().Get(t.slice).Value(sheet.Field(t.field)) != ""
}

// take puts what was typed into the plan. A new slice's words are asked for next.
func (b *sheetBench) take(t *sheetTyping) error {
	var id string
	var err error
	switch t.field {
	case addedName:
		id, err = b.plan.Add(t.editor.text)
		t.then = wordsOf(id)
	case secondPartName:
		id, err = b.plan.Split(t.slice, t.editor.text)
		t.then = append(wordsOf(id), wordsOf(t.slice)...)
	default:
		if t.completes {
			return b.plan.Complete(t.slice, sheet.Field(t.field), t.editor.text)
		}
		return b.plan.Set(t.slice, sheet.Field(t.field), t.editor.text)
	}
	if err == nil {
		b.selected = id
	}
	return err
}

func wordsOf(id string) []gates.Typing {
	return []gates.Typing{
		{Slice: id, Field: string(sheet.Description), Completes: true},
		{Slice: id, Field: string(sheet.Acceptance), Completes: true},
	}
}
