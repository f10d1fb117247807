package council

import (
	"strings"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// proposesPush has a member add an approach in the first round.
func (r *runner) proposesPush() {
	proposing := strings.NewReplacer(
		`"position":"B","new_approach":""`, `"position":"new","new_approach":"Push updates"`,
		`"objections":[`, `"objections":[{"approach":"B","objection":"It goes stale."},`,
	)
	r.Model.On("round/1/member/performance", func(c *testkit.Call) { c.Reply = proposing.Replace(c.Reply) })
}

// wholeRun has a member add an approach, which every later prompt must give.
func wholeRun(r *runner) testkit.Stop {
	r.Helper()
	r.proposesPush()
	at := r.AnswerText(r.convene(), "A", "It is simplest.")
	r.Ended(at, gates.Done, "")
	r.Contains(r.Model.Prompt("round/2/facilitator"), "C: Push updates")
	return at
}

func TestModelsLookAndReplyInOneConversation(t *testing.T) {
	r := newRunner(t)
	r.Model.Reads("README.md")
	wholeRun(r)
	r.AskedWell()
	r.Equal(r.Model.Looked(), map[string]string{
		"survey":                         "4 turns",
		"round/1/member/performance":     "2 turns",
		"round/1/member/maintainability": "2 turns",
		"round/1/member/risk-security":   "2 turns",
		"round/1/facilitator":            "1 turn",
		"round/2/member/performance":     "2 turns",
		"round/2/member/risk-security":   "2 turns",
		"round/2/facilitator":            "1 turn",
	})
}

func TestAModelThatNeedsTheStrictSchemaFinishes(t *testing.T) {
	r := newRunner(t)
	r.Model.Reads("README.md")
	r.Model.NeedsTheStrictSchema()
	wholeRun(r)
}

func TestTheSummaryNamesOnlyTheRoleThatWasRefusedTheTools(t *testing.T) {
	r := newRunner(t)
	r.Model.RefusesTools("round/1/facilitator")
	r.Contains(wholeRun(r).Outcome.Summary, "could not look at the repository for themselves: Facilitator\n")
}

func TestRevision1LooksApartFromItsReplies(t *testing.T) {
	r := newRunner(t)
	r.Header.Revision = 1
	wholeRun(r)
	r.Contains(r.Model.Prompt("/look/1$"), "say only: done")
	r.Equal(r.Model.Looked(), map[string]string{})
}

func TestAQuoteMayComeFromAnyOfTheLinesCited(t *testing.T) {
	w := testkit.NewWorld(t)
	w.Write("app/feed.go", strings.Join([]string{"package app", "", "func Feed() {", "\trows := query()", "\tsend(rows)", "}"}, "\n"))
	cite := func(citation string) ([]repo.Passage, error) {
		return repo.View{Root: w.Dir}.Passages(t.Context(), citation)
	}
	for _, c := range []struct{ source, quote, ungrounded string }{
		{source: "app/feed.go:3-6", quote: "send(rows)"},
		{source: "feed.go#L4-L5", quote: "rows := query() send(rows)"},
		{source: "app/feed.go:4-5", quote: "4: rows := query()\n5: send(rows)"},
		{source: "README.md:1, app/feed.go:1, 5", quote: "package app … send(rows)"},
		{source: "app/feed.go", quote: "func Feed"},
		{source: "app/feed.go:1-4", quote: "send(rows)", ungrounded: "those lines do not have the words quoted"},
		{source: "app/feed.go:3-6", quote: "query() ... cache.get()", ungrounded: "those lines do not have the words quoted"},
		{source: "app/feed.go:3-6", quote: "...", ungrounded: "those lines do not have the words quoted"},
		{source: "app/feed.go:4, 60", quote: "query", ungrounded: "app/feed.go:60 is past the end: the file has only 6 lines"},
	} {
		e := evidence{Source: c.source, Quote: c.quote}
		e.ground(cite)
		if e.Ungrounded != c.ungrounded {
			t.Errorf("%q at %s: got %q, want %q", c.quote, c.source, e.Ungrounded, c.ungrounded)
		}
	}
}
