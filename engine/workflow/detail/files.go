package detail

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/internal/secret"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

// found is the files as the session first read them.
type found struct {
	Stage1    string      `json:"stage1"`
	Items     stage1.File `json:"items"`
	Decisions string      `json:"decisions"`
	// Blueprint is true if that exists already, and the session was to write it.
	Blueprint bool      `json:"blueprint"`
	At        time.Time `json:"at"`
}

func (s *session) answersPart() engine.Part { return engine.Whole(s.input.Decisions, true) }

// load reads the research and any answers to it, and watches both files from then on.
func (s *session) load() error {
	var err error
	s.found, err = engine.Step(s.run, "files", s.readFiles)
	if err != nil {
		return err
	}
	answers, err := s.answersIn(s.found.Decisions)
	if err != nil {
		return err
	}
	s.sheet = sheet{research: plainItems(s.found.Items), answers: answers}
	if err := engine.Adopt(s.run, "files/adopt", s.answersPart(), s.found.Decisions); err != nil {
		return err
	}
	s.watchFiles()
	return nil
}

// readFiles fails on a file that cannot be read. Nothing is journaled then, so resuming
// reads the mended file.
func (s *session) readFiles(context.Context) (found, error) {
	now := time.Now()
	research, err := s.run.Read(s.input.Stage1)
	if err != nil {
		return found{}, err
	}
	// The items go on into the answers and the blueprint.
	s.caller.WarnOfSecrets(path.Base(s.input.Stage1), research)
	items, err := stage1.Parse(s.input.Stage1, secret.Blank(research, s.caller.Models.Keys))
	if err != nil {
		return found{}, err
	}
	answers, err := s.run.Read(s.input.Decisions)
	if err != nil {
		return found{}, err
	}
	if _, err := s.answersIn(answers); err != nil {
		return found{}, err
	}
	f := found{Stage1: research, Items: items, Decisions: answers, At: now}
	if s.input.GateOnly {
		return f, nil
	}
	blueprint, err := s.run.Read(s.input.Blueprint())
	if err != nil {
		return found{}, err
	}
	f.Blueprint = blueprint != ""
	return f, nil
}

// plainItems undoes the file's escapes, so that gates, answers and prompts have the words as written.
func plainItems(f stage1.File) stage1.File {
	undo := func(texts ...*string) {
		for _, text := range texts {
			*text = markdown.Plain(*text)
		}
	}
	undo(&f.Task)
	f.Criteria = slices.Clone(f.Criteria)
	for i := range f.Criteria {
		undo(&f.Criteria[i])
	}
	f.Assumptions = slices.Clone(f.Assumptions)
	for i := range f.Assumptions {
		a := &f.Assumptions[i]
		undo(&a.Title, &a.Default, &a.Rationale)
	}
	f.Decisions = slices.Clone(f.Decisions)
	for i := range f.Decisions {
		d := &f.Decisions[i]
		undo(&d.Title, &d.Context, &d.Recommendation, &d.Risk)
		d.Options = slices.Clone(d.Options)
		for n := range d.Options {
			undo(&d.Options[n].Label, &d.Options[n].Why)
		}
	}
	return f
}

// answersIn reads the text of the decisions file, which is "" if there is none.
func (s *session) answersIn(text string) (decisions.File, error) {
	if text == "" {
		return s.noAnswers(), nil
	}
	return s.revision.readAnswers(s.input.Decisions, text)
}

func (s *session) noAnswers() decisions.File { return decisions.New(s.input.Specialist, s.found.At) }

func (s *session) researchDigest() string { return s.revision.digest(s.found.Stage1) }

// save writes the decisions file, whole, as it stands after an answer given at that time.
func (s *session) save(key string, at time.Time) error {
	answers := &s.sheet.answers
	switch {
	case s.sheet.unanswered() > 0:
		answers.Complete(nil)
	case answers.Completed == nil:
		answers.Complete(&at)
	}
	answers.Bind(s.researchDigest(), strings.Contains(s.found.Stage1, markdown.Scripted))
	_, err := engine.Write(s.run, key, s.answersPart(), func(string) (string, error) {
		for _, c := range s.savedComments() {
			answers.AddComment(c)
		}
		return answers.Text(), nil
	})
	return err
}

// keepCopy sets aside the text of a decisions file that is about to be replaced.
func (s *session) keepCopy(key, text string) error {
	if text == "" {
		return nil
	}
	file, err := engine.WriteNew(s.run, key+"/copy", engine.Numbered(s.input.oldDecisions()), text)
	if err != nil {
		return err
	}
	s.notes = append(s.notes, "The earlier answers are kept in "+file)
	return nil
}
