package detail

import (
	"cmp"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/store/format/blueprint"
	"gatehouse/store/format/stage1"
)

// A draft is the specialist's reply at the second stage. It has no table of the
// operator's answers: code writes that.
type draft struct {
	Title       string            `json:"title"`
	Task        string            `json:"task" jsonschema:"the task in a sentence or two, with what it depends on"`
	Criteria    []string          `json:"acceptance_criteria" jsonschema:"empty if the research lists them; otherwise each one testable, with one verb"`
	Findings    []string          `json:"findings" jsonschema:"the facts from the research that shape this blueprint, each with its source"`
	Approach    string            `json:"approach" jsonschema:"the strategy and its reasons, in markdown without headings"`
	Parts       []part            `json:"deliverable"`
	Choices     []ownChoice       `json:"choices" jsonschema:"each choice that you had to make yourself"`
	Mapping     []mapping         `json:"acceptance_mapping"`
	Integration []string          `json:"integration_points"`
	OpenItems   []string          `json:"open_items" jsonschema:"what must be verified while building"`
	Handoff     blueprint.Handoff `json:"handoff"`
}

type part struct {
	Title string `json:"title"`
	Body  string `json:"body" jsonschema:"markdown without headings"`
}

// An ownChoice is one that the specialist had to make while writing.
type ownChoice struct {
	Choice    string `json:"choice"`
	Rationale string `json:"rationale"`
	TracedTo  string `json:"traced_to"`
}

// A mapping says which part satisfies a criterion.
type mapping struct {
	Criterion string `json:"criterion" jsonschema:"AC1, AC2 and so on, in the order of the criteria"`
	Part      string `json:"part" jsonschema:"the exact title of a part of the deliverable"`
	How       string `json:"how"`
}

// untraced is what a choice with no support is traced to.
const untraced = "none"

// A basis is what code knows of a blueprint before any draft.
type basis struct {
	// task and criteria are the research's. Where it has none, the draft's are used.
	task     string
	criteria []string
	answers  []resolution
	// source says where an answer came from.
	source func(resolution) string
	// notes say where the blueprint came from.
	notes []string
}

// traces returns what a choice may be traced to.
func (b basis) traces() []string {
	traces := []string{untraced, "research", "standard", "operator"}
	for _, r := range b.answers {
		traces = append(traces, r.ID)
	}
	return traces
}

// settle gives the draft the research's criteria, and returns what is wrong with it.
func (d *draft) settle(b basis) []string {
	if len(b.criteria) > 0 {
		d.Criteria = b.criteria
	}
	var faults agent.Faults
	faults.Need("the blueprint", "title", d.Title, "task", d.Task, "approach", d.Approach)
	faults.Need("the blueprint", "producer", d.Handoff.Producer, "output_format", d.Handoff.Format)
	faults.Need("the blueprint", "output_filename", d.Handoff.Filename, "output_directory", d.Handoff.Directory)
	if len(d.Criteria) == 0 || slices.Contains(d.Criteria, "") || len(d.Parts) == 0 {
		faults.Addf("there must be at least one acceptance criterion, none of them empty, and at least one part of the deliverable")
	}
	for _, p := range d.Parts {
		faults.Need("a part of the deliverable", "title", p.Title, "body", p.Body)
	}
	traces := b.traces()
	for _, c := range d.Choices {
		faults.Need("a choice", "choice", c.Choice, "rationale", c.Rationale)
		if !slices.Contains(traces, c.TracedTo) {
			faults.Addf("a choice is traced to %q, which does not exist", c.TracedTo)
		}
	}
	d.checkMapping(&faults)
	if len(faults) > 0 {
		return faults
	}
	return blueprint.Faults(d.assemble(b).Text())
}

// checkMapping wants each criterion mapped once, to a part that exists.
func (d *draft) checkMapping(faults *agent.Faults) {
	var ids, mapped []string
	for i := range d.Criteria {
		ids = append(ids, stage1.CriterionID(i))
	}
	for _, m := range d.Mapping {
		mapped = append(mapped, m.Criterion)
		faults.Need("the mapping of "+m.Criterion, "how", m.How)
		if _, exists := d.partNumber(m.Part); !exists {
			faults.Addf("%s is mapped to %q, which is not the title of a part of the deliverable", m.Criterion, m.Part)
		}
	}
	faults.Once("acceptance_mapping", ids, mapped)
}

// partNumber counts from 1.
func (d *draft) partNumber(title string) (int, bool) {
	for i, p := range d.Parts {
		if strings.EqualFold(p.Title, title) {
			return i + 1, true
		}
	}
	return 0, false
}

// assemble joins a settled draft with what code knows.
func (d *draft) assemble(from basis) blueprint.Blueprint {
	b := blueprint.Blueprint{
		Title:       d.Title,
		Task:        cmp.Or(from.task, d.Task),
		Notes:       from.notes,
		Criteria:    d.mappedCriteria(),
		Findings:    d.Findings,
		Approach:    d.Approach,
		Integration: d.Integration,
		OpenItems:   slices.Clone(d.OpenItems),
		Handoff:     d.Handoff,
	}
	for _, r := range from.answers {
		b.Answers = append(b.Answers, blueprint.Answer{ID: r.ID, Title: r.Title, Resolution: r.words(), Source: from.source(r)})
	}
	for _, p := range d.Parts {
		b.Parts = append(b.Parts, blueprint.Part(p))
	}
	for _, c := range d.Choices {
		if c.TracedTo == untraced {
			b.OpenItems = append(b.OpenItems, "Chosen without support in the research or the answers: "+sentence(c.Choice)+" "+c.Rationale)
		} else {
			b.Derived = append(b.Derived, blueprint.Derived(c))
		}
	}
	return b
}

// mappedCriteria keeps the order of the criteria, whatever that of the mapping.
func (d *draft) mappedCriteria() []blueprint.Criterion {
	var criteria []blueprint.Criterion
	for i, text := range d.Criteria {
		for _, m := range d.Mapping {
			if m.Criterion == stage1.CriterionID(i) {
				number, _ := d.partNumber(m.Part) // settle has seen that it exists
				criteria = append(criteria, blueprint.Criterion{ID: m.Criterion, Text: text, How: m.How, Part: number})
			}
		}
	}
	return criteria
}
