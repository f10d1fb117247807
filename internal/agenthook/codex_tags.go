package agenthook

import (
	"regexp"
	"strings"
)

const (
	planOpens  = "<proposed_plan>"
	planCloses = "</proposed_plan>"
)

var (
	fenceMark = regexp.MustCompile("^(```+|~~~+)")
	// codeSpan matches a line that only starts like a fence.
	codeSpan = regexp.MustCompile("^```+[^`]+`")
)

// taggedPlan returns the last plan in a reply, or "". As for Codex, a tag counts only on a line
// of its own, and a plan that is never closed runs to the end. One in a code block is an example.
func taggedPlan(reply string) string {
	var plan strings.Builder
	inPlan := false
	fence := ""
	for line := range strings.Lines(reply) {
		bare := strings.TrimSpace(line)
		switch {
		case inPlan && bare == planCloses:
			inPlan = false
		case inPlan:
			plan.WriteString(line)
		case fence != "":
			if strings.HasPrefix(bare, fence) && fenceMark.FindString(bare) == bare {
				fence = ""
			}
		case bare == planOpens:
			inPlan = true
			plan.Reset()
		case !codeSpan.MatchString(bare):
			fence = fenceMark.FindString(bare)
		}
	}
	if strings.TrimSpace(plan.String()) == "" {
		return ""
	}
	return plan.String()
}
