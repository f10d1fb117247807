package design

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

var (
	headField     = regexp.MustCompile(`^\*\*([^*:]+):\*\*\s*(.*?)\s*$`)
	leadingDigits = regexp.MustCompile(`^\d{1,9}`)
	decisionText  = regexp.MustCompile(`^\*\*(.*?):\*\*\s*(.*)$`)
	anchorText    = regexp.MustCompile(`^"(.*)" \((.*)\)$`)
	codeText      = regexp.MustCompile("^(`.*`) \\((.*)\\)$")
	coverageText  = regexp.MustCompile(`^(R\d+) \(Tier (\d), (.*?)\): "(.*)"$`)
	candidateText = regexp.MustCompile(`^Rank (\d+), (\S+) \((.*?)\): (.*)$`)
	approvalText  = regexp.MustCompile(`^(\w+) approved by (.*) at (\S+) via (\w+); digest of the gate shown: (\w+)$`)
)

// Parse reads a block back. Its strings stay markdown, and in format 2 they are the same
// whatever a formatter has done. faults says what is wrong with the shape of the slice table.
func (b Block) Parse() (a Alternative, faults []markdown.Problem) {
	if b.extended() {
		return b.parseReview(markdown.Tidy)
	}
	return b.parseFirstFormat()
}

// Written reads a block back in its author's exact words, with no escapes. Each mark stays
// as it was typed, so this is the reading for a draft that the operator has edited.
func (b Block) Written() Alternative {
	if !b.extended() {
		a, _ := b.parseFirstFormat()
		return a
	}
	a, _ := b.parseReview(markdown.Reflow)
	a.Description = b.description()
	return a.Plain()
}

// SaysTheSame reports whether two blocks differ only in their layout and their escapes. A mark that was
// typed bare, such as the one in <name>, is the same as the escape that makes GitHub show it.
func (b Block) SaysTheSame(other Block) bool {
	asTyped := func(text string) string { return markdown.UnescapeBody(markdown.Reflow(text)) }
	return b.restyled(markdown.Tidy).Text == other.restyled(markdown.Tidy).Text || b.restyled(asTyped).Text == other.restyled(asTyped).Text
}

// parseHead reads the fields and the description.
func (b Block) parseHead() Alternative {
	fields := b.fields()
	return Alternative{
		Format:      b.Format(),
		Session:     b.session,
		Date:        fields["Date"],
		Hash:        fields["discovery_src_hash"],
		Digest:      fields["requirements_digest"],
		Ranking:     fields["Selector ranking"],
		Scripted:    b.scripted(),
		Description: b.description(),
	}
}

func (b Block) parseFirstFormat() (a Alternative, faults []markdown.Problem) {
	a = b.parseHead()
	for i, l := range b.lines {
		if i == 0 || l.Level == 0 {
			continue
		}
		lines := b.lines[i+1 : markdown.SectionEnd(b.lines, i, deepestLevel)]
		entries := readList(lines)
		switch markdown.Name(l.Title) {
		case "architecture decisions":
			a.Architecture = readDecisions(entries)
		case "ux decisions":
			a.UX = readDecisions(entries)
		case "assumptions":
			a.Assumptions = texts(entries)
		case "coverage map":
			a.Coverage = readCoverage(entries)
		case "change log":
			a.ChangeLog = texts(entries)
		case "slices":
			faults = a.readSlices(l, lines, entries)
		case "verification":
			a.Verification = entries
		case "comments":
			a.Comments = texts(entries)
		case "audit trail":
			a.AuditTrail = entries
		case "candidates", "approval":
			a.readHistory(entries)
		}
	}
	return a, faults
}

// Format returns the block's record format. One that names none is in the first.
func (b Block) Format() int {
	n, err := strconv.Atoi(leadingDigits.FindString(b.fields()["Record format"]))
	if err != nil {
		return firstFormat
	}
	return max(n, firstFormat)
}

func (b Block) extended() bool { return b.Format() >= extendedFormat }

// scripted looks only under the heading, because a sketch may quote the notice.
func (b Block) scripted() bool {
	return slices.ContainsFunc(b.head(), func(l markdown.Line) bool { return strings.Contains(l.Text, markdown.Scripted) })
}

// fields returns the values under the block's heading, by their names.
func (b Block) fields() map[string]string {
	fields := map[string]string{}
	for _, l := range b.head() {
		if m := headField.FindStringSubmatch(l.Text); m != nil {
			fields[m[1]] = m[2]
		}
	}
	return fields
}

func readList(lines []markdown.Line) []Entry {
	var entries []Entry
	for _, l := range lines {
		text, listed := strings.CutPrefix(strings.TrimSpace(l.Text), "- ")
		if !listed {
			continue
		}
		if l.Indent() >= 2 && len(entries) > 0 {
			last := &entries[len(entries)-1]
			last.Details = append(last.Details, text)
		} else {
			entries = append(entries, Entry{Text: text, Details: []string{}})
		}
	}
	return entries
}

func texts(entries []Entry) []string {
	var all []string
	for _, e := range entries {
		all = append(all, e.Text)
	}
	return all
}

// values returns what follows the label in each detail that has it.
func (e Entry) values(label string) []string {
	values := []string{}
	for _, d := range e.Details {
		if value, ok := strings.CutPrefix(d, label+": "); ok {
			values = append(values, value)
		}
	}
	return values
}

// value returns the first of them, or "".
func (e Entry) value(label string) string {
	if values := e.values(label); len(values) > 0 {
		return values[0]
	}
	return ""
}

func readDecisions(entries []Entry) []Decision {
	var all []Decision
	for _, e := range entries {
		d := Decision{Choice: e.Text, Rationale: e.value("Why")}
		if m := decisionText.FindStringSubmatch(e.Text); m != nil {
			d.Area = m[1]
			d.Choice = m[2]
		}
		d.readEvidence(e)
		all = append(all, d)
	}
	return all
}

func (d *Decision) readEvidence(e Entry) {
	if m := anchorText.FindStringSubmatch(e.value("Anchor")); m != nil {
		d.Anchor = m[1]
		d.Source = m[2]
	}
	if m := codeText.FindStringSubmatch(e.value("Code")); m != nil {
		d.Line = strings.TrimSpace(strings.Trim(m[1], "`"))
		d.File = m[2]
	}
}

func readCoverage(entries []Entry) []Coverage {
	var all []Coverage
	for _, e := range entries {
		m := coverageText.FindStringSubmatch(e.Text)
		if m == nil || len(e.Details) == 0 {
			continue
		}
		tier, _ := strconv.Atoi(m[2]) // one digit
		status, how, _ := strings.Cut(e.Details[0], ": ")
		all = append(all, Coverage{
			ID:        m[1],
			Tier:      tier,
			Source:    m[3],
			Text:      m[4],
			Status:    status,
			How:       how,
			Decisions: e.values("Decision"),
		})
	}
	return all
}

func (a *Alternative) readHistory(entries []Entry) {
	for _, e := range entries {
		if m := candidateText.FindStringSubmatch(e.Text); m != nil {
			rank, _ := strconv.Atoi(m[1])
			a.Candidates = append(a.Candidates, Candidate{
				Rank:      rank,
				ID:        m[2],
				Angle:     m[3],
				Summary:   m[4],
				Strongest: e.value("Strongest on"),
				GivesUp:   e.value("Gives up"),
			})
			continue
		}
		if m := approvalText.FindStringSubmatch(e.Text); m != nil {
			a.Approvals = append(a.Approvals, Approval{Of: m[1], By: m[2], At: m[3], Via: m[4], Seen: m[5]})
		}
	}
}
