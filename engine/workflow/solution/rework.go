package solution

import (
	"cmp"
	"fmt"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/workflow/internal/review"
	"slices"
	"strconv"
	"strings"
)

// A rework is a change to a design. Its author gives only what differs, and code keeps the
// rest word for word.
type rework struct {
	Responses    []review.Response `json:"responses,omitempty" jsonschema:"one for each finding"`
	Entries      []entryEdit       `json:"entries"`
	Architecture []decision        `json:"architecture_decisions" jsonschema:"new ones, and changed ones under their area"`
	UX           []decision        `json:"ux_decisions"`
	Sketches     []sketch          `json:"sketches" jsonschema:"new ones, and changed ones under their title"`
	Dropped      []string          `json:"dropped" jsonschema:"the areas of decisions and titles of sketches to take out"`
	HardGates    []gateEdit        `json:"hard_gates" jsonschema:"only one whose result changes"`
	Coverage     []mapping         `json:"coverage_map" jsonschema:"only rows that are missing, or no longer true"`
	ChangeLog    []string          `json:"change_log" jsonschema:"a short line for each change that you make, and where it came from"`
	Differences  []string          `json:"differences_from_earlier,omitempty" jsonschema:"how this design differs from the earlier Alternative"`
	// Made is the result, as code worked it out.
	Made *elaboration `json:"made,omitempty"`
}

type entryEdit struct {
	Entry string `json:"entry" jsonschema:"its label, such as known_limits.2; or known_limits.new to add one"`
	Text  string `json:"text" jsonschema:"the whole entry; empty to take it out"`
}

type gateEdit struct {
	Test string `json:"test"`
	hardTest
}

const (
	abstractionTest    = "abstraction_test"
	responsibilityTest = "responsibility_alignment_test"
)

// A section is a list of a design's entries, under the name that labels them.
type section struct {
	name    string
	entries *[]string
}

// sections returns those of d. The description's entries are its paragraphs.
func (d *design) sections(paragraphs *[]string) []section {
	*paragraphs = strings.Split(d.Description, "\n\n")
	return []section{
		{name: "description", entries: paragraphs},
		{name: "behaviour_changes", entries: &d.Changes},
		{name: "failure_and_rollback", entries: &d.Failure},
		{name: "rejected_alternatives", entries: &d.Rejected},
		{name: "known_limits", entries: &d.Limits},
		{name: "test_plan", entries: &d.TestPlan},
		{name: "assumptions", entries: &d.Assumptions},
	}
}

// labelled returns the design as models are shown it, with a name for each piece that can be changed.
func (d design) labelled() string {
	var b strings.Builder
	var paragraphs []string
	all := d.sections(&paragraphs)
	all[0].write(&b)
	writeDecisions(&b, "architecture_decisions", d.Architecture)
	writeDecisions(&b, "ux_decisions", d.UX)
	for _, sk := range d.Sketches {
		fmt.Fprintf(&b, "\n[sketch] title: %s · language: %s\n%s\n", sk.Title, sk.Language, sk.Code)
	}
	for _, sec := range all[1:] {
		sec.write(&b)
	}
	fmt.Fprintf(&b, "\n[%s] %s: %s\n", abstractionTest, d.Tests.Abstraction.standing(), d.Tests.Abstraction.Reasoning)
	fmt.Fprintf(&b, "[%s] %s: %s\n", responsibilityTest, d.Tests.Responsibility.standing(), d.Tests.Responsibility.Reasoning)
	return b.String()
}

func (sec section) write(b *strings.Builder) {
	b.WriteString("\n")
	for i, text := range *sec.entries {
		fmt.Fprintf(b, "[%s.%d] %s\n", sec.name, i+1, text)
	}
}

func writeDecisions(b *strings.Builder, name string, decisions []decision) {
	for _, dec := range decisions {
		fmt.Fprintf(b, "\n[%s] area: %s\nchoice: %s\nrationale: %s\nanchor: %s · file_anchor: %s\n",
			name, dec.Area, dec.Choice, dec.Rationale, dec.Anchor, dec.File)
	}
}

func (d design) exhibit() exhibit { return exhibit{Name: "design", Text: d.labelled()} }

// work shows the design and its coverage map.
func (e elaboration) work(list checklist) string {
	return work(e.Design.exhibit(), exhibit{Name: "coverage map", Text: e.labelledCoverage(list)})
}

// labelledCoverage returns the coverage map, and names the requirements that it lacks.
func (e elaboration) labelledCoverage(list checklist) string {
	var b strings.Builder
	missing := list.ids()
	for _, m := range e.Coverage {
		fmt.Fprintf(&b, "%s, %s: %s (decisions: %s)\n", m.Requirement, m.Status, m.How, strings.Join(m.Decisions, "; "))
		missing = slices.DeleteFunc(missing, func(id string) bool { return id == m.Requirement })
	}
	if len(missing) > 0 {
		fmt.Fprintf(&b, "Rows are missing for %s.\n", strings.Join(missing, ", "))
	}
	return b.String()
}

// apply returns base with the changes made. It leaves base as it is.
func (r rework) apply(base elaboration) (elaboration, agent.Faults) {
	d := base.Design
	faults := d.editEntries(r.Entries)
	for _, name := range r.Dropped {
		isSketch := slices.ContainsFunc(d.Sketches, func(sk sketch) bool { return strings.EqualFold(sk.Title, name) })
		if !isSketch && !d.decides(name) {
			faults.Addf("dropped names %q, which is neither the area of a decision nor the title of a sketch", name)
		}
	}
	// A decision that is given in one list leaves the other.
	d.Architecture = merged(d.Architecture, r.Architecture, slices.Concat(r.Dropped, names(r.UX)))
	d.UX = merged(d.UX, r.UX, slices.Concat(r.Dropped, names(r.Architecture)))
	d.Sketches = merged(d.Sketches, r.Sketches, r.Dropped)
	for _, edit := range r.HardGates {
		if edit.Test == abstractionTest {
			d.Tests.Abstraction = edit.hardTest
		} else {
			d.Tests.Responsibility = edit.hardTest
		}
	}
	made := elaboration{
		Design:      d,
		Coverage:    merged(base.Coverage, r.Coverage, nil),
		ChangeLog:   slices.Concat(base.ChangeLog, r.ChangeLog),
		Differences: slices.Concat(base.Differences, r.Differences),
	}
	for i := range made.Coverage {
		made.Coverage[i].tidy(d)
	}
	return made, faults
}

// tidy drops what a row says that no longer fits. That misleads nobody, so it is no fault.
func (m *mapping) tidy(d design) {
	m.Decisions = slices.DeleteFunc(append([]string{}, m.Decisions...), func(area string) bool { return !d.decides(area) })
	if m.Status == pulled && m.From == none {
		m.Status = added
	}
}

// editEntries goes by the labels that the author was shown, however many entries come and go.
func (d *design) editEntries(edits []entryEdit) agent.Faults {
	var faults agent.Faults
	var paragraphs []string
	all := d.sections(&paragraphs)
	shown := map[string]int{}
	for _, sec := range all {
		*sec.entries = append([]string{}, *sec.entries...)
		shown[sec.name] = len(*sec.entries)
	}
	for _, edit := range edits {
		name, number, _ := strings.Cut(strings.Trim(edit.Entry, "[] "), ".")
		i := slices.IndexFunc(all, func(sec section) bool { return sec.name == name })
		n, err := strconv.Atoi(number)
		switch {
		case i >= 0 && (number == "new" || n > shown[name]):
			*all[i].entries = append(*all[i].entries, edit.Text)
		case i >= 0 && err == nil && n > 0:
			(*all[i].entries)[n-1] = edit.Text
		default:
			faults.Addf("no entry has the label %q; give one that the design shows, or a section's name and .new", edit.Entry)
		}
	}
	for _, sec := range all {
		*sec.entries = slices.DeleteFunc(*sec.entries, func(text string) bool { return text == "" })
	}
	d.Description = strings.Join(paragraphs, "\n\n")
	return faults
}

// A piece is something that an author can replace by giving another of the same name.
type piece[T any] interface {
	key() string
	// over returns the piece, with the old one's text wherever it has none.
	over(old T) T
}

func (d decision) key() string { return d.Area }
func (sk sketch) key() string  { return sk.Title }
func (m mapping) key() string  { return m.Requirement }

func (d decision) over(old decision) decision {
	d.Choice = cmp.Or(d.Choice, old.Choice)
	d.Rationale = cmp.Or(d.Rationale, old.Rationale)
	return d
}

func (sk sketch) over(old sketch) sketch {
	sk.Code = cmp.Or(sk.Code, old.Code)
	return sk
}

func (m mapping) over(old mapping) mapping {
	m.How = cmp.Or(m.How, old.How)
	return m
}

func names[T piece[T]](pieces []T) []string {
	var all []string
	for _, p := range pieces {
		all = append(all, p.key())
	}
	return all
}

// merged returns the pieces without the dropped ones, with each given one in its namesake's place or at the end.
func merged[T piece[T]](pieces, given []T, dropped []string) []T {
	all := slices.DeleteFunc(append([]T{}, pieces...), func(p T) bool {
		return slices.ContainsFunc(dropped, func(name string) bool { return strings.EqualFold(name, p.key()) })
	})
	for _, g := range given {
		if i := slices.IndexFunc(all, func(p T) bool { return strings.EqualFold(p.key(), g.key()) }); i >= 0 {
			all[i] = g.over(all[i])
		} else {
			all = append(all, g)
		}
	}
	return all
}

// A reworking is one author's task on a design.
type reworking struct {
	key, role, purpose string
	tier               llm.Tier
	prompt             string
	base               elaboration
	// rivals are the candidates that it may take from.
	rivals []candidate
	// responds is true if it is given findings, and unmapped if the design needs no coverage map yet.
	responds, unmapped bool
}

// rework has the task done, and returns the reply with what it makes.
func (s *session) rework(w reworking) (agent.Result[rework], error) {
	list := s.checklist()
	given := []design{w.base.Design}
	for _, c := range w.rivals {
		given = append(given, c.Value)
	}
	var asks []string
	if w.responds {
		asks = append(asks, "responses")
	}
	hasEarlier := s.topic.Earlier != ""
	if hasEarlier && !w.unmapped {
		asks = append(asks, "differences_from_earlier")
	}
	sources := []string{none}
	for i := range s.input.Routine + s.input.Capable {
		sources = append(sources, fmt.Sprintf("c%d", i+1))
	}
	return judge(s, agent.Task[rework]{
		Key:          w.key,
		Role:         w.role,
		Purpose:      w.purpose,
		Tier:         w.tier,
		Looks:        true,
		Turns:        s.effort().revise.Turns,
		BytesInATurn: s.effort().revise.Bytes,
		Prompt:       w.prompt,
		Asks:         asks,
		Enums: agent.Enums{
			"anchor":         list.anchors(),
			"file_anchor":    s.citable(),
			"requirement":    list.ids(),
			"status":         {covered, pulled, added, gap},
			"from_candidate": sources,
			"test":           {abstractionTest, responsibilityTest},
			"action":         review.Actions(),
		},
		Check: func(r *rework) []string {
			made, faults := r.apply(w.base)
			r.Made = &made
			faults = append(faults, s.settleDesign(&made.Design, list, given...)...)
			if w.unmapped {
				return faults
			}
			return append(faults, made.settle(list, hasEarlier)...)
		},
	})
}

// citable returns the values of file_anchor: any, unless no repository is on show.
func (s *session) citable() []string {
	if s.caller.Repo == nil {
		return []string{none}
	}
	return nil
}
