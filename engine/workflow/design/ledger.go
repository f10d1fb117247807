package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// The statuses of an issue.
const (
	// open waits for the writer.
	open = "open"

	// The writer answers with one of these three.
	addressed = "addressed"
	wontfix   = "wontfix"
	needsUser = "needs-user-input"

	// The reviewer closes an issue as resolved, and a wontfix as accepted.
	// A wontfix that it re-opens is disputed.
	resolved = "resolved"
	accepted = "accepted-wontfix"
	disputed = "disputed"

	// ordered has a ruling that the writer has yet to carry out. ruled is closed for good.
	ordered = "ordered"
	ruled   = "ruled"
)

var severities = []string{"critical", "major", "minor", "nit"}

// An issue keeps its id for the whole session.
type issue struct {
	ID          string `json:"id"`
	Severity    string `json:"severity"`
	Section     string `json:"section"`
	Quote       string `json:"quote"`
	Description string `json:"description"`
	Suggestion  string `json:"suggestion"`
	Status      string `json:"status"`
	// Round is the one that raised it.
	Round int `json:"round"`
	// Response is the writer's latest word, and Rejoinder the reviewer's.
	Response  string `json:"response,omitempty"`
	Rejoinder string `json:"rejoinder,omitempty"`
	Ruling    string `json:"ruling,omitempty"`
	// answeredIn is the round of that response.
	answeredIn int
	// dismissed is true if the operator ruled for the writer, and upheld if for the reviewer.
	dismissed, upheld bool
	// Refused holds the reviewer's attempts to re-open a ruling.
	Refused []string `json:"refused,omitempty"`
	// ByCode marks one that only code can close.
	ByCode bool `json:"by_code,omitempty"`
}

// answer is the writer's response to the issue.
func (i *issue) answer(r response, round int) {
	i.Response = r.Response
	i.answeredIn = round
	switch {
	case i.Status == ordered:
		i.Status = ruled
	case i.ByCode:
		i.Status = resolved // the new version passed the check that raised it
	default:
		i.Status = r.Status
	}
}

// reopen is the reviewer saying that the issue stands. A ruling is final.
func (i *issue) reopen(why string) {
	switch i.Status {
	case ruled, ordered:
		i.Refused = append(i.Refused, why)
	case wontfix, accepted, disputed:
		i.Status = disputed
		i.Rejoinder = why
	default:
		i.Status = open
		i.Rejoinder = why
	}
}

// close is the reviewer saying that it is content.
func (i *issue) close(why string) {
	switch i.Status {
	case wontfix:
		i.Status = accepted
		i.Rejoinder = why
	case addressed, open:
		i.Status = resolved
		i.Rejoinder = why
	}
}

// order is a ruling of the operator's that the writer must carry out.
func (i *issue) order(ruling string) {
	i.Status = ordered
	i.Ruling = ruling
}

// uphold is an order to make the change that the reviewer asks for.
func (i *issue) uphold(ruling string) {
	i.order(ruling)
	i.upheld = true
}

// dismiss is a ruling of the operator's that leaves the document as it is.
func (i *issue) dismiss(ruling string) {
	i.Status = ruled
	i.Ruling = ruling
	i.dismissed = true
}

// waiting reports whether the writer or the operator still has to act.
func (i *issue) waiting() bool {
	return slices.Contains([]string{open, needsUser, disputed, ordered}, i.Status)
}

// debatable reports whether the writer may decline the issue, or pass it to the operator.
func (i *issue) debatable() bool { return i.Status != ordered && !i.ByCode }

// wanted is the change that the reviewer asks for.
func (i *issue) wanted() string { return cmp.Or(i.Suggestion, i.Description) }

// A ledger holds every issue, in the order raised. Only code changes it.
type ledger []*issue

func (l *ledger) add(i issue, round int) {
	i.ID = fmt.Sprintf("I%d", len(*l)+1)
	i.Status = open
	i.Round = round
	*l = append(*l, &i)
}

// get returns nil for an id that there is not.
func (l ledger) get(id string) *issue {
	for _, i := range l {
		if i.ID == id {
			return i
		}
	}
	return nil
}

func (l ledger) ids() []string {
	var ids []string
	for _, i := range l {
		ids = append(ids, i.ID)
	}
	return ids
}

func (l ledger) where(keep func(*issue) bool) ledger {
	var found ledger
	for _, i := range l {
		if keep(i) {
			found = append(found, i)
		}
	}
	return found
}

func (l ledger) with(statuses ...string) ledger {
	return l.where(func(i *issue) bool { return slices.Contains(statuses, i.Status) })
}

// toWrite returns the issues that the writer has to answer.
func (l ledger) toWrite() ledger { return l.with(open, ordered) }

// unjudged returns the issues whose answer has had no ruling from the reviewer.
func (l ledger) unjudged() ledger { return l.with(addressed, wontfix) }

// answeredSince returns those of them that were answered in that round or later.
func (l ledger) answeredSince(round int) ledger {
	return l.unjudged().where(func(i *issue) bool { return i.answeredIn >= round })
}

// contested returns the section's issues that the writer has declined or the operator has ruled on.
func (l ledger) contested(section string) ledger {
	return l.with(wontfix, accepted, disputed, ruled).where(func(i *issue) bool { return i.Section == section })
}

// contestedOrRuled adds the other sections' rulings, since an issue may come back under another heading.
func (l ledger) contestedOrRuled(section string) ledger {
	return append(l.contested(section), l.with(ruled).where(func(i *issue) bool { return i.Section != section })...)
}

// overruled returns the issues that the operator has closed against the reviewer's last word.
func (l ledger) overruled() ledger {
	return l.with(ruled).where(func(i *issue) bool { return i.dismissed || !i.upheld && len(i.Refused) > 0 })
}

// undone returns the issues that the operator decided for the reviewer, who has since found them still there.
func (l ledger) undone() ledger {
	return l.with(ruled).where(func(i *issue) bool { return i.upheld && len(i.Refused) > 0 })
}

// waitingFirst puts the issues that still need somebody ahead of the rest.
func (l ledger) waitingFirst() ledger {
	return slices.Concat(l.where((*issue).waiting), l.where(func(i *issue) bool { return !i.waiting() }))
}

func (l ledger) bySeverity() map[string]int {
	count := map[string]int{}
	for _, severity := range severities {
		count[severity] = 0
	}
	for _, i := range l {
		count[i.Severity]++
	}
	return count
}

// tally returns "3 issues: 1 major, 2 nit".
func (l ledger) tally() string {
	count := l.bySeverity()
	var parts []string
	for _, severity := range severities {
		if count[severity] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count[severity], severity))
		}
	}
	total := gates.Count(len(l), "issue")
	if len(parts) == 0 {
		return total
	}
	return total + ": " + strings.Join(parts, ", ")
}

// recap stands in for the turns that no longer fit a conversation.
func (l ledger) recap() string {
	const most = 40 // the oldest have been settled longest
	var lines []string
	for _, i := range l[max(len(l)-most, 0):] {
		line := fmt.Sprintf("%s (%s, %s, %s): %s", i.ID, i.Severity, i.Section, i.Status, agent.Shorten(i.Description, 160))
		if i.Status != resolved {
			line += " Writer: " + agent.Shorten(i.Response, 300) + " Ruling: " + cmp.Or(i.Ruling, "none")
		}
		lines = append(lines, line)
	}
	return "Your earlier turns are left out. These are the latest issues, as they stand:\n\n" +
		agent.Material("ledger", strings.Join(lines, "\n"))
}
