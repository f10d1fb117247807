package agenthook

import (
	"encoding/json"
	"strings"
)

// installNotes names whatever would keep the hook from running, or have it run twice.
func (a Agent) installNotes(site Site, c Change) []string {
	notes := []string{a.wiring.next}
	if site.ForProject {
		notes = append(notes, "Whoever uses this project with "+a.Title+" needs gatehouse on their PATH, or the hook fails.")
		if _, err := site.Env.LookPath(onPath); err != nil {
			notes = append(notes, "It is not on yours.")
		}
	}
	if hooksAreOff(c.after) {
		notes = append(notes, `The file has "disableAllHooks": true, so no plan is stopped until you remove that.`)
	}
	if hasByteOrderMark := len(c.before.Encode("")) > 0; hasByteOrderMark {
		notes = append(notes, "The file starts with a byte order mark, and "+a.Title+" may not read it. Save it as plain UTF-8.")
	}
	if strings.Count(c.after, " hook "+a.Name) > 1 {
		notes = append(notes, "A command of your own in this file seems to run the hook too. It is left as it is.")
	}
	return append(notes, a.otherEntryNote(site)...)
}

func hooksAreOff(text string) bool {
	var switches struct {
		Off bool `json:"disableAllHooks"`
	}
	return json.Unmarshal([]byte(text), &switches) == nil && switches.Off
}

// otherEntryNote looks in the project's settings if the site is the user's, and the other way round.
func (a Agent) otherEntryNote(site Site) []string {
	own, _ := site.settingsPath(a.wiring) // it has been opened already
	site.ForProject = !site.ForProject
	other, s, err := a.open(site)
	if err != nil || other.Path == own || len(s.places()) == 0 {
		return nil
	}
	return []string{"The hook is also in " + other.Path + ", and " + a.Title + " runs each entry that it finds."}
}
