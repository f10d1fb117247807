package design

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatehouse/internal/recordtitle"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// reviewBlock is block in record format 2. What a reviewer wants first comes first,
// then what a builder needs, and the record of its making is folded away below.
func (a Alternative) reviewBlock(n int, status string, isSummarized bool) string {
	text := a.reviewHead(n, status, isSummarized) +
		part(rulingsTitle, a.rulingsText()) +
		part(recordtitle.KnownLimits, sentences(a.KnownLimits))
	if status != chosen {
		return text + optional(unresolvedTitle, exactList(a.Unresolved)) + a.decisionParts() + a.buildParts() +
			a.coverageFold() + fold(changesLabel, a.changeParts())
	}
	text += a.decisionParts() + part(slicesTitle, a.slicePlan()) + a.buildParts() +
		optional(commentsTitle, sentences(a.Comments)) +
		a.coverageFold() + a.checksFold() +
		fold(rivalsLabel, part(candidatesTitle, exactList(candidates(a.Candidates)))+a.changeParts())
	trail := part(auditTrailTitle, exactList(a.AuditTrail)) + part(approvalTitle, exactList(approvals(a.Approvals)))
	text += strings.TrimSuffix(fold(trailLabel, trail), foldEnd)
	return text + sealLabel + sealOf(markdown.Tidy(text)) + "\n\n" + foldEnd
}

// optional is part for a section that is left out when it is empty.
func optional(title, body string) string {
	if body == "" {
		return ""
	}
	return part(title, body)
}

func exactList(entries []Entry) string { return list(entries, markdown.Exact) }
func sentences(texts []string) string  { return exactList(Entries(texts)) }

// field returns a paragraph of its own, or GitHub would run the fields together.
func field(name, value string) string {
	return strings.TrimRight("\n\n**"+name+":** "+markdown.Exact(value), " ")
}

// reviewHead returns the fields and the description, which is folded if the top of the file shows it.
func (a Alternative) reviewHead(n int, status string, isSummarized bool) string {
	text := fmt.Sprintf("### Solution Alternative %d", n) + field("Date", a.Date) + field("Status", status)
	if goal := a.goal(); goal != "" {
		text += field("Goal", goal)
	}
	if a.Scripted {
		text += "\n\n" + markdown.Scripted
	}
	fields := field("discovery_src_hash", a.Hash) +
		field("Selector ranking", a.Ranking) +
		field("requirements_digest", a.Digest) +
		field("Session", a.Session) +
		field("Record format", strconv.Itoa(a.Format))
	description := part(descriptionTitle, keepingCode(markdown.ExactBody(a.Description)))
	if isSummarized {
		return text + fold(wholeHeadLabel, fields+description)
	}
	return text + fold(headLabel, fields) + description
}

// goal returns the start of the Desired Outcome.
func (a Alternative) goal() string {
	const enough = 120 // bytes
	goal := ""
	for _, c := range a.Coverage {
		if c.Source == "Desired Outcome" && len(goal) < enough {
			goal += " " + c.Text
		}
	}
	return strings.TrimSpace(goal)
}

// rulingsText adds a line for each hand edit, and folds those that would crowd out the decisions.
func (a Alternative) rulingsText() string {
	const mostInSight = 4
	var edits []string
	for _, e := range a.HandEdits {
		edits = append(edits, e.Brief())
	}
	if len(edits) <= mostInSight+1 {
		return sentences(slices.Concat(a.Rulings, edits))
	}
	rest := edits[mostInSight:]
	return sentences(slices.Concat(a.Rulings, edits[:mostInSight])) +
		fold(fmt.Sprintf(moreEditsLabel, len(rest)), "\n\n"+sentences(rest))
}

func (a Alternative) decisionParts() string {
	return part(architectureTitle, numberedDecisions(a.Architecture, 0)) +
		part(uxTitle, numberedDecisions(a.UX, len(a.Architecture))) +
		fold(evidenceLabel, optional(evidenceTitle, a.evidence())) +
		part(assumptionsTitle, sentences(a.Assumptions)) +
		optional(recordtitle.RejectedAlternatives, sentences(a.RejectedAlternatives))
}

// What a decision may say of where it comes from.
const (
	unanchored = "It rests on no requirement and no code, so this decision is an assumption."
	byOperator = "This decision is the operator's own."
)

// named returns a list's item that opens with an id and a name in bold.
func named(id, name, text string) string {
	label := markdown.ExactLabel(id + nameSeparator + name)
	return strings.TrimRight("- **"+label+":** "+markdown.Exact(text), " ")
}

const nameSeparator = " · "

func detail(label, text string) string {
	return strings.TrimRight("\n  - "+label+": "+text, " ")
}

// numberedDecisions starts at the given index.
func numberedDecisions(all []Decision, first int) string {
	items := make([]string, len(all))
	for i, d := range all {
		items[i] = named(DecisionID(first+i), unbold(d.Area), d.Choice) + detail("Why", markdown.Exact(d.Rationale))
		if d.ByOperator {
			items[i] += "\n  - " + byOperator
		} else if d.Anchor == "" && d.File == "" {
			items[i] += "\n  - " + unanchored
		}
	}
	return strings.Join(items, "\n")
}

// unbold takes off the bold that a model may have put around a name.
func unbold(name string) string {
	if strings.HasPrefix(name, "**") && strings.HasSuffix(name, "**") {
		return strings.Trim(name, "*")
	}
	return name
}

func (a Alternative) evidence() string {
	var items []string
	for i, d := range slices.Concat(a.Architecture, a.UX) {
		details := ""
		if d.Anchor != "" {
			details += detail("Anchor", `"`+markdown.Exact(d.Anchor)+`" (`+markdown.Exact(d.Source)+")")
		}
		if d.File != "" {
			details += detail("Code", markdown.Exact(markdown.Code(d.Line))+" ("+markdown.Exact(d.File)+")")
		}
		if details != "" {
			items = append(items, "- "+markdown.ExactLabel(DecisionID(i)+nameSeparator+unbold(d.Area))+details)
		}
	}
	return strings.Join(items, "\n")
}

func (a Alternative) buildParts() string {
	text := ""
	if len(a.Sketches) > 0 {
		text = part(recordtitle.Sketches, keptFromFormatters(sketchList(a.Sketches, markdown.Exact)))
	}
	return text + optional(recordtitle.BehaviourChanges, sentences(a.BehaviourChanges)) +
		optional(recordtitle.FailureAndRollback, sentences(a.FailureAndRollback)) +
		optional(recordtitle.TestPlan, sentences(a.TestPlan))
}

func (a Alternative) coverageFold() string {
	const legend = "Tier 1 is the policy, outcome, solution and main metric. Tier 2 is the problem, the scope and other rules. " +
		"Tier 3 is the answers to questions."
	items := make([]string, len(a.Coverage))
	for i, c := range a.Coverage {
		items[i] = fmt.Sprintf(`- **%s** "%s" (Tier %d, %s)`, c.ID, markdown.Exact(c.Text), c.Tier, markdown.Exact(c.Source)) + a.howCovered(c)
	}
	body := ""
	if len(items) > 0 {
		body = legend + "\n\n" + strings.Join(items, "\n")
	}
	return fold(coverageLabel, part(coverageTitle, body))
}

// howCovered names decisions by their ids, or by their areas if the design has none such.
func (a Alternative) howCovered(c Coverage) string {
	all := slices.Concat(a.Architecture, a.UX)
	var ids []string
	others := ""
	for _, area := range c.Decisions {
		if i := slices.IndexFunc(all, func(d Decision) bool { return strings.EqualFold(d.Area, area) }); i >= 0 {
			ids = append(ids, DecisionID(i))
		} else {
			others += detail("Decision", markdown.Exact(area))
		}
	}
	status := markdown.Exact(c.Status)
	if len(ids) > 0 {
		status += " (" + strings.Join(ids, ", ") + ")"
	}
	return detail(status, markdown.Exact(c.How)) + others
}

func (a Alternative) changeParts() string {
	var edits []Entry
	for _, e := range a.HandEdits {
		edits = append(edits, e.entry())
	}
	return part(changeLogTitle, sentences(a.ChangeLog)) + optional(handEditsTitle, exactList(edits))
}

const cutLabel = "**Why it is cut this way:** "

// slicePlan returns the table, the graph, a note on each slice, and why the work was cut that way.
func (a Alternative) slicePlan() string {
	const legend = "The slicing step (B2) cut the work into pieces that can each be built and checked alone. " +
		"Model says how capable a builder the piece needs."
	rationale := markdown.Exact(a.SlicingRationale)
	if len(a.Slices) == 0 {
		return strings.TrimSpace(noSlicing + ". " + rationale)
	}
	table := sliceTable(a.Slices, func(name string) string { return markdown.Exact(strings.ReplaceAll(name, "|", "¦")) })
	if slices.ContainsFunc(a.Slices, Slice.writesMarks) {
		table = keptFromFormatters(table)
	}
	notes := make([]string, len(a.Slices))
	for i, s := range a.Slices {
		notes[i] = s.note()
	}
	return strings.Join([]string{legend, table, graph(a.Slices), strings.Join(notes, "\n"), strings.TrimSpace(cutLabel + rationale)}, "\n\n")
}

// writesMarks reports whether a write target could be taken for markup. The table cannot
// escape it, because other tools take a cell as it stands.
func (s Slice) writesMarks() bool {
	return slices.ContainsFunc(s.WriteTargets, func(target string) bool { return markdown.ExactLabel(target) != safetext.Line(target) })
}

func (s Slice) note() string {
	note := named(s.ID, s.Name, s.Description)
	if s.Acceptance != "" {
		note += detail("Acceptance", markdown.Exact(s.Acceptance))
	}
	if len(s.Delivers) > 0 {
		note += detail("Delivers", markdown.Exact(strings.Join(s.Delivers, ", ")))
	}
	if s.writesMarks() {
		note += detail("Writes", markdown.ExactLabel(strings.Join(s.WriteTargets, ", ")))
	}
	return note
}
