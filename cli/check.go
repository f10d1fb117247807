package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/record"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
	"gatehouse/store/format/thought"
)

type checkReport struct {
	Type     string             `json:"type"`
	OK       bool               `json:"ok"`
	Error    *string            `json:"error"`
	Problems []markdown.Problem `json:"problems"`
	Warnings []markdown.Problem `json:"warnings"`
	*thoughtFacts
	*stage1Facts
	*designFacts
	// text is what a person is told of a file that is in order.
	text string
}

type thoughtFacts struct {
	Hash         *string               `json:"discovery_src_hash"`
	Requirements []thought.Requirement `json:"requirements"`
}

type stage1Facts struct {
	Assumptions []stage1.Assumption `json:"assumptions"`
	Decisions   []stage1.Decision   `json:"decisions"`
}

type designFacts struct {
	N         int               `json:"alternative_n"`
	Approvals []design.Approval `json:"approvals"`
}

func (in *invocation) checkCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use: "check FILE", GroupID: lookGroup, Args: takes(1, 1, "one file"),
		Short: "Check a thought, stage1 or decisions file, or audit a design file",
		Long: "Says whether a thought file is complete, or a stage1 or decisions file readable. For a design\n" +
			"file it looks for drift since the approval. It needs no model and no session, and exits 0 or 2.",
		Example: "  gatehouse check Thoughts/retries_THOUGHT.md\n  gatehouse check Thoughts/retries_DESIGN.md --strict",
		RunE:    func(_ *cobra.Command, args []string) error { return in.check(args[0], strict) },
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too, such as an overridden check or a headless approval")
	return cmd
}

func (in *invocation) check(path string, strict bool) error {
	r := checkReport{Type: fileType(path)}
	err := r.check(path)
	err = r.explain(path, err)
	if strict && err == nil && len(r.Warnings) > 0 {
		err = &markdown.Invalid{Name: path, Problems: r.Warnings}
		r.Warnings = nil
	}
	if in.json {
		in.printCheck(r, err)
		return nil
	}
	if err != nil {
		return err
	}
	for _, w := range r.Warnings {
		r.text += fmt.Sprintf("%s:%d: warning: %s\n", path, w.Line, w.Message)
	}
	fmt.Print(safetext.Clean(r.text))
	return nil
}

// explain is for a file whose type was a guess, and which may be a document of somebody else's kind.
func (r *checkReport) explain(path string, err error) error {
	invalid, ok := errors.AsType[*markdown.Invalid](err)
	isGuess := r.Type == "stage1" && !stage1.Named(filepath.Base(path))
	if ok && isGuess && !hasDecisions(path) {
		// Many a spec has an Assumptions heading, and a fault for each line under it would not help.
		only := invalid.Problems[0]
		only.Message = "this is no thought file, and as a stage1 file it cannot be read: " + only.Message
		err = &markdown.Invalid{Name: path, Problems: []markdown.Problem{only}}
	}
	if isGuess || r.Type == "thought" {
		return app.SuggestFrom(path, err)
	}
	return err
}

func hasDecisions(path string) bool {
	f, _ := store.ReadText(path) // it was read a moment ago
	return decisionsHeading.MatchString(f.Text)
}

var (
	decisionsHeading = regexp.MustCompile(`(?im)^\s*##\s+[^\pL\n]*(key decisions|research findings)`)
	discoveryHeading = regexp.MustCompile(`(?im)^\s*#\s+[^\pL\n]*discovery`)
	stage1Heading    = regexp.MustCompile(`(?im)^\s*##\s+[^\pL\n]*(key decisions|assumptions|research findings)`)
)

// fileType goes by a file's name, and else by what it holds.
func fileType(path string) string {
	switch {
	case thought.Named(path):
		return "thought"
	case design.Named(path):
		return "design"
	case stage1.Named(filepath.Base(path)):
		return "stage1"
	case strings.EqualFold(filepath.Ext(path), ".json"):
		return "decisions"
	}
	f, _ := store.ReadText(path) // the check itself says why it cannot be read
	switch {
	case discoveryHeading.MatchString(f.Text):
		return "thought"
	case len(design.Blocks(f.Text)) > 0:
		return "design"
	case stage1Heading.MatchString(f.Text):
		return "stage1"
	}
	return "thought"
}

// check fills in whatever could be read of the file, even with an error.
func (r *checkReport) check(path string) error {
	switch r.Type {
	case "design":
		return r.audit(path)
	case "decisions":
		f, err := parseFile(path, decisions.Parse)
		r.text = fmt.Sprintf("%s answers %s\n", path, countItems(len(f.Assumptions), len(f.Decisions)))
		return err
	case "stage1":
		return r.checkStage1(path)
	}
	t, err := parseFile(path, thought.Parse)
	r.thoughtFacts = &thoughtFacts{Hash: orNull(t.Hash), Requirements: orEmpty(t.Requirements)}
	r.Warnings = t.Warnings
	count := gates.Count(len(t.Requirements), "requirement")
	r.text = fmt.Sprintf("%s\n%s is complete: %s, discovery_src_hash %s\n", t.Numbered(), path, count, t.Hash)
	return err
}

func parseFile[T any](path string, parse func(name, text string) (T, error)) (T, error) {
	f, err := store.ReadText(path)
	if err != nil {
		var none T
		return none, err
	}
	return parse(path, f.Text)
}

func countItems(assumptions, decisions int) string {
	return gates.Count(assumptions, "assumption") + " and " + gates.Count(decisions, "decision")
}

func (r *checkReport) checkStage1(path string) error {
	f, err := parseFile(path, stage1.Parse)
	r.stage1Facts = &stage1Facts{Assumptions: orEmpty(f.Assumptions), Decisions: orEmpty(f.Decisions)}
	for _, a := range f.Assumptions {
		r.text += fmt.Sprintf("%s %s\n", a.ID, a.Title)
	}
	for _, d := range f.Decisions {
		r.text += fmt.Sprintf("%s %s (%s, recommends %s)\n", d.ID, d.Title, gates.Count(len(d.Options), "option"), d.Recommended)
	}
	r.text += fmt.Sprintf("\n%s is readable: %s\n", path, countItems(len(f.Assumptions), len(f.Decisions)))
	return err
}

func (r *checkReport) audit(path string) error {
	rec, err := record.Read(path)
	if err != nil {
		return err
	}
	r.designFacts = &designFacts{N: rec.Block.N, Approvals: orEmpty(rec.Approvals)}
	for _, a := range rec.Approvals {
		r.text += fmt.Sprintf("%s approved by %s at %s via %s\n", a.Of, a.By, a.At, a.Via)
	}
	r.text += fmt.Sprintf("%s: Alternative %d and its requirements are as they were approved\n", path, rec.Block.N)
	problems, warnings := rec.Audit()
	r.Warnings = warnings
	if len(problems) > 0 {
		return &markdown.Invalid{Name: path, Problems: problems}
	}
	return nil
}

func (in *invocation) printCheck(r checkReport, err error) {
	r.OK = err == nil
	if err != nil {
		in.exit = exitUsage
		r.Error = &gates.AsError(err, "file_unreadable").Code
		r.Problems = []markdown.Problem{{Message: err.Error(), Code: *r.Error}}
	}
	if invalid, ok := errors.AsType[*markdown.Invalid](err); ok {
		r.Problems = invalid.Problems
	}
	r.Problems = orEmpty(r.Problems)
	r.Warnings = orEmpty(r.Warnings)
	printJSON(r)
}
