package clarify

import (
	"encoding/json"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/secret"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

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
	if s.rev.guardsText {
		o.Summary += s.unwritten()
	}
	o.Offers = []gates.Offer{{Label: "Design a solution for it", Handoff: gates.Handoff{Workflow: "solution", File: file}}}
	return o, nil
}

// unwritten ends the summary with the text that the file does not have, so that it can be copied back.
func (s *session) unwritten() string {
	var p markdown.Page
	writeLosses(&p, "Dropped or reworded, from your", s.acceptedLosses())
	for _, l := range s.overtaken {
		p.Heading(3, "Not written, since you then edited the "+l.name+" in the file")
		p.Fence("", secret.Blank(l.body, s.caller.Models.Keys))
	}
	if p.Len() == 0 {
		return ""
	}
	return "\n" + p.String()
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
	Dropped  []loss     `json:"dropped,omitempty"`
}

func (s *session) outcome(file, message string) gates.Outcome {
	r := result{Thought: file, Sections: s.settledNames(), Asked: append([]exchange{}, s.asked...)}
	if s.rev.guardsText {
		r.Dropped = s.acceptedLosses()
	}
	data, _ := json.Marshal(r) // plain data
	var p markdown.Page
	p.Heading(2, message)
	p.Labelled("You settled:", strings.Join(r.Sections, ", "))
	p.Paragraph(s.caller.BlindedNote())
	return gates.Outcome{Status: gates.Done, Message: message, Summary: p.String(), Result: data}
}
