package solution

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/nextcommand"
	"gatehouse/internal/workflow/shared/intake"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// importDocument makes the thought file, if the session starts from another kind of document.
func (s *session) importDocument() (verdict, error) {
	if s.input.From == nil {
		return goOn, nil
	}
	task := intake.Task{Caller: s.caller, Thoughts: s.rev.Thoughts, Source: *s.input.From, Context: s.input.Context}
	if s.input.writesFiles() {
		task.File = s.input.Thought
	}
	var err error
	if s.imported, err = task.Run(); err != nil {
		return goOn, err
	}
	if s.input.writesFiles() {
		if s.input.Thought, err = engine.WriteNew(s.run, "import/file", thoughtNamesakes(s.input.Thought), s.imported.Text); err != nil {
			return goOn, err
		}
	}
	if s.imported.Stop {
		s.ending, err = s.writtenEnding()
		return ended, err
	}
	// A restart is for an edit to the new file, which importing again would pass by.
	return goOn, engine.Checkpoint(s.run, "import/done")
}

func thoughtNamesakes(file string) func(n int) string {
	stems := engine.Numbered(strings.TrimSuffix(file, thought.Suffix))
	return func(n int) string { return stems(n) + thought.Suffix }
}

func (s *session) isImporting() bool { return s.input.From != nil && s.imported.Text == "" }

// thoughtIsUnwritten is true if the thought file exists only in the session.
func (s *session) thoughtIsUnwritten() bool { return s.input.From != nil && !s.input.writesFiles() }

// thoughtText may read the disk, so it is for a step.
func (s *session) thoughtText() (string, error) {
	if s.thoughtIsUnwritten() {
		return s.imported.Text, nil
	}
	return s.run.Read(s.input.Thought)
}

// writtenEnding is the ending of a session that the operator wanted only the thought file of.
func (s *session) writtenEnding() (gates.Outcome, error) {
	file := s.input.Thought
	data, err := json.Marshal(struct {
		Thought string `json:"thought"`
		intake.Account
	}{Thought: file, Account: s.imported.Account})
	if err != nil {
		return gates.Outcome{}, err
	}
	// Only the offer can be put in terms of the operator's shell, so the summary has no command.
	command := nextcommand.Line(s.input.Grounding, "solution", fromProject(s.run.Dir(), file))
	var p markdown.Page
	p.Heading(2, file+" is written, and nothing is designed yet.")
	p.Paragraph(s.imported.Account.String() + ".")
	return gates.Outcome{
		Status:  gates.Stopped,
		Message: fmt.Sprintf("%s is written. In the project's folder, `%s` designs from it.", file, command),
		Summary: p.String(),
		Result:  data,
		Offers:  []gates.Offer{{Label: "Design a solution for it", Handoff: gates.Handoff{Workflow: "solution", File: file}}},
	}, nil
}

// fromProject returns the path of a session's file from the project's folder, which holds the work trees.
func fromProject(dir, file string) string {
	const worktrees = ".gatehouse/worktrees/"
	at := strings.LastIndex(dir, "/"+worktrees)
	if at < 0 {
		return file
	}
	return path.Join(dir[at+1:], file)
}

func (s *session) importNote() []string {
	if s.input.From == nil || !s.input.writesFiles() {
		return nil
	}
	return []string{fmt.Sprintf("The requirements of %s are in %s", s.input.From.Name, s.input.Thought)}
}

// reviseDocumentEnding stands in for clarifyEnding where there is no thought file to revise.
func (s *session) reviseDocumentEnding(why string, r ruling) gates.Outcome {
	advice := "Revise the document, or what was guessed for it, in a new run of `gatehouse solution --from`."
	return gates.Outcome{
		Status:  gates.Stopped,
		Message: why + " No Alternative was recorded. " + advice,
		Summary: "## No Alternative was recorded\n\n" + why + "\n\n" + r.conflictText() + advice + "\n",
	}
}
