package planreview

import (
	"fmt"
	"strings"

	"gatehouse/internal/marks"
	"gatehouse/internal/workflow/shared/review"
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
		parts = append(parts, fmt.Sprintf("## Comment %d, on %s", i+1, note.where(note.Quote)))
		parts = append(parts, quoted(note.Quote)...)
		parts = append(parts, note.words())
	}
	for _, f := range r.Findings {
		parts = append(parts, findingParts(f)...)
	}
	if r.Verdict == ChangesRequested {
		parts = append(parts, missingParts(r.Names)...)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func quoted(quote string) []string {
	if quote == "" {
		return nil
	}
	return []string{markdown.Quote(quote)}
}

func findingParts(f Finding) []string {
	parts := []string{fmt.Sprintf("## Finding %s, on %s", f.ID, f.where(f.Quote))}
	parts = append(parts, quoted(f.Quote)...)
	parts = append(parts, "A model found this, and the reviewer kept it: "+f.Issue, demands[f.Grade])
	if cited := f.evidence(); len(cited) > 0 {
		parts = append(parts, "- "+strings.Join(cited, "\n- "))
	}
	return parts
}

var demands = map[review.Grade]string{
	review.Blocks:          "It must be mended.",
	review.ShouldMend:      "It should be mended.",
	review.OperatorDecides: "It is a choice for the reviewer: follow their comment on it, or else say in the plan which way you take, and why.",
}

func missingParts(names marks.Report) []string {
	var items []string
	for _, mark := range names.With(marks.Missing) {
		items = append(items, fmt.Sprintf("- Line %d: %s", mark.Line, describe(mark)))
	}
	if len(items) == 0 {
		return nil
	}
	const advice = "A program looked these up, and may be wrong. Correct each, or say in the plan that it is new."
	return []string{"## Names that the repository lacks", advice, strings.Join(items, "\n")}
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
	if len(r.Findings) > 0 {
		parts = append(parts, "## Faults that were found in the earlier plan")
		parts = append(parts, linesOf(r.Findings)...)
	}
	return strings.Join(parts, "\n\n") + "\n"
}
