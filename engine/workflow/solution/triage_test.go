package solution

import (
	"slices"
	"testing"

	"gatehouse/internal/testkit"
)

var guessed = []string{"Some events may be lost.", "Load is low."}

func soundTriage() triage {
	return triage{Items: []assumption{
		{ID: "A1", Reason: "It accepts a loss.", Category: lockedConflict, Conflict: "R1", Question: "May any be lost?"},
		{ID: "A2", Reason: "No load is given.", Category: newInformation, Conflict: none, Question: "What is the load?"},
	}}
}

func TestTriageFaults(t *testing.T) {
	faults := func(sorted *triage) []string { return sorted.settle(guessed, shortList.locked()) }
	runFaultCases(t, soundTriage, faults, []faultCase[triage]{
		{name: "sound", spoil: func(*triage) {}},
		{
			name:  "one left out",
			spoil: func(sorted *triage) { sorted.Items = sorted.Items[:1] },
			want:  []string{"assumptions leaves out A2"},
		},
		{
			name:  "one sorted twice",
			spoil: func(sorted *triage) { sorted.Items = append(sorted.Items, sorted.Items[0]) },
			want:  []string{"assumptions lists A1 more than once"},
		},
		{
			name: "no question and no reason",
			spoil: func(sorted *triage) {
				sorted.Items[1] = assumption{ID: "A2", Category: scopeRefinement, Conflict: none}
			},
			want: []string{"A2 has an empty question", "A2 has an empty reason"},
		},
		{
			name:  "a conflict with nothing",
			spoil: func(sorted *triage) { sorted.Items[0].Conflict = none },
			want:  []string{"A1 must name a locked requirement in conflicts_with exactly when its category is locked_conflict"},
		},
		{
			name:  "a conflict with what is not locked",
			spoil: func(sorted *triage) { sorted.Items[0].Conflict = "R2" },
			want:  []string{"A1 must name a locked requirement in conflicts_with exactly when its category is locked_conflict"},
		},
		{
			name:  "a conflict by another name",
			spoil: func(sorted *triage) { sorted.Items[1].Conflict = "R1" },
			want:  []string{"A2 must name a locked requirement in conflicts_with exactly when its category is locked_conflict"},
		},
	})
}

func TestCodeFillsInEachAssumptionWordForWord(t *testing.T) {
	is := testkit.T{TB: t}
	sorted := soundTriage()
	sorted.Items[0].Text = "The model's own wording."
	slices.Reverse(sorted.Items)
	is.Equal(len(sorted.settle(guessed, shortList.locked())), 0)

	conflicts := sorted.conflicts()
	is.Equal(len(conflicts), 1)
	is.Equal(conflicts[0].Text, "Some events may be lost.")
	open := sorted.open()
	is.Equal(len(open), 1)
	is.Equal(open[0].Text, "Load is low.")
	is.Equal(open[0].ID, "A1")
}
