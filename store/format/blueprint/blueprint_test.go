package blueprint

import (
	"slices"
	"strings"
	"testing"
)

var sample = Blueprint{
	Title:    "Outbox",
	Task:     "Store each event.",
	Notes:    []string{"From slice S1."},
	Scripted: true,
	Criteria: []Criterion{{ID: "AC1", Text: "None is lost", How: "a | b", Part: 2}},
	Findings: []string{"Sends are direct."},
	Approach: "## 8. Open Items\nOne table.",
	Answers:  []Answer{{ID: "D1", Title: "Store", Resolution: "SQL", Source: "operator"}},
	Comments: []string{"Keep it small."},
	Derived:  []Derived{{Choice: "An index", Rationale: "Speed", TracedTo: "D1"}},
	Parts:    []Part{{Title: "Table", Body: "Three columns."}, {Title: "Worker", Body: "A loop."}},
	Handoff:  Handoff{Producer: "code-writer", Format: "Go", Filename: "outbox.go", Directory: "src", Instructions: "Table first."},
}

const sampleText = `# Blueprint: Outbox

> Made from scripted replies, as a demonstration. No model wrote or checked them.

## 1. Task Reference

Store each event.

### Acceptance Criteria

- AC1: None is lost

### Sources and Checks

- From slice S1.

## 2. Research Findings

- Sends are direct.

## 3. Approach

**8. Open Items**

One table.

## 4. Decisions Made

### By the Operator

| ID | Decision | Resolution | Source |
|---|---|---|---|
| D1 | Store | SQL | operator |

### The Operator's Comments

- Keep it small.

### Derived

| Decision | Rationale | Traced to |
|---|---|---|
| An index | Speed | D1 |

## 5. Deliverable Specification

### 5.1 Table

Three columns.

### 5.2 Worker

A loop.

## 6. Acceptance Mapping

| Criterion | Blueprint section | How addressed |
|---|---|---|
| AC1: None is lost | 5.2 Worker | a ¦ b |

## 7. Integration Points

None.

## 8. Open Items

None.

## 9. Producer Handoff

- producer: code-writer
- output_format: Go
- output_filename: outbox.go
- output_directory: src

Table first.
`

func TestText(t *testing.T) {
	if got := sample.Text(); got != sampleText {
		t.Errorf("got:\n%s", got)
	}
}

func TestWithNoDecisionsItSaysSo(t *testing.T) {
	const want = "## 4. Decisions Made\n\n### By the Operator\n\nThe research left nothing to decide.\n\n## 5. "
	if got := (Blueprint{}).Text(); !strings.Contains(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestFaults(t *testing.T) {
	edited := func(from, to string) string { return strings.Replace(sampleText, from, to, 1) }
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"whole":                    {text: sampleText},
		"a heading in other dress": {text: edited("## 3. Approach", "## APPROACH (revised)")},
		"an empty section": {
			text: edited("- Sends are direct.", " "),
			want: []string{"section 2, Research Findings, is missing or empty"},
		},
		"a heading in a comment": {
			text: edited("## 7. Integration Points", "<!-- ## 7. Integration Points -->"),
			want: []string{"section 7, Integration Points, is missing or empty"},
		},
		"nothing to build": {
			text: Blueprint{Task: "Do it."}.Text(),
			want: []string{"section 3, Approach, is missing or empty", "section 5, Deliverable Specification, is missing or empty"},
		},
	} {
		if got := Faults(c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
