package solution

import "gatehouse/store/format/thought"

// A checklist is the requirements that a design was made for.
type checklist []thought.Requirement

// checklist returns the requirements as they stand, with the session's own answers.
func (s *session) checklist() checklist { return s.thought.Requirements }

func (c checklist) ids() []string {
	return c.idsWhere(func(thought.Requirement) bool { return true })
}

// anchors returns what a decision may give as its anchor.
func (c checklist) anchors() []string { return append(c.idsWhere(thought.Requirement.Anchors), none) }

// locked returns the ids of the statements in the locked fields.
func (c checklist) locked() []string { return c.idsWhere(isLocked) }

func isLocked(r thought.Requirement) bool { return r.Field != "" }

func (c checklist) idsWhere(wanted func(thought.Requirement) bool) []string {
	var ids []string
	for _, r := range c {
		if wanted(r) {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// get returns the zero requirement for "none".
func (c checklist) get(id string) thought.Requirement {
	for _, r := range c {
		if r.ID == id {
			return r
		}
	}
	return thought.Requirement{}
}

// words returns what each requirement says, by its id.
func (c checklist) words() map[string]string {
	words := map[string]string{}
	for _, r := range c {
		words[r.ID] = r.InContext()
	}
	return words
}
