package detail

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

// The tiers of a decision. Only another tool's research leaves one unclassified.
const (
	tierUser         = "USER"
	tierSpec         = "SPEC"
	tierSilent       = "SILENT"
	tierUnclassified = "UNCLASSIFIED"
)

// noSource is the source of a finding that cites no line.
const noSource = "none"

// A study is the specialist's reply. Code gives the ids and the letters.
type study struct {
	Title       string       `json:"title" jsonschema:"a short name for the task"`
	Criteria    []string     `json:"acceptance_criteria" jsonschema:"each one testable, with one verb"`
	Settled     []string     `json:"settled,omitempty" jsonschema:"the design's exact words, one decision or ruling to an entry"`
	Findings    []finding    `json:"findings"`
	Traps       []finding    `json:"traps,omitempty"`
	Elements    []string     `json:"elements" jsonschema:"the parts that the task makes or changes"`
	Connections []string     `json:"connections" jsonschema:"how they depend on each other and on what exists"`
	Dynamics    []string     `json:"dynamics" jsonschema:"what happens at run time, failures included"`
	Assumptions []assumption `json:"assumptions"`
	Decisions   []fork       `json:"decisions"`
	Risks       []string     `json:"risks" jsonschema:"each with its severity and its mitigation"`
	Approach    string       `json:"approach" jsonschema:"markdown without headings"`
}

type finding struct {
	Fact   string `json:"fact"`
	Source string `json:"source" jsonschema:"path:line or path:from-to that you read, with commas between several; or none"`
}

type assumption struct {
	Title     string `json:"title"`
	Default   string `json:"default"`
	Rationale string `json:"rationale"`
}

// A fork is a decision as the specialist puts it.
type fork struct {
	Title   string   `json:"title"`
	Tier    string   `json:"tier"`
	Context string   `json:"context" jsonschema:"one or two sentences that let somebody decide without reading the research"`
	Options []option `json:"options" jsonschema:"two to four, of which one is recommended"`
	Because string   `json:"because" jsonschema:"the clause that follows the word because"`
	Risk    string   `json:"risk_if_wrong"`
}

type option struct {
	Label       string `json:"label" jsonschema:"a few words"`
	Why         string `json:"why" jsonschema:"what it gains and what it costs"`
	Recommended bool   `json:"recommended"`
}

// faults returns what is wrong with the study. cite looks up places in the repository.
func (st study) faults(cite func(source string) ([]repo.Passage, error)) agent.Faults {
	var faults agent.Faults
	faults.Need("the reply", "title", st.Title, "approach", st.Approach)
	if len(st.Criteria) == 0 || slices.Contains(st.Criteria, "") {
		faults.Addf("acceptance_criteria must hold at least one criterion, and no empty one")
	}
	for _, f := range slices.Concat(st.Findings, st.Traps) {
		faults.Need("a finding", "fact", f.Fact)
		if !f.cites() {
			continue
		}
		if _, err := cite(f.Source); err != nil {
			faults.Addf("a finding has the source %q, but %v", f.Source, err)
		}
	}
	for i, a := range st.Assumptions {
		faults.Need(fmt.Sprintf("assumption %d", i+1), "title", a.Title, "default", a.Default, "rationale", a.Rationale)
	}
	for i, f := range st.Decisions {
		f.check(&faults, fmt.Sprintf("decision %d", i+1))
	}
	if len(faults) > 0 {
		return faults
	}
	// The gates work from the file, so it must read back.
	if _, err := stage1.Parse("the file made from your reply", st.file("").Text("")); err != nil {
		faults.Addf("%v", err)
	}
	return faults
}

func (f fork) check(faults *agent.Faults, where string) {
	faults.Need(where, "title", f.Title, "context", f.Context, "because", f.Because, "risk_if_wrong", f.Risk)
	recommended := 0
	for _, o := range f.Options {
		faults.Need(where, "option label", o.Label)
		if o.Recommended {
			recommended++
		}
	}
	if len(f.Options) < 2 || len(f.Options) > 4 || recommended != 1 {
		faults.Addf("%s must have two to four options, and exactly one of them recommended; with one real option it is an assumption", where)
	}
}

// file returns the study as a stage1 file.
func (st study) file(task string) stage1.File {
	analysis := "**Elements**\n\n" + listOrNone(st.Elements) +
		"**Connections**\n\n" + listOrNone(st.Connections) +
		"**Dynamics**\n\n" + listOrNone(st.Dynamics)
	file := stage1.File{
		Title:    "Stage 1: " + st.Title,
		Task:     task,
		Criteria: st.Criteria,
		Before:   append(st.facts(), stage1.Section{Title: "ECD Analysis", Body: analysis}),
		After: []stage1.Section{
			{Title: "Risks Identified", Body: listOrNone(st.Risks)},
			{Title: "Recommended Approach", Body: st.Approach},
		},
	}
	for i, a := range st.Assumptions {
		file.Assumptions = append(file.Assumptions, stage1.Assumption{
			ID: fmt.Sprintf("A%d", i+1), Title: a.Title, Default: a.Default, Rationale: a.Rationale,
		})
	}
	for i, f := range st.Decisions {
		file.Decisions = append(file.Decisions, f.decision(fmt.Sprintf("D%d", i+1)))
	}
	return file
}

// facts puts the traps before the findings, because the first places that the file cites are the surest to be shown.
func (st study) facts() []stage1.Section {
	var sections []stage1.Section
	if len(st.Settled) > 0 {
		sections = append(sections, stage1.Section{Title: "Settled by the Design", Body: listOrNone(st.Settled)})
	}
	if len(st.Traps) > 0 {
		sections = append(sections, stage1.Section{Title: "Traps", Body: listOrNone(linesOf(st.Traps))})
	}
	return append(sections, stage1.Section{Title: "Research Findings", Body: listOrNone(linesOf(st.Findings))})
}

func linesOf(findings []finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, f.line())
	}
	return lines
}

func (f finding) cites() bool { return !strings.EqualFold(f.Source, noSource) }

func (f finding) line() string {
	if !f.cites() {
		return f.Fact
	}
	return f.Fact + " (" + markdown.Code(f.Source) + ")"
}

func (f fork) decision(id string) stage1.Decision {
	d := stage1.Decision{ID: id, Title: f.Title, Tier: f.Tier, Context: f.Context, Risk: f.Risk}
	for i, o := range f.Options {
		letter := gates.Letter(i)
		d.Options = append(d.Options, stage1.Option{ID: letter, Label: o.Label, Why: o.Why})
		if o.Recommended {
			d.Recommended = letter
			d.Recommendation = letter + ", because " + strings.TrimPrefix(f.Because, "because ")
		}
	}
	return d
}

func listOrNone(items []string) string {
	if len(items) == 0 {
		return "None.\n\n"
	}
	var p markdown.Page
	p.Items(items)
	return p.String()
}
