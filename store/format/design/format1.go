package design

import (
	"fmt"
	"strings"

	"gatehouse/store/format/markdown"
)

// firstFormatBlock is block in record format 1, which is released: no byte of it may change.
func (a Alternative) firstFormatBlock(n int, status string) string {
	text := a.head(n, status) + a.designParts()
	if status == chosen {
		text += a.chosenParts()
		return text + "\n\n" + sealLabel + sealOf(text)
	}
	if len(a.Unresolved) > 0 {
		text += part(unresolvedTitle, List(a.Unresolved))
	}
	return text
}

func (a Alternative) head(n int, status string) string {
	text := strings.Join([]string{
		fmt.Sprintf("### Solution Alternative %d", n),
		"**Date:** " + markdown.Inline(a.Date),
		"**Status:** " + status,
		"**discovery_src_hash:** " + markdown.Inline(a.Hash),
		"**Selector ranking:** " + markdown.Inline(a.Ranking),
		"**requirements_digest:** " + markdown.Inline(a.Digest),
		"**Session:** " + a.Session,
		"**Record format:** 1",
	}, "\n")
	if a.Scripted {
		text += "\n\n" + markdown.Scripted
	}
	return text
}

// designParts are those that a draft has too.
func (a Alternative) designParts() string {
	return part(descriptionTitle, markdown.Body(a.Description)) +
		part(architectureTitle, decisions(a.Architecture)) +
		part(uxTitle, decisions(a.UX)) +
		part(assumptionsTitle, List(Entries(a.Assumptions))) +
		part(coverageTitle, coverageMap(a.Coverage)) +
		part(changeLogTitle, List(Entries(a.ChangeLog)))
}

func (a Alternative) chosenParts() string {
	text := part(slicesTitle, a.slicesText()) + part(verificationTitle, List(a.Verification))
	text += part(candidatesTitle, List(candidates(a.Candidates)))
	if len(a.Comments) > 0 {
		text += part(commentsTitle, List(Entries(a.Comments)))
	}
	return text + part(auditTrailTitle, List(a.AuditTrail)) + part(approvalTitle, List(approvals(a.Approvals)))
}

func decisions(all []Decision) string {
	var lines []string
	for _, d := range all {
		// The colon goes inside the scrubbed text, so that an area named Status forges no field.
		lines = append(lines,
			"- "+markdown.Inline("**"+strings.Trim(d.Area, "*_ ")+":** "+d.Choice),
			"  - Why: "+markdown.Inline(d.Rationale))
		if d.Anchor != "" {
			lines = append(lines, fmt.Sprintf(`  - Anchor: "%s" (%s)`, markdown.Inline(d.Anchor), markdown.Inline(d.Source)))
		}
		if d.File != "" {
			lines = append(lines, "  - Code: "+markdown.Inline(markdown.Code(d.Line)+" ("+d.File+")"))
		} else if d.Anchor == "" {
			lines = append(lines, "  - Anchor: none, so this decision is an assumption")
		}
	}
	return strings.Join(lines, "\n")
}

// coverageMap is a list because other tools take the first table for the slices.
func coverageMap(rows []Coverage) string {
	entries := make([]Entry, len(rows))
	for i, r := range rows {
		entries[i] = Entry{
			Text:    fmt.Sprintf(`%s (Tier %d, %s): "%s"`, r.ID, r.Tier, r.Source, r.Text),
			Details: []string{r.Status + ": " + r.How},
		}
		for _, area := range r.Decisions {
			entries[i].Details = append(entries[i].Details, "Decision: "+area)
		}
	}
	return List(entries)
}

// slicesText returns the table, why the work was cut that way, and a note on each slice.
func (a Alternative) slicesText() string {
	rationale := markdown.Inline(a.SlicingRationale)
	if len(a.Slices) == 0 {
		return noSlicing + ". " + rationale
	}
	var notes []Entry
	for _, s := range a.Slices {
		note := Entry{Text: s.ID + ": " + s.Description}
		if len(s.Delivers) > 0 {
			note.Details = []string{"Delivers: " + strings.Join(s.Delivers, ", ")}
		}
		notes = append(notes, note)
	}
	return sliceTable(a.Slices, markdown.Cell) + "\n\n" + rationale + "\n\n" + List(notes)
}
