package export_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatehouse/export"
	"gatehouse/internal/testkit"
	"gatehouse/record"
	"gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

const thoughtText = `# Discovery
## Guiding Policy
Lose no event.
## Desired Outcome
Shops catch up.
## Desired Solution
A queue.
## Metrics
OMTM: events delivered
`

// A project is a folder with an approved design, which a test may change before it exports.
type project struct {
	testkit.T
	root, topic string
	design      design.Alternative
}

func newProject(t *testing.T) *project {
	p := &project{T: testkit.T{TB: t}, root: t.TempDir(), topic: "web-hooks"}
	parsed, err := thought.Parse("x", thoughtText)
	p.Must(err)
	slice := func(id, name, target string, after ...string) design.Slice {
		return design.Slice{
			ID: id, Name: name, Description: name + " works.", Type: "implementation", Model: "routine",
			WriteTargets: []string{target}, DependsOn: after,
		}
	}
	outbox := slice("S1", "Outbox", "db.go")
	outbox.Delivers = []string{"R1"}
	verify := slice("S3", "Verify", "all_test.go", "S1", "S2")
	verify.Type = "implementation_verification"
	p.design = design.Alternative{
		Session: "00000001", Date: "2026-01-02", Hash: parsed.Hash, Digest: parsed.Digest(), Ranking: "A lasts",
		Description: "Events wait.\n\nA worker sends them.",
		Architecture: []design.Decision{
			{Area: "Storage", Choice: "A table.", Rationale: "It lasts.", Anchor: "Lose no event.", Source: "Guiding Policy"},
		},
		UX:          []design.Decision{{Area: "Page", Choice: "A list.", Rationale: "It is plain."}},
		Assumptions: []string{"One server"},
		Coverage: []design.Coverage{
			{ID: "R1", Tier: 1, Source: "Guiding Policy", Text: "Lose no event.", Status: "covered", How: "It is stored."},
			{ID: "R2", Tier: 1, Source: "Metrics", Text: "OMTM: events delivered", Status: "covered", How: "It is counted."},
		},
		Slices: []design.Slice{outbox, slice("S2", "Page", "page.go"), verify},
		Candidates: []design.Candidate{
			{ID: "A", Rank: 1, Angle: "safe", Summary: "A table.", Strongest: "safety", GivesUp: "speed"},
			{ID: "B", Rank: 2, Angle: "quick", Summary: "Memory."},
		},
		Approvals: []design.Approval{{Of: "Design", By: "ann", At: "noon", Via: "app", Seen: "abc123"}},
	}
	return p
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.root, name)
	p.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.Must(os.WriteFile(path, []byte(text), 0o644))
}

func (p *project) export(format string) map[string]string {
	p.write("x_THOUGHT.md", thoughtText)
	p.write(p.topic+"_DESIGN.md", design.File{Parent: "x_THOUGHT"}.Choose("", p.design))
	r, err := record.Read(filepath.Join(p.root, p.topic+"_DESIGN.md"))
	p.Must(err)
	return export.Files(format, r, p.root)
}

func paths(files map[string]string) []string { return slices.Sorted(maps.Keys(files)) }

func TestThePathsOfEachFormat(t *testing.T) {
	want := map[string][]string{
		"adr": {"docs/decisions/0001-web-hooks.md"},
		"speckit": {
			".specify/feature.json", "specs/001-web-hooks/plan.md", "specs/001-web-hooks/spec.md", "specs/001-web-hooks/tasks.md",
		},
		"openspec": {
			"openspec/changes/web-hooks/.openspec.yaml",
			"openspec/changes/web-hooks/design.md",
			"openspec/changes/web-hooks/proposal.md",
			"openspec/changes/web-hooks/specs/web-hooks/spec.md",
			"openspec/changes/web-hooks/tasks.md",
			"openspec/config.yaml",
		},
		"issues":  {"issues/web-hooks/01-s1-outbox.md", "issues/web-hooks/02-s2-page.md", "issues/web-hooks/03-s3-verify.md"},
		"mermaid": {""},
		"json":    {""},
	}
	p := newProject(t)
	for _, format := range export.Formats {
		p.Equal(paths(p.export(format)), want[format])
	}
}

func TestNumbersFollowOthersAndASecondExportKeepsThem(t *testing.T) {
	for format, want := range map[string]string{
		"adr":     "docs/decisions/0005-web-hooks.md",
		"speckit": "specs/008-web-hooks/spec.md",
	} {
		p := newProject(t)
		p.write("docs/decisions/0004-other.md", "Theirs.")
		p.write("specs/007-other/spec.md", "Theirs.")
		p.write("specs/README.md", "Theirs.")
		for range 2 {
			files := p.export(format)
			p.Contains(strings.Join(paths(files), "\n"), want)
			for name, text := range files {
				p.write(name, text)
			}
		}
	}
}

func TestEveryFormatOwnsUpToDriftAndToScripts(t *testing.T) {
	const drift = `slice S1 has the model`
	for _, format := range export.Formats {
		p := newProject(t)
		all := func() string { return strings.Join(slices.Collect(maps.Values(p.export(format))), "\n") }
		p.Lacks(all(), drift, "Not as approved", "scripted replies", `"scripted": true`)

		p.design.Slices[0].Model = "best"
		p.design.Scripted = true
		if format == "json" {
			p.Contains(all(), drift, `"scripted": true`)
		} else {
			p.Contains(all(), "Not as approved: "+drift, "Made from scripted replies")
		}
	}
}

func TestADR(t *testing.T) {
	p := newProject(t)
	p.Contains(p.export("adr")["docs/decisions/0001-web-hooks.md"],
		"date: 2026-01-02\ndecision-makers: \"ann\"\n---\n\n# Web hooks\n",
		"## Decision Drivers\n\n* Lose no event.\n",
		"## Considered Options\n\n* Candidate A: safe\n* Candidate B: quick\n",
		`Chosen option: "Candidate A: safe", because it was ranked first, and was approved once it had been completed: A lasts.`,
		"\n* **Storage:** A table. *Why:* It lasts.\n",
		"* Good, because it is strongest on safety\n* Bad, because of what it gave up as a candidate, before it was completed: speed\n",
		"### Confirmation\n\nVerify works.\n\nOMTM: events delivered\n",
		"* From Alternative 1 of web-hooks_DESIGN.md, session 00000001.\n* Design approved by ann at noon via app.\n* It assumes: One server\n",
	)
	p.design.Candidates = nil
	p.Contains(p.export("adr")["docs/decisions/0001-web-hooks.md"],
		`Chosen option: "Web hooks", because it covers the requirements, and was approved.`)
}

func TestSpecKit(t *testing.T) {
	p := newProject(t)
	files := p.export("speckit")
	p.Equal(files[".specify/feature.json"], `{"feature_directory":"specs/001-web-hooks"}`+"\n")
	p.Contains(files["specs/001-web-hooks/spec.md"],
		"### User Story 2 - Page (Priority: P2)\n\nPage works.\n\n## Requirements\n",
		"- **FR-001**: System MUST meet this: Lose no event.\n\n## Success Criteria\n\n- **SC-001**: OMTM: events delivered\n",
	)
	p.Contains(files["specs/001-web-hooks/plan.md"], "## Project Structure\n\n- all_test.go\n- db.go\n- page.go\n")
	p.Contains(files["specs/001-web-hooks/tasks.md"],
		"## Phase 3: User Story 1 - Outbox (Priority: P1)\n",
		"- [ ] T001 [P] [US1] Outbox (S1) in db.go\n",
		"- [ ] T002 [P] [US2] Page (S2) in page.go\n",
		"## Phase 5: Polish & Cross-Cutting Concerns\n\nVerify works.\n\n- [ ] T003 Verify (S3) in all_test.go (depends on T001, T002)\n",
		"- Wave 1: S1, S2\n- Wave 2: S3\n",
	)
}

func TestSpecKitTasksThatWriteOneFileAreNotParallel(t *testing.T) {
	p := newProject(t)
	p.design.Slices[1].WriteTargets = []string{"db.go"}
	p.Contains(p.export("speckit")["specs/001-web-hooks/tasks.md"], "T001 [US1]", "T002 [US2]")
}

func TestOpenSpec(t *testing.T) {
	p := newProject(t)
	p.write("openspec/config.yaml", "schema: theirs\n")
	files := p.export("openspec")
	p.Lacks(strings.Join(paths(files), "\n"), "config.yaml")
	p.Equal(files["openspec/changes/web-hooks/specs/web-hooks/spec.md"], `## Purpose

From Alternative 1 of web-hooks_DESIGN.md, session 00000001.

## ADDED Requirements

### Requirement: Lose no event (R1)

The system SHALL meet this: Lose no event.

#### Scenario: R1 is met

- **WHEN** the change is tested against “Lose no event.”
- **THEN** It is stored.
`)
	p.Contains(files["openspec/changes/web-hooks/tasks.md"], "## 3. Verify\n\n- [ ] 3.1 Do S3, after S1, S2, and verify: Verify works.\n")
}

func TestOpenSpecHoldsTenRequirementsAtMost(t *testing.T) {
	for _, c := range []struct{ ours, requirements, scenarios int }{
		{ours: 0, requirements: 1, scenarios: 1},
		{ours: 10, requirements: 10, scenarios: 10},
		{ours: 11, requirements: 6, scenarios: 11},
		{ours: 30, requirements: 10, scenarios: 30},
	} {
		p := newProject(t)
		p.design.Coverage = nil
		for n := range c.ours {
			p.design.Coverage = append(p.design.Coverage, design.Coverage{ID: fmt.Sprint("R", n+1), Source: "Scope", Text: "Work."})
		}
		spec := p.export("openspec")["openspec/changes/web-hooks/specs/web-hooks/spec.md"]
		p.Equal(strings.Count(spec, "### Requirement: "), c.requirements)
		p.Equal(strings.Count(spec, "#### Scenario: "), c.scenarios)
	}
}

func TestAnOpenSpecIDIsASCII(t *testing.T) {
	p := newProject(t)
	p.topic = "検索 v2"
	p.Equal(paths(p.export("openspec"))[0], "openspec/changes/v2-6f9a3c/.openspec.yaml")
}

func TestAnIssuePutsItsOwnPartFirst(t *testing.T) {
	p := newProject(t)
	p.Equal(p.export("issues")["issues/web-hooks/01-s1-outbox.md"], `# web-hooks S1: Outbox

Outbox works.

**Depends on:** nothing

## Files

- db.go

## Requirements

- [ ] Lose no event.

## Decisions to carry out

- **Storage:** A table. *Why:* It lasts.

## Guiding Policy

- Lose no event.

## The design

Events wait.

A worker sends them.

- **Page:** A list. *Why:* It is plain.

From Alternative 1 of web-hooks_DESIGN.md, session 00000001. Key: `+"`gatehouse/00000001/S1`\n")
}

func TestMermaid(t *testing.T) {
	p := newProject(t)
	p.design.Slices[1].Name = `A "#1" <b>`
	p.Equal(p.export("mermaid")[""], `flowchart TD
    n1["S1: Outbox"]
    n2["S2: A #quot;#35;1#quot; #lt;b#gt;"]
    n3["S3: Verify"]
    n1 --> n3
    n2 --> n3
`)
	p.design.Slices = nil
	p.Equal(p.export("mermaid")[""], "flowchart TD\n    n1[\"S1: Build Web hooks\"]\n")
}

func TestJSON(t *testing.T) {
	p := newProject(t)
	var got map[string]any
	p.Must(json.Unmarshal([]byte(p.export("json")[""]), &got))
	p.Equal(slices.Sorted(maps.Keys(got)), []string{
		"alternative_n", "approvals", "architecture_decisions", "assumptions", "candidates", "comments", "coverage_map",
		"date", "description", "discovery_src_hash", "format", "problems", "requirements_digest", "scripted", "session",
		"slices", "topic", "ux_decisions", "verification", "waves",
	})
	p.Equal(got["format"], 1.0)
	p.Equal(got["topic"], "web-hooks")
	p.Equal(got["waves"], []any{[]any{"S1", "S2"}, []any{"S3"}})
	p.Equal(got["comments"], []any{})
	p.Equal(got["problems"], []any{})
}
