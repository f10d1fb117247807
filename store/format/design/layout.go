package design

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatehouse/store/format/markdown"
)

// These lines lay format 2 out for GitHub and for formatters. None of them is content.
const (
	foldEnd = "</details>"

	// Prettier would otherwise restyle the code in a fence, and rewrite marks in a path.
	keepStart = "<!-- prettier-ignore-start -->"
	keepEnd   = "<!-- prettier-ignore-end -->"
	// markdownlint would otherwise turn the tabs in code into spaces.
	lintOff = "<!-- markdownlint-disable -->"
	lintOn  = "<!-- markdownlint-enable -->"
)

// The labels of our folds. The last two take a count.
const (
	restLabel       = "The rest of the description"
	headLabel       = "How it ranked among its rivals, and its identifiers"
	wholeHeadLabel  = "How it ranked among its rivals, its identifiers, and the description in one piece"
	evidenceLabel   = "The requirement and the code behind each decision"
	coverageLabel   = "How each requirement is met"
	changesLabel    = "How the design changed"
	rivalsLabel     = "The rival designs, and how this one changed"
	trailLabel      = "Audit trail and approvals"
	supersededLabel = "This earlier design, in full"
	moreEditsLabel  = "%d more edits by hand"
	checksLabel     = "The checks and what they found: %d " + passed

	// notPassedLabel may follow checksLabel.
	notPassedLabel = ", and %d " + notPassed
)

// ownFold matches the start of a fold that we wrote. Any other label is the operator's words.
var ownFold = regexp.MustCompile(`^<details><summary>(?:` + strings.ReplaceAll(strings.Join([]string{
	restLabel, headLabel, wholeHeadLabel, evidenceLabel, coverageLabel, changesLabel, rivalsLabel, trailLabel, supersededLabel,
	moreEditsLabel, checksLabel, checksLabel + notPassedLabel,
}, "|"), "%d", `\d+`) + `)</summary>$`)

// fold hides parts behind a label of our own. Like them, it starts with the blank line that goes before it.
func fold(label, parts string) string {
	if parts == "" {
		return ""
	}
	return "\n\n<details><summary>" + label + "</summary>" + parts + "\n\n" + foldEnd
}

// foldedAfter folds all of a block that follows one of its lines.
func foldedAfter(block, line string) string {
	before, after, _ := strings.Cut(block, line)
	rest := strings.Trim(after, "\n")
	if strings.TrimSpace(rest) == "" {
		return block
	}
	trailing := after[len(strings.TrimRight(after, "\n")):]
	return before + line + fold(supersededLabel, "\n\n"+rest) + trailing
}

func keptFromFormatters(text string) string {
	return strings.Join([]string{keepStart, lintOff, text, lintOn, keepEnd}, "\n\n")
}

// keepingCode keeps text from formatters if it has a fence.
func keepingCode(text string) string {
	if strings.Contains(text, "```") || strings.Contains(text, "~~~") {
		return keptFromFormatters(text)
	}
	return text
}

var foldStart = regexp.MustCompile(`^<details><summary>[^<>]*</summary>$`)

// A foldStack tells of each open fold whether it is ours.
type foldStack []bool

// isLayout follows the folds through a line, and reports whether it is one of ours.
func (open *foldStack) isLayout(line string) bool {
	if ownFold.MatchString(line) {
		*open = append(*open, true)
		return true
	}
	if strings.HasPrefix(strings.TrimSpace(line), "<details") {
		*open = append(*open, false)
	}
	closesOurs := true // a section's text may end a fold that began before it
	if last := len(*open) - 1; last >= 0 && strings.HasSuffix(line, foldEnd) {
		closesOurs = (*open)[last]
		*open = (*open)[:last]
	}
	if line == foldEnd {
		return closesOurs
	}
	return slices.Contains([]string{keepStart, keepEnd, lintOff, lintOn}, line)
}

// withoutLayout drops those lines, each with the blank line after it, and leaves the operator's own
// folds. Foreign text cannot pass for one, because its HTML is escaped outside code.
func withoutLayout(text string) string {
	var kept []string
	var folds foldStack
	dropped := false
	for _, l := range markdown.Scan(text) {
		line := text[l.Start:l.End]
		mark := strings.TrimRight(line, " \t")
		switch {
		case !l.Code && folds.isLayout(mark):
			dropped = true
		case dropped && mark == "":
			dropped = false
		default:
			dropped = false
			kept = append(kept, line)
		}
	}
	return strings.TrimRight(strings.Join(kept, "\n"), "\n")
}

// topicSuffix is what follows the topic in a thought file's name, which may have a time in it.
var topicSuffix = regexp.MustCompile(`(?i)(?:-\d{14})?(?:_thought)?$`)

// title returns the file's heading, and a link to the thought file that GitHub can follow.
func (f File) title() string {
	topic := strings.NewReplacer("-", " ", "_", " ").Replace(topicSuffix.ReplaceAllString(f.Parent, ""))
	heading := "# Design"
	if first, size := utf8.DecodeRuneInString(topic); size > 0 {
		heading += ": " + markdown.ExactLabel(string(unicode.ToTitle(first))+topic[size:])
	}
	name := f.Parent + cmp.Or(f.Extension, ".md")
	link := "[" + markdown.Code(name) + "](" + strings.ReplaceAll(url.QueryEscape(name), "+", "%20") + ")"
	return heading + "\n\nThe problem and the requirements are in " + link + "."
}

// withTitle puts the title above the summary, unless the file has one there. text must hold an Alternative.
func (f File) withTitle(text string) string {
	top := Blocks(text)[0].start
	if s, found := findSummary(text); found {
		top = min(top, s.heading)
	}
	if slices.ContainsFunc(markdown.Scan(text[:top]), func(l markdown.Line) bool { return l.Level == 1 }) {
		return text
	}
	return markdown.Insert(text, top, f.title())
}
