package plain

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
	"gatehouse/render"
)

// A sliceCopy is a plan of slices that is edited by typed commands.
type sliceCopy struct {
	*dialog
	plan *sheet.Editor
}

func newSliceCopy(d *dialog, plan *sheet.Editor) *sliceCopy {
	plan.Check = d.check
	_ = plan.Resume(d.kept) // sayOutlook gives the fault
	return &sliceCopy{dialog: d, plan: plan}
}

func (c *sliceCopy) commands() string {
	return `Commands for the slices, by example:
  show, show S2, requirements
  rename S2 A new name
  describe S2 What works once it is done
  acceptance S2 A check that fails without it
  depends S3 S1 S2, or depends S3 none
  model S2 capable, or model S2 routine
  delivers S2 R4 R7
  writes S2 app/worker.py, tests/test_worker.py
  add A name
  drop S5
  merge S5 into S2
  split S2 The name of its second part`
}

// fieldCommands have the field that each sets.
var fieldCommands = map[string]sheet.Field{
	"rename":     sheet.Name,
	"describe":   sheet.Description,
	"reword":     sheet.Description,
	"acceptance": sheet.Acceptance,
	"depends":    sheet.DependsOn,
	"model":      sheet.Model,
	"delivers":   sheet.Delivers,
	"writes":     sheet.Writes,
}

func (c *sliceCopy) begin() bool {
	if work := c.kept.Sheet; work != nil {
		c.sayHalfTyped(*work)
	}
	c.sayOutlook()
	return true
}

// sayHalfTyped gives the words that were left in the app's fields, since there are no fields here.
func (c *sliceCopy) sayHalfTyped(work gates.SheetWork) {
	for _, words := range work.HalfTyped() {
		c.say("You had half typed this, which is not in the plan: %s", words)
	}
}

func (c *sliceCopy) text() string { return c.plan.Text() }

func (c *sliceCopy) obey(command, rest string) (ending, bool) {
	word, words := firstWord(rest)
	id := sheet.ID(halfWidth(word))
	field, setsField := fieldCommands[command]
	switch {
	case command == "show":
		c.showSlices(id)
	case command == "requirements":
		c.showRequirements()
	case !setsField && !slices.Contains([]string{"add", "drop", "merge", "split"}, command):
		return again, false
	case word == "":
		c.say("Say which slice, or what name. ? gives examples.")
	case setsField && words == "":
		c.say("Give the new %s after the id. It is now: %s", field, c.plan.Plan().Get(id).Value(field))
	case setsField:
		c.change(func() error { return c.plan.Set(id, field, withoutLead(words, field)) })
	default:
		changed := c.change(func() error { return c.recut(command, id, words, rest) })
		if changed && command == "split" {
			c.say("Both parts have all its words, requirements and files. describe, acceptance, delivers and writes divide them.")
		}
	}
	return again, true
}

// withoutLead lets a list of dependencies start as people say it: "depends S3 on S1".
func withoutLead(words string, field sheet.Field) string {
	if field == sheet.DependsOn {
		return strings.TrimPrefix(words, "on ")
	}
	return words
}

// recut takes what follows the command twice: as an id and more words, and whole.
func (c *sliceCopy) recut(command, id, words, whole string) error {
	var err error
	switch {
	case command == "add":
		_, err = c.plan.Add(whole)
	case command == "split":
		_, err = c.plan.Split(id, words)
	case command == "merge" && words != "":
		err = c.plan.Merge(id, sheet.ID(strings.TrimPrefix(words, "into ")))
	case command == "drop" && words == "":
		err = c.plan.Drop(id)
	default:
		err = errors.New("say it as in “merge S5 into S2” or “drop S5”")
	}
	return err
}

// change makes one, saves it and says what follows from it. It reports whether there was any.
func (c *sliceCopy) change(operation func() error) bool {
	if c.plan.Fault() != nil {
		c.sayOutlook()
		return false
	}
	before := c.text()
	if err := operation(); err != nil {
		c.say("Not done: %v.", err)
		return false
	}
	if c.text() == before {
		c.say("That changes nothing.")
		return false
	}
	c.say("%s.", c.plan.Latest())
	c.keep()
	return true
}

func (c *sliceCopy) set(text string) {
	c.plan.Take(text)
	if c.plan.Fault() == nil {
		c.say("%s", cmp.Or(strings.Join(sheet.Sentences(c.plan.Changes()), " "), "The plan is as the gate has it."))
	}
	c.keep()
}

func (c *sliceCopy) undo() {
	undone := c.plan.Latest()
	if err := c.plan.Undo(); err != nil {
		c.say("Not done: %v.", err)
		return
	}
	c.say("Undone: %s.", undone)
	c.keep()
}

func (c *sliceCopy) redo() {
	if err := c.plan.Redo(); err != nil {
		c.say("Not done: %v.", err)
		return
	}
	c.say("Brought back: %s.", c.plan.Latest())
	c.keep()
}

func (c *sliceCopy) keep() {
	c.kept = c.plan.Keep(c.kept)
	c.save()
	c.sayOutlook()
}

// sayOutlook gives the waves, and what is left undelivered or half done.
func (c *sliceCopy) sayOutlook() {
	if err := c.plan.Fault(); err != nil {
		c.sayFault(err)
		return
	}
	c.say("%s.", strings.ReplaceAll(c.plan.Plan().Outlook(), " → ", "; then "))
	if len(c.plan.Undelivered()) == 0 {
		c.say("No requirement is left undelivered.")
	}
	for _, warning := range c.plan.Warnings() {
		c.say("Warning: %s", warning)
	}
}

func (c *sliceCopy) sayFault(err error) {
	c.warnOfFault(err.Error())
	c.say("editor opens it again, and undo drops it.")
}

func (c *sliceCopy) sayChanges() {
	c.say("Your changes:\n%s", indented(render.Readable(gates.Markdown("", "", c.plan.Account()))))
}

// showSlices gives one slice in full, or else a line to each.
func (c *sliceCopy) showSlices(id string) {
	plan := c.plan.Plan()
	if id == "" && len(plan) > 0 {
		for _, s := range plan {
			c.say("    %s: %s. Depends on %s. Model: %s.", s.ID, s.Name, s.Value(sheet.DependsOn), s.Model())
		}
		return
	}
	if err := plan.Refuse(id, sheet.Name); err != nil {
		c.say("Nothing to show: %v.", err)
		return
	}
	c.say("%s", indented(strings.TrimSpace(plan.Get(id).Text())))
}

func (c *sliceCopy) showRequirements() {
	for _, r := range c.plan.Requirements {
		c.say("    %s, by %s: %s", r.ID, cmp.Or(strings.Join(c.plan.Plan().Deliverers(r.ID), ", "), "no slice"), r.Text)
	}
}
