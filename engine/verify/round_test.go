package verify

import (
	"slices"
	"testing"

	"gatehouse/gates"
)

func ruling(finding, verdict string) ballot {
	var b ballot
	b.Value.Rulings = []voteRuling{{Finding: finding, Ruling: verdict}}
	return b
}

func objection() ballot {
	b := ruling("F1", "dismissed")
	b.Value.Discrepancies = []discrepancy{{Issue: "Something new."}}
	return b
}

// reportWithOneFinding has two binding seats, and then an advisory one.
func reportWithOneFinding() Report {
	check := Check{Name: "Coverage", Panel: []Seat{{Binding: true}, {Binding: true}, {}}, Earlier: []Finding{{Issue: "An old one."}}}
	return check.newReport()
}

func TestAFindingClosesOnlyWhenEveryBindingCheckerDismissesIt(t *testing.T) {
	dismisses := ruling("F1", "dismissed")
	confirms := ruling("F1", confirmed)
	silent := ballot{Failure: "it timed out"}
	for name, c := range map[string]struct {
		ballots []ballot
		open    []string
		verdict string
	}{
		"all dismiss it":              {ballots: []ballot{dismisses, dismisses, dismisses}, verdict: "PASS"},
		"one binding seat confirms":   {ballots: []ballot{dismisses, confirms, dismisses}, open: []string{"F1"}, verdict: "ESCALATE"},
		"one binding seat is silent":  {ballots: []ballot{dismisses, silent, dismisses}, open: []string{"F1"}, verdict: "ESCALATE"},
		"only the adviser confirms":   {ballots: []ballot{dismisses, dismisses, confirms}, verdict: "PASS"},
		"only the adviser is silent":  {ballots: []ballot{dismisses, dismisses, silent}, verdict: "PASS"},
		"only the adviser objects":    {ballots: []ballot{dismisses, dismisses, objection()}, verdict: "PASS"},
		"new findings get unused ids": {ballots: []ballot{objection(), objection(), dismisses}, open: []string{"F2", "F3"}, verdict: "ESCALATE"},
	} {
		t.Run(name, func(t *testing.T) {
			r := reportWithOneFinding()
			if err := r.count(c.ballots, nil); err != nil {
				t.Fatal(err)
			}
			if got := findingIDs(r.Open); !slices.Equal(got, c.open) {
				t.Errorf("%v are open", got)
			}
			if got := r.Verdict(); got != c.verdict {
				t.Errorf("the verdict is %s", got)
			}
		})
	}
}

func TestVotesThatWereJournaledForAnotherCheckAreRefused(t *testing.T) {
	dismisses := ruling("F1", "dismissed")
	for holds, ballots := range map[string][]ballot{
		"4 votes for a panel of 3":          {dismisses, dismisses, dismisses, dismisses},
		"1 vote for a panel of 3":           {dismisses},
		"a ruling on F7, which is not open": {dismisses, ruling("F7", confirmed), dismisses},
	} {
		r := reportWithOneFinding()
		err := r.count(ballots, nil)
		want := gates.Error{
			Code:    "journal_diverged",
			Message: "for the Coverage check the session holds " + holds + "; resume it with the gatehouse that started it, or start a new session",
		}
		if err == nil || *gates.AsError(err, "") != want {
			t.Errorf("%s: got %v", holds, err)
		}
	}
}

func TestAnEscalationOffersARevisionOnlyForFindings(t *testing.T) {
	for name, c := range map[string]struct {
		report   Report
		producer Producer
		want     []string
	}{
		"no verdict": {report: Report{Silent: []string{"it timed out"}}, want: []string{"Check once more", "Proceed without a pass"}},
		"a finding": {
			report: reportWithOneFinding(),
			want:   []string{"Check once more", "Proceed without a pass", "Send the findings back to be fixed"},
		},
		"a producer that always revises": {
			report: reportWithOneFinding(), producer: Producer{Always: true},
			want: []string{"Revise, and check again", "Proceed without a pass"},
		},
	} {
		var got []string
		for _, choice := range escalationChoices(c.report, c.producer) {
			got = append(got, choice.Label)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
