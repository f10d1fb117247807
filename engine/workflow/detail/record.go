package detail

import (
	"fmt"
	"regexp"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// withRecord adds to the latest draft what happened in the session: who could look, the check,
// and all that the operator said.
func (a *author) withRecord(report verify.Report) checked {
	account := a.account(report)
	b := a.latest.assemble(a.basis)
	b.Notes = slices.Concat(b.Notes, []string{a.caller.Sight(a.grounded)}, account, a.criteriaNotes(), a.notes)
	b.Scripted = a.run.Usage().Scripted
	b.Comments = slices.Concat(a.earlierComments(), agent.Lines(a.run.Comments()), a.ledger.RulingsInFull())
	for _, line := range a.rewrittenLines() {
		b.Comments = append(b.Comments, "Written by hand, and changed since by the author: "+line)
	}
	var open []string
	for _, d := range a.sheet.departures() {
		open = append(open, d.line())
	}
	b.OpenItems = slices.Concat(open, b.OpenItems, unresolved(report))
	for _, f := range report.Advisory {
		b.OpenItems = append(b.OpenItems, "Found by the check, and not mended: "+f.Line())
	}
	b.Notes = append(b.Notes, fmt.Sprintf(seal, digestOfWords(b.Text())))
	return checked{blueprint: b, report: report, account: account}
}

func unresolved(r verify.Report) []string {
	var lines []string
	for _, line := range r.Unresolved() {
		lines = append(lines, "Unresolved by the check: "+line)
	}
	return lines
}

// account says what check the blueprint got, and what it did not get.
func (a *author) account(r verify.Report) []string {
	standing := a.ledger.Standing(r)
	if !r.Passed() {
		standing = "did not pass (" + standing + "), and the operator went on without a pass" + r.Decisions[len(r.Decisions)-1].Mark()
	}
	lines := []string{"The blueprint check " + standing + ". It was made by " + review.Checkers(r)}
	if a.mends > 0 {
		lines = append(lines, "The author made "+gates.Count(a.mends, "round")+" of changes after the first check")
	}
	if n := len(a.handEdits); n > 0 {
		lines = append(lines, "The operator made "+gates.Count(n, "edit")+" by hand after the first check")
	}
	switch {
	case len(r.Silent) > 0:
		lines = append(lines, "A checker gave no verdict, so some or all of this text did not get its check")
	case a.mends+len(a.handEdits) > 0:
		lines = append(lines, "One checker looked at each change. The whole was not checked again")
	}
	if a.caller.Repo == nil {
		lines = append(lines, "No checker could see the repository, so nothing here was checked against the code")
	}
	return lines
}

// seal ends the record, so that a later edit does not inherit its check.
const seal = "This record is of the text with the digest %s, and covers no later edit"

var sealLine = regexp.MustCompile(`(?m)^[-*] ` + fmt.Sprintf(seal, `([0-9a-f]+)`) + `$`)

// editedSinceItsCheck is false for a blueprint that has no seal.
func editedSinceItsCheck(text string) bool {
	m := sealLine.FindStringSubmatch(text)
	return m != nil && m[1] != digestOfWords(sealLine.ReplaceAllString(text, ""))
}
