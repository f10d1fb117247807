package plain

import (
	"cmp"
	"os"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
	"gatehouse/internal/texteditor"
	"gatehouse/safetext"
)

// An editChecker is a run that can say what is wrong with an edit before it is sent.
type editChecker interface{ CheckEdit(text string) error }

// A workingCopy is the text of a gate's Editing choice, as the operator has changed it so far.
// Each kind has commands of its own, and says what came of every change.
type workingCopy interface {
	// begin says where the edit stands. It is false at the end of input.
	begin() bool
	commands() string
	// obey carries out a command of its own. known is false if there is no such command.
	obey(command, rest string) (end ending, known bool)
	text() string
	// set takes a whole text, and keeps it even if it has faults.
	set(text string)
	undo()
	redo()
	sayChanges()
	// sayFault says why the text cannot be sent, and which commands mend it.
	sayFault(err error)
}

// An editing is the talk about an edit, from its choice until it is sent or left.
type editing struct {
	*dialog
	choice gates.Choice
	work   workingCopy
}

const editCommands = "Also: changes, undo, redo, discard, editor (opens it in $EDITOR), send, back (keeps your edits), ? and q."

// edit obeys commands until the edit is sent or left. No model is called before that.
func (d *dialog) edit(choice gates.Choice) ending {
	if d.work == nil {
		d.work = d.newWorkingCopy(choice)
	}
	e := editing{dialog: d, choice: choice, work: d.work}
	e.help()
	if !e.work.begin() {
		return quit
	}
	for {
		line, ok := d.read("Edit> ")
		if !ok {
			return quit
		}
		command, rest := firstWord(line)
		if command == "U" { // the app's key, which in lower case would undo
			command = "redo"
		}
		command = strings.ToLower(halfWidth(command))
		if command == "back" {
			d.question()
			return again
		}
		if end := e.obey(command, rest); end != again {
			return end
		}
	}
}

func (d *dialog) newWorkingCopy(choice gates.Choice) workingCopy {
	for _, v := range d.Gate.Views {
		if v.ID != choice.Edits || v.Sheet == nil {
			continue
		}
		if plan, err := sheet.Open(choice.Text, *v.Sheet); err == nil {
			return newSliceCopy(d, plan)
		}
	}
	return &documentCopy{dialog: d, original: choice.Text, versions: texteditor.Resume(choice.Text, d.kept)}
}

// check returns the workflow's word on a text.
func (d *dialog) check(text string) error {
	if checker, ok := d.live.(editChecker); ok {
		return checker.CheckEdit(text)
	}
	return nil
}

func (e editing) help() { e.say("%s\n%s", e.work.commands(), editCommands) }

func (e editing) obey(command, rest string) ending {
	switch command {
	case "q":
		return quit
	case "?", "help":
		e.help()
	case "changes":
		e.work.sayChanges()
	case "undo", "u":
		e.work.undo()
	case "redo":
		e.work.redo()
	case "discard":
		e.work.set(e.choice.Text)
	case "editor":
		e.openEditor()
	case "send":
		return e.send()
	default:
		end, known := e.work.obey(command, rest)
		if !known {
			e.say("That is no command here. ? lists them.")
		}
		return end
	}
	return again
}

// send gives the changes and the cost first, and asks.
func (e editing) send() ending {
	if e.kept.Edit == "" {
		e.say("You have changed nothing yet. back returns to the question.")
		return again
	}
	if err := e.check(e.kept.Edit); err != nil {
		e.work.sayFault(err)
		return again
	}
	e.work.sayChanges()
	e.say("%s", consequence(e.choice))
	reply, ok := e.read("Send it? yes or no> ")
	if !ok {
		return quit
	}
	if word := strings.ToLower(strings.TrimSpace(reply)); word != "yes" && word != "y" {
		e.say("Not sent. Your edits are kept.")
		return again
	}
	a := gates.Answer{Gate: e.Gate.ID, Choices: []string{e.choice.ID}, Text: e.kept.Edit, Comments: e.kept.Comments, Via: e.via()}
	if err := e.live.Answer(a); err != nil {
		return e.refuse(err)
	}
	return answered
}

func (d *dialog) warnOfFault(fault string) {
	d.say("Warning: your edit is kept, but cannot be sent as it is:\n%s", indented(fault))
}

func (e editing) openEditor() {
	text, err := e.throughEditor(e.work.text())
	switch {
	case err != nil:
		e.say("The editor failed (%v), so the text is as it was. $EDITOR names another.", err)
	case strings.TrimSpace(text) == "":
		e.say("The file came back empty, so nothing was changed.")
	default:
		e.work.set(safetext.Visible(text))
	}
}

// throughEditor lends the terminal to the operator's editor. One that returns with nothing
// changed may have left a window open, so the file stays until the operator says.
func (e editing) throughEditor(text string) (string, error) {
	path, err := texteditor.WriteDraft(text)
	if err != nil {
		return "", err
	}
	cmd := texteditor.Command(path)
	cmd.Env = append(os.Environ(), e.session.Env...)
	cmd.Stdout = e.out
	cmd.Stderr = e.out
	if e.terminal != nil {
		cmd.Stdin = e.terminal
	}
	exit := cmd.Run()
	edited, err := texteditor.ReadDraft(path)
	if exit == nil && err == nil && edited == texteditor.AsDraft(text) && e.typed {
		e.read("Nothing has changed in " + path + ". If your editor still has it open, save it. Then press Enter> ")
		edited, err = texteditor.ReadDraft(path)
	}
	if err != nil {
		return "", cmp.Or(exit, err) // the file stays, for whatever is in it
	}
	_ = os.Remove(path) // it is in the temporary folder
	if exit != nil && texteditor.Saved(text, edited) {
		e.say("The editor failed (%v), but what you saved is taken.", exit)
		return edited, nil
	}
	return edited, exit
}

// consequence says what follows a choice, and what that costs.
func consequence(c gates.Choice) string {
	if c.Estimate == nil {
		return c.Next
	}
	cost := strings.ReplaceAll(c.Estimate.String(), " · ", ", ")
	return strings.TrimSpace(c.Next + " It costs " + cost + ".")
}
