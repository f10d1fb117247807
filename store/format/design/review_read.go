package design

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

// A section is a block's head, or one of its parts, with the heading.
type section struct {
	heading markdown.Line
	// lines follow the heading.
	lines []markdown.Line
	text  string
}

func (s section) is(title string) bool { return markdown.Name(s.heading.Title) == markdown.Name(title) }

// sections cuts the block at each heading of a part. A deeper heading is the operator's own.
func (b Block) sections() []section {
	var all []section
	for i := 0; i < len(b.lines); {
		next := markdown.SectionEnd(b.lines, i, partLevel)
		end := b.end
		if next < len(b.lines) {
			end = b.lines[next].Start
		}
		all = append(all, section{heading: b.lines[i], lines: b.lines[i+1 : next], text: b.Text[b.lines[i].Start-b.start : end-b.start]})
		i = next
	}
	return all
}

// restyled returns the block without its layout, and with each paragraph on one line.
func (b Block) restyled(style func(string) string) Block {
	b.Text = style(withPlainHeadings(withoutLayout(strings.TrimLeft(b.Text, " \t"))))
	b.start = 0
	b.end = len(b.Text)
	b.lines = markdown.Scan(b.Text)
	return b
}

// withPlainHeadings has a strict parser see each heading that Scan does, such as one that was pasted
// with a no-break space. It would otherwise take the section for more of the one above.
func withPlainHeadings(text string) string {
	lines := strings.Split(text, "\n")
	for i, l := range markdown.Scan(text) {
		if rest := strings.TrimLeft(lines[i], "#"); l.Level > 0 && rest != lines[i] {
			lines[i] = strings.Repeat("#", l.Level) + " " + strings.TrimSpace(rest)
		}
	}
	return strings.Join(lines, "\n")
}

// parseReview reads record format 2, once style has undone what a formatter or a person did to its layout.
func (b Block) parseReview(style func(string) string) (Alternative, []markdown.Problem) {
	tidy := b.restyled(style)
	a := tidy.parseHead()
	parts := reviewParts(tidy.sections())
	for title, items := range a.plainLists() {
		*items = allTexts(parts.entries(title))
	}
	a.HandEdits = readHandEdits(parts.entries(handEditsTitle))
	if len(a.HandEdits) > 0 {
		a.Rulings = withoutHandEdits(a.Rulings)
	}
	evidence := parts.entries(evidenceTitle)
	areas := map[string]string{}
	a.Architecture = readNumbered(parts.entries(architectureTitle), evidence, areas)
	a.UX = readNumbered(parts.entries(uxTitle), evidence, areas)
	a.Coverage = readCovered(readList(parts.lines(coverageTitle)), areas)
	a.Sketches = parts.sketches(a.plainLists())
	a.Verification = readList(parts.lines(verificationTitle))
	a.Findings = readList(parts.lines(findingsTitle))
	a.AuditTrail = readList(parts.lines(auditTrailTitle))
	a.readHistory(readList(slices.Concat(parts.lines(candidatesTitle), parts.lines(approvalTitle))))

	var faults []markdown.Problem
	for _, s := range b.sections() { // as they stand, for the line of a fault
		if s.is(slicesTitle) {
			faults = append(faults, a.readSlicePlan(s, parts.lines(slicesTitle), style)...)
		}
	}
	return a, faults
}

type reviewParts []section

func (all reviewParts) lines(title string) []markdown.Line {
	var lines []markdown.Line
	for _, s := range all {
		if s.is(title) {
			lines = append(lines, s.lines...)
		}
	}
	return lines
}

var itemMarker = regexp.MustCompile(`^(?:-|\d+\.)(?: |$)`)

// entries is readList for a section that the operator may have typed into. It loses no words:
// a paragraph or a numbered item is an entry too, and whatever is indented is a detail.
// Code is left for sketches to read.
func (all reviewParts) entries(title string) []Entry {
	var entries []Entry
	decides := title == architectureTitle || title == uxTitle
	for _, l := range all.lines(title) {
		text := itemMarker.ReplaceAllString(strings.TrimSpace(l.Text), "")
		// A fence at the margin ends a decision's item, and so brings its reason to the margin too.
		isDetail := l.Indent() > 0 || decides && isReason(text)
		switch {
		case l.Code || text == "" || l.Text == "None.":
		case isDetail && len(entries) > 0:
			last := &entries[len(entries)-1]
			last.Details = append(last.Details, text)
		default:
			entries = append(entries, Entry{Text: text})
		}
	}
	return entries
}

func isReason(text string) bool {
	return strings.HasPrefix(text, "Why:") || text == byOperator || text == unanchored
}

// allTexts returns each entry as one sentence, with any details after it.
func allTexts(entries []Entry) []string {
	var all []string
	for _, e := range entries {
		all = append(all, strings.Join(append([]string{e.Text}, e.Details...), " "))
	}
	return all
}

func withoutHandEdits(rulings []string) []string {
	var others []string
	for _, ruling := range rulings {
		if !strings.HasPrefix(ruling, handEditLead+" in the ") {
			others = append(others, ruling)
		}
	}
	return others
}

var (
	// The colon may have been typed on either side of the closing marks.
	namedItem   = regexp.MustCompile(`^\*\*(?:(\S+) ·(?: |\b))?(.*?)(?::\*\*|\*\*:)(?: (.*))?$`)
	coveredText = regexp.MustCompile(`^\*\*(R\d+)\*\* "(.*)" \(Tier (\d), (.*)\)$`)
	coveredHow  = regexp.MustCompile(`^(\S*?)(?: \((D\d+(?:, D\d+)*)\))?:(?: (.*))?$`)
)

// readNumbered reads decisions, and notes each one's area in areas under its id.
func readNumbered(entries, evidence []Entry, areas map[string]string) []Decision {
	var all []Decision
	for _, e := range entries {
		d := Decision{Choice: e.Text}
		if m := namedItem.FindStringSubmatch(e.Text); m != nil {
			id := m[1]
			d.Area = m[2]
			d.Choice = m[3]
			areas[id] = d.Area
			if i := slices.IndexFunc(evidence, func(e Entry) bool { return strings.HasPrefix(e.Text+" ", id+nameSeparator) }); i >= 0 {
				d.readEvidence(evidence[i])
			}
		}
		d.readReasons(e.Details)
		all = append(all, d)
	}
	return all
}

// readReasons adds a detail that the operator has typed to the choice, or to the reason if it follows that.
func (d *Decision) readReasons(details []string) {
	open := &d.Choice
	for _, text := range details {
		if why, ok := strings.CutPrefix(text, "Why:"); ok {
			open = &d.Rationale
			text = why
		}
		switch text {
		case byOperator:
			d.ByOperator = true
		case unanchored:
		default:
			*open = strings.TrimSpace(*open + " " + strings.TrimSpace(text))
		}
	}
}

func readCovered(entries []Entry, areas map[string]string) []Coverage {
	var all []Coverage
	for _, e := range entries {
		m := coveredText.FindStringSubmatch(e.Text)
		if m == nil || len(e.Details) == 0 {
			continue
		}
		tier, _ := strconv.Atoi(m[3]) // one digit
		c := Coverage{ID: m[1], Text: m[2], Tier: tier, Source: m[4], How: e.Details[0], Decisions: []string{}}
		if how := coveredHow.FindStringSubmatch(c.How); how != nil {
			c.Status = how[1]
			c.How = how[3]
			for _, id := range commaList(how[2]) {
				if area, known := areas[id]; known {
					c.Decisions = append(c.Decisions, area)
				}
			}
		}
		c.Decisions = append(c.Decisions, e.values("Decision")...)
		all = append(all, c)
	}
	return all
}

// readSlicePlan takes the table as it stands, as other tools do, and the notes from the restyled lines.
func (a *Alternative) readSlicePlan(standing section, restyled []markdown.Line, style func(string) string) []markdown.Problem {
	rows, faults := readSliceTable(firstTable(standing.lines))
	notes := readList(restyled)
	for _, s := range rows {
		s.Name = style(s.Name)
		for i, target := range s.WriteTargets {
			s.WriteTargets[i] = markdown.Unescape(target)
		}
		s.readNamedNote(notes)
		a.Slices = append(a.Slices, s)
	}
	for _, l := range restyled {
		if why, ok := strings.CutPrefix(l.Text, cutLabel); ok {
			a.SlicingRationale = why
		} else if strings.HasPrefix(l.Text, noSlicing) {
			a.SlicingRationale = l.Text
		}
	}
	return append(faults, a.missingTable(standing.heading)...)
}

// firstTable leaves out a later line that starts with a pipe only because it was wrapped there.
func firstTable(lines []markdown.Line) []markdown.Line {
	isRow := func(l markdown.Line) bool { return strings.HasPrefix(strings.TrimSpace(l.Text), "|") }
	start := slices.IndexFunc(lines, isRow)
	if start < 0 {
		return nil
	}
	end := start
	for end < len(lines) && isRow(lines[end]) {
		end++
	}
	return lines[start:end]
}

func (s *Slice) readNamedNote(notes []Entry) {
	for _, note := range notes {
		if m := namedItem.FindStringSubmatch(note.Text); m != nil && m[1] == s.ID {
			s.Description = m[3]
			s.Acceptance = note.value("Acceptance")
			s.Delivers = commaList(note.value("Delivers"))
		}
	}
}

// reviewedDesign is Design for format 2, whose slices stand among the design's own sections.
func (b Block) reviewedDesign() string {
	var design strings.Builder
	for _, s := range b.restyled(markdown.Tidy).sections() {
		if s.is(coverageTitle) {
			break
		}
		if !s.is(slicesTitle) && !s.is(commentsTitle) && !s.is(unresolvedTitle) {
			design.WriteString(s.text)
		}
	}
	return strings.TrimSpace(markdown.UnescapeBody(design.String()))
}
