package app

import (
	"slices"
	"strings"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/project"
	"gatehouse/internal/secret"
)

// keys returns all the keys that gatehouse could be given here. They are known before any
// model is chosen, so they can be kept out of a task and the names that are made from it.
func (a *App) keys() []string {
	user, _ := config.LoadUser(a.caller.Env) // choosing the models reports its faults
	return a.keysOf(user)
}

func (a *App) keysOf(user config.User) []string {
	keys := user.Keys(a.caller.Env)
	if key := a.caller.Env.Get(config.SearchKeyVariable); key != "" {
		keys = append(keys, key)
	}
	return keys
}

// filter returns a view of a folder with the keys, and with the patterns that the configs
// hold now. A work tree lacks a pattern that is not committed, so the project's count too.
func (a *App) filter(p project.Project, dir string) (repo.View, error) {
	user, err := config.LoadUser(a.caller.Env)
	if err != nil {
		return repo.View{}, err
	}
	view := repo.View{Root: dir, Keys: a.keysOf(user), KeepBack: user.KeepBack}
	for _, top := range slices.Compact([]string{p.Root, p.Top, dir}) {
		local, err := config.LoadProject(top)
		if err != nil {
			return repo.View{}, err
		}
		for _, pattern := range local.KeepBack {
			if !slices.Contains(view.KeepBack, pattern) {
				view.KeepBack = append(view.KeepBack, pattern)
			}
		}
	}
	return view, nil
}

// warn adds a warning, if it is one, to what the operator is told as the session begins.
func (d *draft) warn(warning string) {
	if warning != "" && !slices.Contains(d.warnings, warning) {
		d.warnings = append(d.warnings, warning)
	}
}

// blank returns a piece of the task without its secrets, and warns of them. what names it.
func (d *draft) blank(text, what string) string {
	keys := d.app.keys()
	d.warn(secret.Warning(what, secret.Find(text, keys)))
	return secret.Blank(text, keys)
}

// sentence is the function of that name, with secrets blanked.
func (d *draft) sentence(words []string, what string) (string, error) {
	text, err := sentence(words, what)
	return d.blank(text, what), err
}

// screenFile warns of the secrets in a file that the workflow will read, and blank, itself.
func (d *draft) screenFile(f file) error {
	text, err := f.read()
	d.warn(secret.Warning(f.name, secret.Find(text, d.app.keys())))
	return err
}

// checkSight refuses a config whose patterns cannot be read, and warns if git will keep the
// repository from the models.
func (d *draft) checkSight() error {
	located := d.project
	if d.moved {
		located = project.Locate(d.dir, d.app.caller.Env)
	}
	if located.Refusal != nil && !d.sight.NoRepo && !d.inherited.NoRepo {
		d.warn("The models cannot see the repository, because " + located.Refusal.Error())
	}
	_, err := d.app.filter(d.project, d.dir)
	return err
}

// guard gives a session the filter as it stands at each run, so that a pattern which was
// added since it began holds too.
func (s *Session) guard() error {
	view, err := s.app.filter(s.project, s.dir)
	if err != nil {
		return err
	}
	s.supply.models.Keys = slices.Concat(s.supply.models.Keys, view.Keys)
	s.supply.models.KeepBack = view.KeepBack
	s.held.Sift = s.sift
	s.held.RefuseEdit = s.refuseSecrets
	return nil
}

// sift blanks what the operator typed at a gate.
func (s *Session) sift(gate gates.Gate, answer gates.Answer) (gates.Answer, string) {
	keys := s.supply.models.Keys
	said := answer
	if gate.IsEdit(answer) {
		said.Text = "" // refuseSecrets has seen it
	}
	warning := secret.Warning("your answer", secret.Find(said.Feedback(), keys))
	if warning == "" {
		return answer, ""
	}
	if s.answer != nil { // nobody is there to see a notice
		s.addNote(warning)
	}
	if !takenAsTyped(gate, answer) && !gate.IsEdit(answer) {
		answer.Text = secret.Blank(answer.Text, keys)
	}
	answer.Comments = slices.Clone(answer.Comments)
	for i, c := range answer.Comments {
		answer.Comments[i].Text = secret.Blank(c.Text, keys)
		answer.Comments[i].Quote = secret.Blank(c.Quote, keys)
	}
	return answer, warning
}

// takenAsTyped reports whether an answer's text is a section of the operator's thought file,
// or a command to run. Blanking would spoil those, so only the requests that quote them are blanked.
func takenAsTyped(gate gates.Gate, answer gates.Answer) bool {
	return gate.Kind == "section" && answer.Choice() == "edit" || gate.Kind == "criterion"
}

// refuseSecrets stands in for blanking in an edit, whose words go into the record exactly as they are.
func (s *Session) refuseSecrets(was, text string) error {
	var faults gates.LineFaults
	for _, found := range secret.Find(text, s.supply.models.Keys) {
		if !strings.Contains(was, text[found.Start:found.End]) {
			message := "this looks like a secret (" + found.Kind + "), and would go into the design file. Put a placeholder such as KEY in its place"
			faults = append(faults, gates.LineFault{Line: found.Line, Message: message})
		}
	}
	if len(faults) > 0 {
		return faults
	}
	return nil
}
