package plain

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/gates"
	"gatehouse/internal/texteditor"
	"gatehouse/render"
)

// A documentCopy is markdown that is edited by typed commands.
type documentCopy struct {
	*dialog
	original string
	versions *texteditor.Copy
}

func (c *documentCopy) commands() string {
	return `Commands for the document, whose passages are numbered:
  show, or show N, gives every passage or one
  find WORDS gives those that have the words
  replace WORDS asks what to put in their place
  passage N takes a new text for that passage; an empty one deletes it
  add N takes a new passage, to follow that one`
}

// begin goes on with a passage that was half typed.
func (c *documentCopy) begin() bool {
	if c.kept.Edit != "" {
		c.sayChanges()
		c.sayAnyFault()
	}
	return c.kept.Passage == nil || c.finishPassage()
}

func (c *documentCopy) text() string { return c.versions.Text() }

// passages returns each with its place in the text.
func (c *documentCopy) passages() []gates.Passage {
	text := c.text()
	var all []gates.Passage
	for _, block := range render.Blocks(gates.Markdown("", "", text), 0) {
		all = append(all, gates.Passage{Start: block.Start, End: block.End, Text: text[block.Start:block.End]})
	}
	return all
}

func (c *documentCopy) obey(command, rest string) (ending, bool) {
	goesOn := true
	switch command {
	case "show":
		c.showPassages(rest)
	case "find":
		c.find(rest)
	case "replace":
		goesOn = c.replace(rest)
	case "passage", "add":
		goesOn = c.retype(rest, command == "add")
	default:
		return again, false
	}
	if !goesOn {
		return quit, true
	}
	return again, true
}

func (c *documentCopy) sayPassage(index int, p gates.Passage) {
	c.say("Passage %d:\n%s", index+1, indented(p.Text))
}

// numbered says what to give, unless it is given the number of a passage.
func (c *documentCopy) numbered(number string) (index int, ok bool) {
	count := len(c.passages())
	index, ok = position(number, count)
	if !ok {
		c.say("Give the number of a passage, from 1 to %d. find WORDS tells you which.", count)
	}
	return index, ok
}

func (c *documentCopy) showPassages(number string) {
	if number == "" {
		c.find("")
	} else if i, ok := c.numbered(number); ok {
		c.sayPassage(i, c.passages()[i])
	}
}

func (c *documentCopy) find(words string) {
	found := false
	for i, p := range c.passages() {
		if strings.Contains(strings.ToLower(p.Text), strings.ToLower(words)) {
			c.sayPassage(i, p)
			found = true
		}
	}
	if !found {
		c.say("No passage has those words.")
	}
}

// replace changes words in one place, or in all. It is false at the end of input.
func (c *documentCopy) replace(words string) bool {
	places := c.placesOf(words)
	if len(places) == 0 {
		c.say("Give words just as the document has them, with the same capitals and marks. find WORDS shows them.")
		return true
	}
	if len(places) > 1 {
		for i, place := range places {
			c.say("  %d. %s", i+1, c.around(place))
		}
		reply, ok := c.read(fmt.Sprintf("Those words are in %d places. Which number, or all> ", len(places)))
		i, isNumber := position(strings.TrimSpace(reply), len(places))
		switch {
		case isNumber:
			places = places[i : i+1]
		case strings.TrimSpace(reply) != "all":
			c.say("Nothing was replaced.")
			return ok
		}
	}
	with, ok := c.read("With what? To delete them, leave it empty> ")
	if !ok {
		return false
	}
	text := c.text()
	for i := len(places) - 1; i >= 0; i-- {
		text = text[:places[i].Start] + strings.TrimSpace(with) + text[places[i].End:]
	}
	c.set(text)
	return true
}

func (c *documentCopy) placesOf(words string) []gates.Passage {
	var places []gates.Passage
	for from := 0; words != ""; {
		at := strings.Index(c.text()[from:], words)
		if at < 0 {
			break
		}
		places = append(places, gates.Passage{Start: from + at, End: from + at + len(words)})
		from += at + len(words)
	}
	return places
}

// around returns a place with a little of its line on each side.
func (c *documentCopy) around(place gates.Passage) string {
	const reach = 40
	text := c.text()
	before := []rune(text[strings.LastIndex(text[:place.Start], "\n")+1 : place.Start])
	rest, _, _ := strings.Cut(text[place.End:], "\n")
	after := []rune(rest)
	return "…" + string(before[max(len(before)-reach, 0):]) + text[place.Start:place.End] + string(after[:min(len(after), reach)]) + "…"
}

// retype takes lines in place of a passage, or after it. It is false at the end of input.
func (c *documentCopy) retype(number string, adds bool) bool {
	i, ok := c.numbered(number)
	if !ok {
		return true
	}
	p := c.passages()[i]
	c.sayPassage(i, p)
	p.Text = ""
	if adds {
		p.Start = p.End
	}
	c.kept.Passage = &p
	return c.finishPassage()
}

// finishPassage reads the text of kept.Passage, and puts it in.
func (c *documentCopy) finishPassage() bool {
	p := c.kept.Passage
	if !c.dialog.text("Type the new passage, in markdown.", &p.Text) {
		return false
	}
	c.kept.Passage = nil
	c.set(p.Apply(c.text()))
	return true
}

func (c *documentCopy) set(text string) {
	was := c.text()
	if texteditor.Same(text, was) || strings.TrimSpace(text) == "" {
		c.save()
		c.say("That changes nothing.")
		return
	}
	c.versions.Set(text)
	c.keep("Changed:", was)
}

// keep saves a new version, and says how it differs from the one before.
func (c *documentCopy) keep(heading, was string) {
	c.kept = c.versions.Keep(c.kept)
	c.save()
	c.sayDifference(heading, was, c.text())
	c.sayAnyFault()
}

func (c *documentCopy) undo() {
	was := c.text()
	if !c.versions.Undo() {
		c.say("There is nothing to undo.")
		return
	}
	c.keep("Undone:", was)
}

func (c *documentCopy) redo() {
	was := c.text()
	if !c.versions.Redo() {
		c.say("Nothing has been undone.")
		return
	}
	c.keep("Brought back:", was)
}

func (c *documentCopy) sayAnyFault() {
	if c.kept.Edit == "" {
		return
	}
	if err := c.check(c.kept.Edit); err != nil {
		c.sayFault(err)
	}
}

// sayFault gives the passage of each fault, since nothing here shows the numbers of lines.
func (c *documentCopy) sayFault(err error) {
	faults, hasLines := errors.AsType[gates.LineFaults](err)
	if !hasLines {
		c.warnOfFault(err.Error())
		return
	}
	blocks := render.Blocks(gates.Markdown("", "", c.text()), 0)
	var lines []string
	for _, fault := range faults {
		lines = append(lines, fmt.Sprintf("Passage %d: %s", render.BlockAtLine(c.text(), blocks, fault.Line)+1, fault.Message))
	}
	c.warnOfFault(strings.Join(lines, "\n"))
	c.say("passage N retypes one, add N writes under it, and undo takes back your last change.")
}

func (c *documentCopy) sayChanges() { c.sayDifference("Your changes:", c.original, c.text()) }

// sayDifference gives each run of changed lines as it was and is, in words that a screen reader speaks.
func (c *documentCopy) sayDifference(heading, was, now string) {
	was = strings.TrimSpace(was) + "\n"
	var lines []string
	for _, edit := range udiff.Lines(was, strings.TrimSpace(now)+"\n") {
		if old := strings.TrimSpace(was[edit.Start:edit.End]); old != "" {
			lines = append(lines, "Was: "+old)
		}
		if fresh := strings.TrimSpace(edit.New); fresh != "" {
			lines = append(lines, "Now: "+fresh)
		}
	}
	c.say("%s\n%s", heading, indented(cmp.Or(strings.Join(lines, "\n"), "Nothing in the words.")))
}
