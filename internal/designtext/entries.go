package designtext

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// A listing is Key Decisions or PR Plan, with its entries told from what stands before and after them.
type listing struct {
	before, entries, after []string
	// labelled has, by the place of an entry, the subsections within it, each as a labelled item.
	labelled map[int][]string
}

var prTitle = regexp.MustCompile(`(?i)^[*_\s]*(?:(?:PR|pull request)[\s#-]*\d|\d{1,4}\s*[.):])`)

// listingOf looks for numbered subsections, then for a list or a table, and then for any subsections.
func listingOf(doc designdoc.Document, s markdown.Section) listing {
	parts := partsOf(s)
	subsections := parts[1:]
	opening := parts[0].blocks(doc)
	isNumbered := func(p part) bool { return prTitle.MatchString(p.title) }
	hasNumbered := slices.ContainsFunc(subsections, isNumbered)
	from, to := firstList(opening)
	if hasNumbered {
		from = len(opening)
		to = from
	}
	l := listing{labelled: map[int][]string{}}
	l.before = sources(doc, opening[:from])
	l.entries = sources(doc, opening[from:to])
	l.after = sources(doc, opening[to:])
	var entry *part // the numbered one that is being read
	for _, p := range subsections {
		switch {
		case entry != nil && p.isWithin(*entry):
			last := len(l.entries) - 1
			l.labelled[last] = append(l.labelled[last], p.asItem(doc))
		case isNumbered(p):
			entry = &p
			l.entries = append(l.entries, p.lines.source(doc))
		case !hasNumbered && from == to && !p.isAside():
			l.entries = append(l.entries, p.lines.source(doc))
		default:
			entry = nil
			l.after = append(l.after, p.lines.source(doc))
		}
	}
	return l
}

// isWithin is true for a subsection of an entry, such as a numbered step of a PR.
func (p part) isWithin(entry part) bool {
	switch {
	case p.level <= entry.level && p.level != boldLevel, namesPR.MatchString(p.title):
		return false
	case prTitle.MatchString(p.title):
		return p.level > entry.level && namesPR.MatchString(entry.title)
	}
	// In bold, "Notes" may be about them all.
	return p.level != boldLevel || fieldLabel.MatchString(p.title)
}

var (
	namesPR    = regexp.MustCompile(`(?i)^[*_\s]*(?:PR|pull request)[\s#-]*\d`)
	fieldLabel = regexp.MustCompile(`(?i)^(?:files?|components?|depend|desc|acceptance)`)
)

// asItem puts a subsection on one line, after its title.
func (p part) asItem(doc designdoc.Document) string {
	var text strings.Builder
	gap := ""
	for _, b := range p.blocks(doc) {
		text.WriteString(gap + itemWords(b.lines))
		gap = " "
		if b.kind == listItem {
			gap = ", "
		}
	}
	return "- " + strings.TrimRight(p.title, ": ") + ": " + text.String()
}

// firstList returns the range from the first item to the last, or else that of the first table.
func firstList(blocks []block) (from, to int) {
	from = slices.IndexFunc(blocks, func(b block) bool { return b.kind == listItem })
	if from >= 0 {
		return from, from + len(leadingItems(blocks[from:]))
	}
	from = slices.IndexFunc(blocks, func(b block) bool { return b.kind == table })
	if from >= 0 {
		return from, from + 1
	}
	return len(blocks), len(blocks)
}

// sources returns the blocks as one text, or none.
func sources(doc designdoc.Document, blocks []block) []string {
	if len(blocks) == 0 {
		return nil
	}
	return []string{slices.Concat(blocks[0].lines, blocks[len(blocks)-1].lines).source(doc)}
}

// entriesAlone returns a document with just one section, without the notes around its entries.
func entriesAlone(doc designdoc.Document, title string) designdoc.Document {
	s, _ := doc.Section(title)
	l := listingOf(doc, s)
	entries := l.entries
	for n, items := range l.labelled {
		entries[n] += "\n" + strings.Join(items, "\n")
	}
	if len(entries) > 0 && listMark.MatchString(entries[0]) { // prose or code may interrupt a list
		entries = itemsOf(doc, partsOf(s)[0])
	}
	return designdoc.Document("## " + title + "\n\n" + cmp.Or(strings.Join(entries, "\n\n"), s.Body) + "\n")
}

// itemsOf returns the items that have the same kind of mark as the first.
func itemsOf(doc designdoc.Document, p part) []string {
	var items []string
	for _, b := range p.blocks(doc) {
		item := b.lines.source(doc)
		if b.kind == listItem && (items == nil || numberMark.MatchString(item) == numberMark.MatchString(items[0])) {
			items = append(items, item)
		}
	}
	return items
}

var numberMark = regexp.MustCompile(`^\s*\d`)

// PRs returns the plan. A subsection such as "Notes" is no pull request.
func PRs(doc designdoc.Document) []designdoc.PR { return entriesAlone(doc, designdoc.PRPlan).PRs() }

// PRID names a pull request as a slice, the way that --slice takes it.
func PRID(number int) string { return fmt.Sprintf("PR%d", number) }

// PlanHasNotes reports whether the plan says more than its PRs' fields can hold, or there is a second plan.
func PlanHasNotes(doc designdoc.Document) bool {
	plans := named(doc, designdoc.PRPlan)
	if len(plans) != 1 {
		return len(plans) > 1
	}
	l := listingOf(doc, plans[0])
	hasCode := slices.ContainsFunc(plans[0].Lines, func(l markdown.Line) bool { return l.Code })
	return hasCode || len(l.before)+len(l.after)+len(l.labelled) > 0
}

// Decisions returns each key decision on one line.
func Decisions(doc designdoc.Document) []string {
	return entriesAlone(doc, designdoc.KeyDecisions).Decisions()
}

// WithEntries replaces the entries of Key Decisions or PR Plan, and leaves all else in the section.
func WithEntries(doc designdoc.Document, title, entries string) designdoc.Document {
	s, found := doc.Section(title)
	if !found {
		return doc.With(title, entries)
	}
	l := listingOf(doc, s)
	var loose, subsections []string
	for _, text := range l.after {
		first := markdown.Scan(text)[0]
		isLoose := first.Level == 0 && !boldLine.MatchString(first.Text)
		// After a PR's heading, prose would be read as part of that PR.
		if isLoose && title == designdoc.PRPlan {
			loose = append(loose, text)
		} else {
			subsections = append(subsections, text)
		}
	}
	return withBody(doc, s, slices.Concat(l.before, loose, []string{entries}, subsections)...)
}

// PlanText is designdoc.PlanText with the words as written, and each file as code.
func PlanText(all []designdoc.PR) string {
	var b strings.Builder
	for _, pr := range all {
		var files, after []string
		for _, file := range pr.Files {
			files = append(files, markdown.Code(file))
		}
		for _, n := range pr.DependsOn {
			after = append(after, fmt.Sprintf("PR %d", n))
		}
		fmt.Fprintf(&b, "### PR %d: %s\n\n", pr.Number, oneLine(pr.Title))
		fmt.Fprintf(&b, "- **Files**: %s\n", cmp.Or(strings.Join(files, ", "), "none"))
		fmt.Fprintf(&b, "- **Dependencies**: %s\n", cmp.Or(strings.Join(after, ", "), "none"))
		fmt.Fprintf(&b, "- **Description**: %s\n", oneLine(pr.Description))
		fmt.Fprintf(&b, "- **Acceptance**: %s\n\n", oneLine(pr.Acceptance))
	}
	return b.String()
}
