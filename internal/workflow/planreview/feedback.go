package planreview

import (
	"fmt"
	"strings"

	"gatehouse/store/format/markdown"
)

// Feedback is for a model to read, so the words stand as they were typed, with no escapes.

var instructions = map[Verdict]string{
	Approved: "The reviewer approved this plan.",
	ChangesRequested: "The reviewer asks for changes to this plan. Do not start on it. " +
		"Deal with each point below, and then present the whole revised plan for review.",
	Rejected: "The reviewer rejected this plan. Do not carry it out, and do not present it again. Stop, and wait to be told what to do.",
	HandedOver: "The reviewer has set this plan aside, and is having other designs made for the task. " +
		"Do not carry it out. Stop, and wait to be told what to do.",
}

func feedback(r Result) string {
	parts := []string{instructions[r.Verdict]}
	if r.Verdict == Approved && r.HasRemarks() {
		parts[0] += " Follow the points below as you carry it out."
	}
	if r.Text != "" && r.Verdict != HandedOver {
		parts = append(parts, "## On the whole plan", r.Text)
	}
	for i, note := range r.Comments {
		parts = append(parts, fmt.Sprintf("## Comment %d, on %s", i+1, note.where()))
		if note.Quote != "" {
			parts = append(parts, markdown.Quote(note.Quote))
		}
		parts = append(parts, note.Text)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// task returns the document that rival designs start from: the operator's own words, and none of the plan's.
func task(r Result) string {
	parts := []string{r.Text}
	if len(r.Comments) > 0 {
		parts = append(parts, "## Comments on the earlier plan")
	}
	for _, note := range r.Comments {
		parts = append(parts, note.comment().Brief())
	}
	return strings.Join(parts, "\n\n") + "\n"
}
