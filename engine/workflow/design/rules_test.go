package design

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/store/format/designdoc"
)

func TestInputIsValidated(t *testing.T) {
	for _, c := range []struct {
		name  string
		input Input
		want  string
	}{
		{name: "a description", input: Input{Description: "x", Out: "x.md", Window: 4000}, want: "<nil>"},
		{name: "a draft", input: Input{Draft: "x", Out: "x.md", Window: 4000}, want: "<nil>"},
		{name: "neither", input: Input{Out: "x.md", Window: 4000}, want: "there is neither a description nor a draft"},
		{
			name: "a small window", input: Input{Draft: "x", Out: "x.md", Window: 3999},
			want: "--window must be at least 4000 tokens, not 3999",
		},
	} {
		t.Run(c.name, func(t *testing.T) { testkit.T{TB: t}.Equal(fmt.Sprint(c.input.Validate()), c.want) })
	}
}

func soundDraft() firstDraft {
	return firstDraft{Title: "Rotation", changes: changes{
		Sections:  []section{{Title: "Overview", Body: "Both secrets **sign** for a day."}},
		Decisions: []keyDecision{{Decision: "Overlap", Rationale: "Nobody must time a deploy."}},
		PRs: []designdoc.PR{
			{Number: 1, Title: "Columns", Description: "Unread."},
			{Number: 2, Title: "Signing", Description: "Unused.", DependsOn: []int{1}},
		},
	}}
}

func withPRs(count int) func(*firstDraft) {
	return func(d *firstDraft) {
		d.PRs = nil
		for n := 1; n <= count; n++ {
			d.PRs = append(d.PRs, designdoc.PR{Number: n, Title: "A step", Description: "It is small."})
		}
	}
}

func TestAFirstDraftIsChecked(t *testing.T) {
	const badPlan = "The document needs a PR Plan of 1 to 200 pull requests, each with its files and dependencies."
	for _, c := range []struct {
		name   string
		change func(*firstDraft)
		want   string
	}{
		{name: "sound", change: func(*firstDraft) {}},
		{name: "200 pull requests", change: withPRs(200)},
		{name: "201 pull requests", change: withPRs(201), want: badPlan},
		{name: "no pull request", change: withPRs(0), want: badPlan},
		{name: "no title", change: func(d *firstDraft) { d.Title = "" }, want: "the document has an empty title"},
		{name: "no section", change: func(d *firstDraft) { d.Sections = nil }, want: "the document has no sections"},
		{name: "an empty section", change: func(d *firstDraft) { d.Sections[0].Body = "" }, want: "a section has an empty body"},
		{
			name:   "a section that has its own field, by another name",
			change: func(d *firstDraft) { d.Sections[0].Title = "Unresolved questions" },
			want:   "Open Questions has a field of its own, so it cannot be among the sections",
		},
		{
			name:   "no key decision",
			change: func(d *firstDraft) { d.Decisions = nil },
			want:   "The document has no Key Decisions, and needs each with its rationale.",
		},
		{
			name: "no rationale", change: func(d *firstDraft) { d.Decisions[0].Rationale = "" },
			want: "a key decision has an empty rationale",
		},
		{
			name:   "an empty question",
			change: func(d *firstDraft) { d.Questions = []designdoc.Question{{}} },
			want:   "an open question has an empty question",
		},
		{name: "no description", change: func(d *firstDraft) { d.PRs[1].Description = "" }, want: "PR 2 has an empty description"},
		{name: "a pull request 0", change: func(d *firstDraft) { d.PRs[1].Number = 0 }, want: "the numbers of PRs start at 1"},
		{
			name:   "a dependency that there is not",
			change: func(d *firstDraft) { d.PRs[1].DependsOn = []int{7} },
			want:   `In the PR Plan, PR2 depends on "PR7", which does not exist.`,
		},
		{
			name:   "a cycle",
			change: func(d *firstDraft) { d.PRs[0].DependsOn = []int{2} },
			want:   "In the PR Plan, the dependencies form a cycle: PR1 → PR2 → PR1.",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := soundDraft()
			c.change(&d)
			testkit.T{TB: t}.Equal(strings.Join(d.faults(revision1()), "\n"), c.want)
		})
	}
}

func TestAReviewIsChecked(t *testing.T) {
	const noReason = "you do not approve, but raise no issue and leave none open; say what is wrong"
	ruling := func(id, reason, ruling string) []reviewRuling {
		return []reviewRuling{{Issue: id, Reason: reason, Ruling: ruling}}
	}
	for _, c := range []struct {
		name   string
		review review
		want   string
	}{
		{name: "an approval", review: review{Verdict: "approve"}},
		{name: "an issue left open", review: review{Rulings: ruling("I1", "Not yet.", "open"), Verdict: "needs revision"}},
		{name: "a quote without its markup", review: review{Issues: []raised{{Quote: "secrets sign for", Description: "Why?"}}}},
		{name: "an omission", review: review{Issues: []raised{{Description: "No rollback."}}}},
		{name: "disapproval of nothing", review: review{Verdict: "needs revision"}, want: noReason},
		{name: "disapproval of what it closes", review: review{Rulings: ruling("I1", "Done.", "closed")}, want: noReason},
		{name: "no reason", review: review{Rulings: ruling("I1", "", "open")}, want: "the ruling on I1 has an empty reason"},
		{
			name: "an issue that there is not", review: review{Rulings: ruling("I2", "No.", "open")},
			want: `there is no issue "I2" to rule on`,
		},
		{name: "no description", review: review{Issues: []raised{{}}}, want: "an issue has an empty description"},
		{
			name:   "an invented quote",
			review: review{Issues: []raised{{Quote: "for a week", Description: "Too long."}}},
			want:   `the quote "for a week" is not in the document; copy its words exactly, or leave the quote empty`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc, _ := soundDraft().document(revision1().write)
			faults := c.review.faults(doc, ledgerOf("addressed"))
			testkit.T{TB: t}.Equal(strings.Join(faults, "\n"), c.want)
		})
	}
}

func TestTheWritersResponsesAreChecked(t *testing.T) {
	const (
		noDebate  = "I1 is not open to debate: carry it out, and give the status addressed"
		noOptions = "I1 needs two to four options for the operator"
	)
	says := func(status string, options ...string) []response {
		return []response{{Issue: "I1", Response: "See the text.", Status: status, Options: options}}
	}
	for _, c := range []struct {
		name                       string
		responses                  []response
		ordered, byCode, unchanged bool
		want                       string
	}{
		{name: "a mend", responses: says("addressed")},
		{name: "a refusal needs no change", responses: says("wontfix"), unchanged: true},
		{name: "a ruling may need no change", responses: says("addressed"), ordered: true, unchanged: true},
		{name: "a question with four options", responses: says("needs-user-input", "a", "b", "c", "d")},
		{
			name: "a mend that changes nothing", responses: says("addressed"), unchanged: true,
			want: "you call I1 addressed, but your reply changes nothing in the document",
		},
		{name: "refusing a ruling", responses: says("wontfix"), ordered: true, want: noDebate},
		{name: "asking about what code found", responses: says("needs-user-input", "a", "b"), byCode: true, want: noDebate},
		{name: "one option", responses: says("needs-user-input", "a"), want: noOptions},
		{name: "five options", responses: says("needs-user-input", "a", "b", "c", "d", "e"), want: noOptions},
		{name: "an empty option", responses: says("needs-user-input", "a", ""), want: noOptions},
		{name: "no words", responses: []response{{Issue: "I1", Status: "wontfix"}}, want: "the response to I1 has an empty response"},
		{name: "two responses", responses: append(says("addressed"), says("wontfix")...), want: "responses lists I1 more than once"},
		{
			name:      "a response to another issue",
			responses: []response{{Issue: "I9", Response: "Done.", Status: "addressed"}},
			want:      "responses leaves out I1\n" + `responses lists "I9", which does not exist`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			i := &issue{ID: "I1", Status: "open", ByCode: c.byCode}
			if c.ordered {
				i.order("Do it.")
			}
			faults := redraft{Responses: c.responses}.responseFaults(ledger{i}, !c.unchanged)
			testkit.T{TB: t}.Equal(strings.Join(faults, "\n"), c.want)
		})
	}
}
