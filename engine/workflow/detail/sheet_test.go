package detail

import (
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/stage1"
)

// sheetWith returns two assumptions and three decisions, with the text of a decisions file.
func sheetWith(t testkit.T, answers string) sheet {
	t.Helper()
	research, err := stage1.Parse(stage1File, researchText(2, 3))
	t.Must(err)
	file, err := decisions.Parse(decisionsFile, answers)
	t.Must(err)
	return sheet{research: research, answers: file}
}

func TestItemsKeepTheOrderOfTheResearch(t *testing.T) {
	for _, c := range []struct {
		name, answers          string
		open, resolved, strays []string
		progress               string
		oneByOne               int
	}{
		{
			name:     "no answer",
			answers:  `{"decisions": []}`,
			open:     []string{"A1", "A2", "D1", "D2", "D3"},
			progress: "0 of 2 assumptions and 0 of 3 decisions",
		},
		{
			name: "answers in another order",
			answers: `{"decisions": [{"id": "D3", "chosen": "A"}, {"id": "D1", "chosen": "B", "resolved_by": "triage"}],
				"assumptions": [{"id": "A2", "status": "accepted"}]}`,
			open:     []string{"A1", "D2"},
			resolved: []string{"A2", "D1", "D3"},
			progress: "1 of 2 assumptions and 2 of 3 decisions",
			oneByOne: 1,
		},
		{
			name: "answers to items that the research lacks",
			answers: `{"decisions": [{"id": "D9", "chosen": "A", "resolved_by": "triage"}],
				"assumptions": [{"id": "A7", "status": "accepted"}]}`,
			open:     []string{"A1", "A2", "D1", "D2", "D3"},
			strays:   []string{"A7", "D9"},
			progress: "0 of 2 assumptions and 0 of 3 decisions",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			sh := sheetWith(is, c.answers)
			var open, resolved []string
			for _, a := range sh.openAssumptions() {
				open = append(open, a.ID)
			}
			for _, d := range sh.openDecisions() {
				open = append(open, d.ID)
			}
			for _, r := range sh.resolutions() {
				resolved = append(resolved, r.ID)
			}
			is.Equal(open, c.open)
			is.Equal(resolved, c.resolved)
			is.Equal(sh.strays(), c.strays)
			is.Equal(sh.progress(), c.progress)
			is.Equal(sh.decidedOneByOne(), c.oneByOne)
		})
	}
}

func TestWhenAnswersAreToOtherResearch(t *testing.T) {
	for _, c := range []struct {
		name, answers string
		want          bool
	}{
		{name: "the same digest", answers: `{"stage1_digest": "ours", "decisions": [{"id": "D1", "chosen": "A"}]}`},
		{name: "no digest", answers: `{"decisions": [{"id": "D1", "chosen": "A"}]}`},
		{name: "another digest, but no answer to lose", answers: `{"stage1_digest": "theirs", "decisions": []}`},
		{name: "another digest", answers: `{"stage1_digest": "theirs", "decisions": [{"id": "D1", "chosen": "A"}]}`, want: true},
		{
			name: "an id that the research lacks", answers: `{"stage1_digest": "ours", "decisions": [{"id": "D9", "chosen": "A"}]}`,
			want: true,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			is.Equal(sheetWith(is, c.answers).mismatched("ours"), c.want)
		})
	}
}

func TestTheDigestOfResearchIgnoresOnlySpacing(t *testing.T) {
	is := testkit.T{TB: t}
	digest := revision1().digest
	is.Equal(digest("a b"), "c8687a08aa5d")
	is.Equal(digest("\n a \t\r\n b\n"), "c8687a08aa5d")
	is.Equal(digest("ab"), "fb8e20fc2e4c")
}

func TestADecisionIsReadAgainstTheResearch(t *testing.T) {
	d := stage1.Decision{ID: "D1", Recommended: "A", Options: []stage1.Option{
		{ID: "A", Label: "Poll every second", Why: "No moving parts"},
		{ID: "B", Label: "Listen and notify", Why: "Less delay every time"},
	}}
	for _, c := range []struct {
		name                   string
		given                  decisions.Decision
		chosen, words, instead string
		source                 string
	}{
		{
			name:   "a bare letter",
			given:  decisions.Decision{Chosen: "a"},
			chosen: "A", words: "Poll every second", source: "Option A, as recommended",
		},
		{
			name:   "taken at triage, with no person at a screen",
			given:  decisions.Decision{Chosen: "A", By: "triage", Via: "headless"},
			chosen: "A", words: "Poll every second", source: "Option A, the recommendation, taken at triage (headless answer)",
		},
		{
			name:   "another tool's letters",
			given:  decisions.Decision{Chosen: "A", Options: []string{"A: Listen and notify", "B: Poll every second"}},
			chosen: "B", words: "Listen and notify", instead: "Poll every second", source: "Option B, over the recommendation",
		},
		{
			name:   "another tool's words, with a note",
			given:  decisions.Decision{Chosen: "Just poll", Input: new("for now")},
			chosen: "A", words: "Just poll (note: for now)", source: "Option A, as recommended",
		},
		{
			name:   "words that fit two options equally",
			given:  decisions.Decision{Chosen: "Poll, listen"},
			chosen: "other", words: "Poll, listen", instead: "Poll every second", source: "The operator's own answer",
		},
		{
			name:   "words that are mostly about something else",
			given:  decisions.Decision{Chosen: "Poll the queue service"},
			chosen: "other", words: "Poll the queue service", instead: "Poll every second", source: "The operator's own answer",
		},
		{
			name:   "the operator's own words, even those of an option",
			given:  decisions.Decision{Chosen: "other", Input: new("Poll every second")},
			chosen: "other", words: "Poll every second", instead: "Poll every second", source: "The operator's own answer",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			r := resolveDecision(d, c.given)
			is.Equal(r.Chosen, c.chosen)
			is.Equal(r.words(), c.words)
			is.Equal(r.Instead, c.instead)
			is.Equal(source1(r), c.source)
		})
	}
}
