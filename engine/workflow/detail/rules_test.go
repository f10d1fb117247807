package detail

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/blueprint"
	"gatehouse/store/format/stage1"
)

func TestInputIsValidated(t *testing.T) {
	const twoFiles = "the stage1 file and the decisions file must be two files"
	for _, c := range []struct {
		name   string
		change func(*Input)
		want   string
	}{
		{name: "valid", change: func(*Input) {}, want: "<nil>"},
		{name: "no research", change: func(in *Input) { in.Stage1 = "" }, want: twoFiles},
		{name: "no answers", change: func(in *Input) { in.Decisions = "" }, want: twoFiles},
		{name: "one file for both", change: func(in *Input) { in.Decisions = in.Stage1 }, want: twoFiles},
		{
			name: "rigor", change: func(in *Input) { in.Rigor = "lax" },
			want: `"lax" is not a rigor; use thorough, standard, light or minimal`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			input := onStage1()
			c.change(&input)
			testkit.T{TB: t}.Equal(fmt.Sprint(input.Validate()), c.want)
		})
	}
}

func TestWhereTheBlueprintGoes(t *testing.T) {
	for research, want := range map[string]string{
		"docs/detail/api-stage1.md":   "docs/detail/blueprints/api.md",
		"notes/scratch/api-stage1.md": "notes/blueprints/api.md",
		"research.txt":                "blueprints/research.md",
	} {
		testkit.T{TB: t}.Equal(Input{Stage1: research}.Blueprint(), want)
	}
}

func soundStudy() study {
	return study{
		Title:       "Retries",
		Criteria:    []string{"It retries"},
		Findings:    []finding{{Fact: "It tries once", Source: "send.py:1"}, {Fact: "There is no queue", Source: "none"}},
		Assumptions: []assumption{{Title: "Timeout", Default: "Ten seconds", Rationale: "As today"}},
		Decisions: []fork{{
			Title: "How long", Tier: "USER", Context: "Outages vary.", Because: "news goes stale", Risk: "Lost events",
			Options: []option{{Label: "A day", Recommended: true}, {Label: "A week"}},
		}},
		Approach: "Use an outbox.",
	}
}

func TestAStudyIsChecked(t *testing.T) {
	const (
		noCriteria = "acceptance_criteria must hold at least one criterion, and no empty one"
		badOptions = "decision 1 must have two to four options, and exactly one of them recommended; with one real option it is an assumption"
	)
	cite := func(source string) ([]repo.Passage, error) {
		if source != "send.py:1" {
			return nil, errors.New("there is no such line")
		}
		return []repo.Passage{{Path: "send.py", From: 1, To: 1, Lines: []string{"post(event)"}}}, nil
	}
	withOptions := func(recommended ...bool) func(*study) {
		return func(st *study) {
			st.Decisions[0].Options = nil
			for i, is := range recommended {
				st.Decisions[0].Options = append(st.Decisions[0].Options, option{Label: fmt.Sprint("Way ", i), Recommended: is})
			}
		}
	}
	for _, c := range []struct {
		name   string
		change func(*study)
		want   string
	}{
		{name: "sound", change: func(*study) {}},
		{name: "no decision at all", change: func(st *study) { st.Decisions = nil }},
		{name: "four options", change: withOptions(false, false, false, true)},
		{name: "no title", change: func(st *study) { st.Title = " " }, want: "the reply has an empty title"},
		{name: "no criterion", change: func(st *study) { st.Criteria = nil }, want: noCriteria},
		{name: "an empty criterion", change: func(st *study) { st.Criteria = []string{"It retries", ""} }, want: noCriteria},
		{name: "an empty fact", change: func(st *study) { st.Findings[1].Fact = "" }, want: "a finding has an empty fact"},
		{
			name:   "an invented source",
			change: func(st *study) { st.Findings[0].Source = "send.py:9" },
			want:   `a finding has the source "send.py:9", but there is no such line`,
		},
		{name: "no default", change: func(st *study) { st.Assumptions[0].Default = "" }, want: "assumption 1 has an empty default"},
		{name: "no risk", change: func(st *study) { st.Decisions[0].Risk = "" }, want: "decision 1 has an empty risk_if_wrong"},
		{name: "no label", change: func(st *study) { st.Decisions[0].Options[1].Label = "" }, want: "decision 1 has an empty option label"},
		{name: "one option", change: withOptions(true), want: badOptions},
		{name: "five options", change: withOptions(true, false, false, false, false), want: badOptions},
		{name: "no recommendation", change: withOptions(false, false), want: badOptions},
		{name: "two recommendations", change: withOptions(true, true), want: badOptions},
	} {
		t.Run(c.name, func(t *testing.T) {
			st := soundStudy()
			c.change(&st)
			testkit.T{TB: t}.Equal(strings.Join(st.faults(cite), "\n"), c.want)
		})
	}
}

func soundDraft() draft {
	return draft{
		Title:    "Retries",
		Task:     "Retry webhooks.",
		Criteria: []string{"It retries", "It gives up"},
		Approach: "Use an outbox.",
		Parts:    []part{{Title: "The table", Body: "Add it."}, {Title: "The worker", Body: "Write it."}},
		Choices:  []ownChoice{{Choice: "Batches of 100", Rationale: "They are short.", TracedTo: "D1"}},
		Mapping: []mapping{
			{Criterion: "AC2", Part: "the WORKER", How: "It counts."},
			{Criterion: "AC1", Part: "The table", How: "It keeps events."},
		},
		Handoff: blueprint.Handoff{Producer: "code-writer", Format: "Python", Filename: "worker.py", Directory: "app"},
	}
}

func TestADraftIsChecked(t *testing.T) {
	const tooLittle = "there must be at least one acceptance criterion, none of them empty, and at least one part of the deliverable"
	for _, c := range []struct {
		name   string
		change func(*draft)
		// criteria are the research's.
		criteria []string
		want     string
	}{
		{name: "sound", change: func(*draft) {}},
		{name: "the research's criteria fill in", change: func(d *draft) { d.Criteria = nil }, criteria: []string{"One", "Two"}},
		{
			name:     "the research's criteria beat the draft's",
			change:   func(*draft) {},
			criteria: []string{"One", "Two", "Three"},
			want:     "acceptance_mapping leaves out AC3",
		},
		{name: "no file name", change: func(d *draft) { d.Handoff.Filename = "" }, want: "the blueprint has an empty output_filename"},
		{name: "an empty criterion", change: func(d *draft) { d.Criteria[0] = "" }, want: tooLittle},
		{name: "an empty part", change: func(d *draft) { d.Parts[0].Body = "" }, want: "a part of the deliverable has an empty body"},
		{name: "no rationale", change: func(d *draft) { d.Choices[0].Rationale = "" }, want: "a choice has an empty rationale"},
		{
			name:   "traced to an answer that there is not",
			change: func(d *draft) { d.Choices[0].TracedTo = "D2" },
			want:   `a choice is traced to "D2", which does not exist`,
		},
		{
			name:   "mapped to a part that there is not",
			change: func(d *draft) { d.Mapping[0].Part = "The cache" },
			want:   `AC2 is mapped to "The cache", which is not the title of a part of the deliverable`,
		},
		{
			name:   "mapped twice",
			change: func(d *draft) { d.Mapping[0].Criterion = "AC1" },
			want:   "acceptance_mapping lists AC1 more than once\nacceptance_mapping leaves out AC2",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := soundDraft()
			c.change(&d)
			faults := d.settle(basis{criteria: c.criteria, answers: []resolution{{ID: "D1"}}, source: resolution.how})
			testkit.T{TB: t}.Equal(strings.Join(faults, "\n"), c.want)
		})
	}
}

func TestABlueprintOrdersItsCriteriaAndListsGuessesAsOpen(t *testing.T) {
	is := testkit.T{TB: t}
	d := soundDraft()
	d.Choices = append(d.Choices, ownChoice{Choice: "Ten workers", Rationale: "It feels right.", TracedTo: "none"})
	b := d.assemble(basis{})
	is.Equal(b.Criteria, []blueprint.Criterion{
		{ID: "AC1", Text: "It retries", How: "It keeps events.", Part: 1},
		{ID: "AC2", Text: "It gives up", How: "It counts.", Part: 2},
	})
	is.Equal(b.Derived, []blueprint.Derived{{Choice: "Batches of 100", Rationale: "They are short.", TracedTo: "D1"}})
	is.Equal(b.OpenItems, []string{"Chosen without support in the research or the answers: Ten workers. It feels right."})
}

func TestTriageStartsWithOnlyWhatUsersSeeTicked(t *testing.T) {
	for _, c := range []struct {
		tier, label string
		selected    bool
	}{
		{tier: "USER", label: "D1 Waking (users see it)", selected: true},
		{tier: "SPEC", label: "D1 Waking (hard to undo)"},
		{tier: "SILENT", label: "D1 Waking (easy to undo)"},
		{tier: "UNCLASSIFIED", label: "D1 Waking"},
		{tier: "", label: "D1 Waking"},
	} {
		t.Run(c.tier, func(t *testing.T) {
			d := stage1.Decision{
				ID: "D1", Title: "Waking", Tier: c.tier, Recommended: "B",
				Options: []stage1.Option{{ID: "A", Label: "Listen"}, {ID: "B", Label: "Poll"}},
			}
			want := []gates.Choice{{ID: "D1", Label: c.label, Selected: c.selected, Next: "If not ticked: Poll"}}
			testkit.T{TB: t}.Equal(triageGate([]stage1.Decision{d}).Choices, want)
		})
	}
}

func TestAChoiceWithNoCaseIsAnError(t *testing.T) {
	unknown := gates.Answer{Choices: []string{"retired"}}
	_, atAssumption := reviewedEntry(stage1.Assumption{ID: "A1"}, unknown)
	for name, err := range map[string]error{
		"an assumption":             atAssumption,
		"the watch on the research": (&researchWatch{}).resolve("key", "text", unknown),
		"the watch on the answers":  (&session{}).resolveAnswers("key", "text", unknown),
	} {
		t.Run(name, func(t *testing.T) {
			testkit.T{TB: t}.Contains(fmt.Sprint(err), `is answered "retired"`, "has no such choice")
		})
	}
}
