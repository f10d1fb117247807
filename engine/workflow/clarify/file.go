package clarify

import (
	"context"
	"encoding/json"
	"path"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// read takes in the file that is to be revised, if there is one, and the repository.
func (s *session) read() error {
	s.stage("Reading")
	var err error
	if s.input.revises() {
		s.original, err = engine.Step(s.run, "original", s.readOriginal)
		if err != nil {
			return err
		}
		s.watch()
	} else {
		s.original = thought.Frame(s.input.Idea)
	}
	s.grounded, err = s.caller.Ground(s.input.Grounding)
	return err
}

func (s *session) readOriginal(context.Context) (string, error) {
	text, err := s.run.Read(s.input.From)
	s.caller.WarnOfSecrets(path.Base(s.input.From), text)
	return text, err
}

// watch asks about an edit to the file that is being revised.
func (s *session) watch() {
	accepted := s.original
	s.run.Watch(engine.Watch{
		Name:    "thought",
		Choices: []string{gates.Restart, gates.Continue},
		Check: func() (*gates.Gate, string, error) {
			now, err := s.run.Read(s.input.From)
			if err != nil {
				return nil, "", err
			}
			// The last is our own write, from just before a crash.
			if now == accepted || now == s.original || now == s.withLocked(accepted) {
				return nil, "", nil
			}
			return s.changedGate(now), now, nil
		},
		Resolve: func(_, now string, answer gates.Answer) error {
			switch answer.Choice() {
			case gates.Restart:
				return engine.ErrRestart
			case gates.Continue:
				accepted = now
				return nil
			default:
				return engine.UnknownChoice(answer)
			}
		},
	})
}

func (s *session) changedGate(now string) *gates.Gate {
	return &gates.Gate{
		Kind:  "input-changed",
		Title: "The thought file has changed",
		Why:   path.Base(s.input.From) + " was edited after this session read it.",
		Choices: []gates.Choice{
			{ID: gates.Restart, Label: "Restart with the new text", Next: "The interview and the drafts start again."},
			{
				ID:    gates.Continue,
				Label: "Continue",
				Next:  "A section that you accept here replaces that section, edit and all. The rest of your edit stays.",
			},
		},
		Views: []gates.View{engine.Changes("What changed", s.original, now)},
	}
}

// withLocked puts the locked sections into a file's text, and touches nothing else.
func (s *session) withLocked(text string) string {
	for _, l := range s.locked {
		text = thought.WithSection(text, l.name, l.body, l.marker)
	}
	return text
}

// preview returns the file as it would be if every draft were locked.
func (s *session) preview(drafts map[string]string) string {
	text := s.withLocked(s.original)
	for _, section := range s.rev.sections {
		if body := drafts[section.Name]; body != "" && !s.settled(section.Name) {
			text = thought.WithSection(text, section.Name, body, "")
		}
	}
	return text
}

func (s *session) fileView(text string) gates.View {
	var p markdown.Page
	for _, section := range s.rev.sections {
		body := s.rev.Thoughts.Body(text, section.Name)
		if body == "" {
			continue
		}
		heading := section.Name
		if s.settled(section.Name) {
			heading += " ✓"
		}
		p.Heading(2, heading)
		p.Raw(lineByLine(body))
	}
	return gates.Markdown("file", "Whole file", p.String())
}

// lineByLine keeps Q, A and OMTM lines apart, where markdown would run them together.
func lineByLine(body string) string {
	return strings.NewReplacer("\nA: ", "\n\nA: ", "\nA (", "\n\nA (", "\nSecondary:", "\n\nSecondary:").Replace(body)
}

func (s *session) writeTemplate() (gates.Outcome, error) {
	file, err := engine.WriteNew(s.run, "file", s.input.Path, thought.Template(s.input.Idea))
	if err != nil {
		return gates.Outcome{}, err
	}
	return s.outcome(file, "Fill in "+file+"; `gatehouse check` says what it still lacks."), nil
}

// write saves the settled sections, and offers to go on to a design.
func (s *session) write() (gates.Outcome, error) {
	s.stage("File")
	save := s.create
	if s.input.revises() {
		save = s.update
	}
	file, err := save()
	if err != nil {
		return gates.Outcome{}, err
	}
	message := file + " is ready for `gatehouse solution`."
	if len(s.locked) == 0 {
		message = "Nothing was changed. " + message
	}
	o := s.outcome(file, message)
	text := s.withLocked(s.original)
	o.Views = []gates.View{s.fileView(text)}
	if out := s.outside(text); len(out) > 0 {
		warning := s.input.warning(out)
		o.Message += " " + warning
		o.Summary += "**!** " + markdown.Inline(warning) + "\n"
		o.Views = append(o.Views, s.outsideView(out))
	}
	o.Offers = []gates.Offer{{Label: "Design a solution for it", Handoff: gates.Handoff{Workflow: "solution", File: file}}}
	return o, nil
}

func (s *session) create() (file string, err error) {
	text := s.withLocked(s.original)
	if s.run.Usage().Scripted {
		// The label goes under the first heading.
		text = strings.Replace(text, "\n\n", "\n\n"+markdown.Scripted+"\n\n", 1)
	}
	return engine.WriteNew(s.run, "file", s.input.Path, text)
}

func (s *session) update() (file string, err error) {
	file = s.input.From
	_, err = engine.Write(s.run, "file", engine.Whole(file, false), func(text string) (string, error) {
		text = s.withLocked(text)
		_, err := s.rev.Thoughts.Parse(file, text)
		return text, err
	})
	return file, err
}

// A result is what a finished session gives as JSON.
type result struct {
	Thought  string     `json:"thought"`
	Sections []string   `json:"sections"`
	Asked    []exchange `json:"interview"`
}

func (s *session) outcome(file, message string) gates.Outcome {
	r := result{Thought: file, Sections: s.settledNames(), Asked: append([]exchange{}, s.asked...)}
	data, _ := json.Marshal(r) // plain data
	var p markdown.Page
	p.Heading(2, message)
	p.Labelled("You settled:", strings.Join(r.Sections, ", "))
	p.Paragraph(s.caller.BlindedNote())
	return gates.Outcome{Status: gates.Done, Message: message, Summary: p.String(), Result: data}
}
