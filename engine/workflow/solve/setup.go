package solve

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/survey"
)

// open reads the input, and opens the workspace.
func (s *session) open() error {
	err := s.run.Input(&s.input)
	if err != nil {
		return err
	}
	for _, warning := range slices.Concat(s.input.Warnings, s.input.SliceWarnings) {
		s.note(warning)
		s.run.Notify(true, "%s", warning)
	}
	s.enter(settingUp)
	s.tree, err = s.rev.openWorkspace(site{
		run:     s.run,
		project: s.caller.Project(s.input.Grounding),
		cache:   s.means.Cache,
		auto:    s.input.Auto,
		views:   s.views,
		note:    s.note,
	})
	return err
}

// setUp settles the criterion and the red lines, unless the criterion passes already.
func (s *session) setUp() (verdict, error) {
	var err error
	if s.grounded, err = s.caller.Ground(s.input.Grounding, auditFile); err != nil {
		return goOn, err
	}
	if s.caller.Repo != nil {
		view := s.tree.view()
		view.Hidden = s.caller.Repo.Hidden
		s.caller.Repo = &view
	}
	if err := s.findEmptied(); err != nil {
		return goOn, err
	}
	if err := s.warnOfSkippedTests(); err != nil {
		return goOn, err
	}
	if v, err := s.tryFirst(); err != nil || v != goOn {
		return v, err
	}
	found, err := s.survey()
	if err != nil {
		return goOn, err
	}
	s.setRedLines(found)
	if s.input.Verify == "" {
		if v, err := s.takeCriterion(found.Criterion); err != nil || v != goOn {
			return v, err
		}
	}
	s.run.Notify(false, "Success is: %s", s.criterion.Command)
	return s.baseline("setup/baseline", s.redLines)
}

type surveyReply struct {
	RedLines  []foundLine `json:"red_lines"`
	Conflicts []string    `json:"conflicts" jsonschema:"red lines that contradict each other, and which is the stricter"`
	Criterion criterion   `json:"criterion"`
	learnt
}

type foundLine struct {
	Description string `json:"description"`
	File        string `json:"file" jsonschema:"the file that says so"`
	Check       string `json:"check" jsonschema:"a command that exits 0 while it holds; empty if none could tell"`
}

const (
	maxRuleFiles = 16
	maxRedLines  = 30
	findingsFile = "ds/audit/findings.md"
)

var ruleFile = regexp.MustCompile(`(?i)^(readme|contributing|agents)(\.\w+)?$` +
	`|^(package\.json|pyproject\.toml|go\.mod|cargo\.toml|pom\.xml|tsconfig\.json|makefile|dockerfile|(docker-)?compose\.ya?ml` +
	`|\.gitlab-ci\.yml|\.github/workflows/[^/]+|\.golangci\.\w+|\.eslintrc[^/]*|eslint\.config\.\w+|\.?ruff\.toml|\.flake8` +
	`|setup\.cfg|tox\.ini|\.prettierrc[^/]*|\.editorconfig|ds/audit/findings\.md)$`)

// readRules reads the files that state a project's rules, so that no model has to think of them.
func (s *session) readRules(ctx context.Context) ([]repo.Document, error) {
	files, err := s.tree.files()
	if err != nil {
		return nil, err
	}
	// The rules hold whatever --path says.
	project := s.tree.view()
	project.Within = nil
	var docs []repo.Document
	for _, name := range files {
		if len(docs) == maxRuleFiles || !ruleFile.MatchString(name) {
			continue
		}
		text, err := project.Read(ctx, name, 1)
		// Findings count only while they are about this commit.
		stale := name == findingsFile && !strings.Contains(text, short(s.tree.head()))
		if err == nil && !stale {
			docs = append(docs, repo.Document{Name: name, Text: text})
		}
	}
	return docs, nil
}

// survey has a model find the project's red lines, and a criterion.
func (s *session) survey() (surveyReply, error) {
	docs, err := engine.Step(s.run, "setup/rules", s.readRules)
	if err != nil {
		return surveyReply{}, err
	}
	var asks []string
	asksFacts := s.rev.handsOnReading && s.surveyorLooks()
	if asksFacts {
		asks = []string{"facts"}
	}
	task := agent.Task[surveyReply]{
		Key:     "setup/survey",
		Role:    "Finding the red lines",
		Purpose: "Set-up",
		Tier:    llm.Capable,
		Looks:   s.surveyorLooks(),
		Asks:    asks,
		Shared:  s.sources(),
		Prompt: prompt("survey", struct {
			Input
			Docs      []repo.Document
			Failure   string
			AsksFacts bool
			Longest   int
		}{Input: s.input, Docs: docs, Failure: s.failure, AsksFacts: asksFacts, Longest: survey.LongestExcerpt}),
		Check: func(found *surveyReply) []string {
			found.settle(s.caller)
			found.dropLineNumbers(s.tree.view())
			return found.faults(s.tree.view())
		},
	}
	if !task.Looks && slices.ContainsFunc(docs, isCut) {
		task.Looks = true
		task.Turns = s.rev.glanceTurns
	}
	reply, err := agent.Do(s.caller, task)
	s.reading.add(reply.Value.learnt)
	return reply.Value, err
}

// isCut reports whether a rule file goes on past what was read. Each of its own lines starts with a number.
func isCut(doc repo.Document) bool { return strings.Contains(doc.Text, "\n[cut: ") }

// surveyorLooks is false if the rule files and the criterion's output are all that the surveyor needs.
func (s *session) surveyorLooks() bool { return !s.rev.sparesCalls || s.input.Verify == "" }

// dropLineNumbers takes a citation such as "README.md:3-5" for the file that it names first.
func (found *surveyReply) dropLineNumbers(project repo.View) {
	project.Within = nil
	for i, l := range found.RedLines {
		if exists, _ := project.Exists(l.File); exists {
			continue
		}
		if passages, err := project.Passages(context.Background(), l.File); err == nil {
			found.RedLines[i].File = passages[0].Path
		}
	}
}

func (found surveyReply) faults(project repo.View) []string {
	var faults agent.Faults
	for _, l := range found.RedLines {
		faults.Need("a red line", "description", l.Description, "file", l.File)
		if exists, _ := project.Exists(l.File); !exists {
			faults.Addf("a red line is said to come from %q, which does not exist", l.File)
		}
	}
	if len(found.RedLines) > maxRedLines {
		faults.Addf("there may be %d red lines at most", maxRedLines)
	}
	return faults
}

// setRedLines takes those that were found, or else a default, and then the operator's.
func (s *session) setRedLines(found surveyReply) {
	for _, l := range found.RedLines {
		s.addLine(redLine{Description: l.Description, Source: fromSurvey, File: l.File, Check: l.Check})
	}
	if len(found.RedLines) == 0 {
		s.addLine(redLine{Description: "Existing tests keep passing, and no new error is introduced.", Source: fromSurvey})
	}
	if s.buildsSlice() {
		s.addLine(redLine{Description: honestTests, Source: fromSurvey})
	}
	for _, text := range s.input.RedLines {
		s.addOwnLine(text)
	}
	for _, conflict := range found.Conflicts {
		s.constraints = append(s.constraints, constraint{
			Text:   "Red lines conflict, and the stricter holds: " + conflict,
			Scope:  globalScope,
			Type:   "conflict",
			Source: "setup",
		})
	}
	s.run.Notify(false, "%s, which no change may break", gates.Count(len(s.redLines), "red line"))
}
