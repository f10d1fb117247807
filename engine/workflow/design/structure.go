package design

import (
	"fmt"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/store/format/designdoc"
)

// structure returns what code can see is wrong with a document.
func (r revision) structure(doc designdoc.Document) []issue {
	var found []issue
	add := func(section, description string) {
		found = append(found, issue{Severity: "major", Section: section, Description: description, ByCode: true})
	}
	if len(r.read.decisions(doc)) == 0 {
		add(designdoc.KeyDecisions, "The document has no Key Decisions, and needs each with its rationale.")
	}
	if fault := planFault(r.read.prs(doc), r.maxPRs); fault != "" {
		add(designdoc.PRPlan, fault)
	}
	return found
}

// planFault returns "" for a PR Plan that can be merged in some order.
func planFault(prs []designdoc.PR, most int) string {
	if len(prs) == 0 || len(prs) > most {
		return fmt.Sprintf("The document needs a PR Plan of 1 to %d pull requests, each with its files and dependencies.", most)
	}
	faults := planOf(prs).Faults()
	if len(faults) == 0 {
		return ""
	}
	const shown = 10
	return "In the PR Plan, " + strings.Join(faults[:min(len(faults), shown)], "; ") + "."
}

func planOf(prs []designdoc.PR) gates.Plan {
	plan := make(gates.Plan, len(prs))
	for i, pr := range prs {
		plan[i] = gates.Node{ID: designtext.PRID(pr.Number), Label: pr.Title, Writes: pr.Files}
		for _, number := range pr.DependsOn {
			plan[i].After = append(plan[i].After, designtext.PRID(number))
		}
	}
	return plan
}
