package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"gatehouse/gates"
	"gatehouse/render"
	"gatehouse/safetext"
)

// A dialog is the talk about one gate.
type dialog struct {
	*Prompter
	session Session
	live    Live
	gates.Opened
	kept gates.Unsent
	// work is nil until the operator begins to edit.
	work workingCopy
}

// How a dialog, or one command in it, ends.
type ending int

const (
	again ending = iota
	answered
	rewound
	quit
)

const commands = "Commands: v N shows a view, c comments, x N deletes a comment, a asks a model, r rewinds, ? repeats the question, q saves and quits."

func (p *Prompter) list(g gates.Gate) {
	for i, c := range g.Choices {
		label := strings.TrimRight(c.Label, ".")
		if c.Selected {
			label += " (suggested)"
		}
		p.say("  %d. %s. %s", i+1, label, consequence(c))
	}
}

func (d *dialog) question() {
	g := d.Gate
	d.say("\n%s\n%s", g.Title, g.Why)
	for _, f := range g.Facts {
		d.say("%s%s: %s", warningIf(f.Warning), f.Label, f.Value)
	}
	var titles []string
	for i, v := range g.Views {
		titles = append(titles, fmt.Sprintf("%d %s", i+1, v.Title))
	}
	d.say("Views: %s", cmp.Or(strings.Join(titles, ", "), "none"))
	for i, c := range d.kept.Comments {
		d.say("Your comment %d: %s", i+1, c)
	}
	for _, a := range d.Asides {
		d.say("You asked: %s\n%s replied: %s", a.Question.Text, a.Model, a.Reply)
	}
	if choice, editable := g.Editing(); editable && d.hasUnsentEdit() {
		d.say("Warning: you have an edit that is not sent, and the views are without it. Choose %s to go on with it.", choice.ID)
	}
	if d.kept.SetAside != "" {
		d.say("Warning: %s", d.kept.SetAside)
	}
	d.list(g)
	d.say(commands)
}

// show sets each line off, so that a view cannot pass for the question.
func (d *dialog) show(v gates.View) {
	text := render.Readable(v)
	for _, pin := range v.Pins {
		text += "\n\n" + pinText(pin)
	}
	d.say("\nView: %s\n%s\nEnd of view.", v.Title, indented(text))
}

func pinText(pin gates.Pin) string {
	about := pin.Label
	if pin.Quote != "" {
		about += ", on “" + safetext.Line(pin.Quote) + "”"
	}
	return about + ": " + render.Readable(gates.Markdown("", "", pin.Text))
}

// opening returns the view that a gate opens on: what has changed since the last round, if anything has.
func opening(views []gates.View) gates.View {
	changes := slices.IndexFunc(views, func(v gates.View) bool { return v.ID == "changes" && v.Text != "" })
	return views[max(changes, 0)]
}

func (d *dialog) hasUnsentEdit() bool { return d.kept.Edit != "" || d.kept.Passage != nil }

func indented(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }

// hold puts the question, and obeys commands until one ends the dialog.
func (d *dialog) hold(usage gates.Usage) ending {
	if d.Untaken {
		d.say("Warning: your last answer was not taken, because the files changed first.")
	}
	if len(d.Gate.Views) > 0 {
		d.show(opening(d.Gate.Views))
	}
	spent := strings.Join(usage.Parts(), ", ")
	if usage.Scripted {
		spent += ", on scripted replies"
	}
	d.say("Spent so far: %s", spent)
	d.question()

	for {
		line, ok := d.read(choicePrompt(d.Gate))
		if !ok {
			return quit
		}
		if end := d.obey(strings.TrimSpace(line)); end != again {
			return end
		}
	}
}

// choicePrompt offers only what the gate takes.
func choicePrompt(g gates.Gate) string {
	if !g.Multiple {
		return "Your choice> "
	}
	prompt := "Your choices"
	if limit := g.Limit(); limit != "" {
		prompt += " (" + limit + ")"
	}
	prompt += ", with spaces between"
	if g.Allows(0) {
		prompt += ", or none"
	}
	return prompt + "> "
}

func (d *dialog) obey(line string) ending {
	command, argument := firstWord(line)
	switch halfWidth(command) {
	case "q":
		return quit
	case "?":
		d.question()
	case "v":
		d.showView(argument)
	case "x":
		d.deleteComment(argument)
	case "c":
		return d.comment(argument)
	case "a":
		return d.askModel(argument)
	case "r":
		return d.rewind()
	default:
		return d.answer(line)
	}
	return again
}

// halfWidth gives the usual form of the letters, digits and spaces that an input method types.
func halfWidth(text string) string { return width.Fold.String(text) }

// firstWord splits a line at its first space, of any width.
func firstWord(line string) (word, rest string) {
	line = strings.TrimSpace(line)
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		return line, ""
	}
	return line[:end], strings.TrimSpace(line[end:])
}

// position reads a number from 1 to count, and returns it as an index.
func position(text string, count int) (index int, ok bool) {
	n, err := strconv.Atoi(halfWidth(text))
	return n - 1, err == nil && n >= 1 && n <= count
}

func (d *dialog) showView(number string) {
	i, ok := position(number, len(d.Gate.Views))
	if !ok {
		d.say("Give the number of a view, from 1 to %d.", len(d.Gate.Views))
		return
	}
	d.show(d.Gate.Views[i])
}

func (d *dialog) save() {
	if err := d.live.KeepUnsent(d.Gate.ID, d.kept); err != nil {
		d.say("Warning: your text is not saved yet: %v", err)
	}
}

// text adds lines to what is there, and saves after each. It is false at the end of input.
func (d *dialog) text(prompt string, into *string) bool {
	d.say("%s End with a line that has only a full stop.", prompt)
	if *into != "" {
		d.say("You go on from this text; a line that says only %s drops it:\n%s", clearLine, *into)
	}
	for {
		line, ok := d.read("")
		if !ok {
			return false
		}
		switch line {
		case ".":
			return true
		case clearLine:
			*into = ""
		default:
			*into = strings.TrimPrefix(*into+"\n"+line, "\n")
		}
		d.save()
	}
}

func (d *dialog) rewind() ending {
	closed := d.session.Answered()
	if len(closed) == 0 {
		d.say("There is no earlier gate to go back to.")
		return again
	}
	to := d.Pick(gates.Rewinding(closed))
	if to == "" {
		return again
	}
	d.live.Stop()
	notes, err := d.session.Rewind(to)
	if err != nil {
		notes = append(notes, err.Error())
	}
	d.say("%s", strings.Join(notes, "\n"))
	return rewound
}

// choose takes numbers or ids. An empty line chooses nothing.
func choose(g gates.Gate, line string) ([]string, error) {
	if g.Multiple && line == "none" {
		return nil, nil
	}
	words := strings.FieldsFunc(halfWidth(line), func(r rune) bool { return r == ' ' || r == ',' })
	tooMany := len(words) > 1 && !g.Multiple
	if len(words) == 0 || tooMany {
		words = []string{line} // it can only be an id, as a whole
	}
	var ids []string
	for _, word := range words {
		c, ok := choiceFor(g, word)
		if !ok {
			return nil, fmt.Errorf("give a number from 1 to %d, or ? for the question again", len(g.Choices))
		}
		ids = append(ids, c.ID)
	}
	return ids, nil
}

// choiceFor takes a word for an id before it takes it for a number.
func choiceFor(g gates.Gate, word string) (gates.Choice, bool) {
	if i := slices.IndexFunc(g.Choices, func(c gates.Choice) bool { return c.ID == word }); i >= 0 {
		return g.Choices[i], true
	}
	if i, ok := position(word, len(g.Choices)); ok {
		return g.Choices[i], true
	}
	return gates.Choice{}, false
}

func (d *dialog) answer(line string) ending {
	ids, err := choose(d.Gate, line)
	if err != nil {
		return d.refuse(err)
	}
	switch choice, editable := d.Gate.Editing(); {
	case editable && slices.Contains(ids, choice.ID):
		return d.edit(choice)
	case editable && d.hasUnsentEdit():
		return d.refuse(fmt.Errorf("your edit is not sent yet. Choose %s, and then send or discard it", choice.ID))
	}
	a := gates.Answer{Gate: d.Gate.ID, Choices: ids, Comments: d.kept.Comments, Via: d.via()}
	wantsText := func(c gates.Choice) bool { return c.ID == a.Choice() && c.TakesText() }
	if i := slices.IndexFunc(d.Gate.Choices, wantsText); i >= 0 {
		c := d.Gate.Choices[i]
		d.kept.Choice = c.ID
		d.kept.Text = cmp.Or(d.kept.Text, c.Text)
		if !d.text(cmp.Or(c.Prompt, c.Label), &d.kept.Text) {
			return quit
		}
		a.Text = strings.TrimSpace(d.kept.Text)
	}
	if err := d.live.Answer(a); err != nil {
		return d.refuse(err)
	}
	return answered
}

// refuse leaves out the advice that is for the command line.
func (d *dialog) refuse(err error) ending {
	d.say("Not answered: %s.", strings.TrimSuffix(err.Error(), ": add --text"))
	return again
}

func (p *Prompter) via() string {
	if p.typed {
		return gates.ViaPlain
	}
	return gates.ViaHeadless
}
