package design

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// A File is what an edit must know besides the design file's text.
type File struct {
	// Parent is the thought file's name without its extension.
	Parent string
	// Floor is the highest N that the thought file holds inline.
	Floor int
}

// Draft puts a into text as its session's one pending Alternative.
func (f File) Draft(text string, a Alternative) string {
	old, redrafted := Of(text, a.Session)
	_, decided := Chosen(text)
	top, found := findSummary(text)
	summaryIsOurs := !decided && redrafted && top.repeats(old)

	text = f.put(text, a, pending, "")
	if !found || summaryIsOurs {
		text = setSummary(text, markdown.Body(a.Description))
	}
	return text
}

// Choose puts a into text as the chosen Alternative, supersedes those before it,
// and rewrites the summary at the top. A summary that somebody wrote by hand is
// kept at the end of the new block.
func (f File) Choose(text string, a Alternative) string {
	top, _ := findSummary(text)
	byHand := top.text != "" && !slices.ContainsFunc(Blocks(text), top.repeats)
	extra := ""
	if byHand {
		extra = "\n\n" + replacedHeading + "\n\n" + replacedNote + "\n\n" + markdown.Quote(top.text)
	}
	text = f.put(text, a, chosen, extra)
	ours, _ := Of(text, a.Session)
	return setSummary(Supersede(text, ours.N), markdown.Body(a.Description))
}

// put keeps the block's number and place unless a rival has overtaken it.
func (f File) put(text string, a Alternative, status, extra string) string {
	text = f.withParent(text)
	if old, ok := Of(text, a.Session); ok {
		if !slices.ContainsFunc(Blocks(text), old.overtakenBy) {
			return text[:old.start] + a.block(old.N, status) + extra + text[old.end:]
		}
		text = cut(text, old)
	}
	n := max(Highest(text), f.Floor) + 1
	return markdown.Insert(text, len(text), a.block(n, status)+extra)
}

// overtakenBy reports whether another block has b's number, or a higher one and is no draft.
func (b Block) overtakenBy(other Block) bool {
	switch {
	case other.start == b.start:
		return false
	case other.N == b.N:
		return true
	}
	return other.N > b.N && !other.Pending()
}

var (
	parentLine  = regexp.MustCompile(`(?im)^\s*Parent:\s*\[\[`)
	frontMatter = regexp.MustCompile(`(?s)^---\n.*?\n---\n`)
)

func (f File) parentLine() string { return "Parent: [[" + f.Parent + "]]" }

func (f File) withParent(text string) string {
	if parentLine.MatchString(text) {
		return text
	}
	return markdown.Insert(text, len(frontMatter.FindString(text)), f.parentLine())
}

func cut(text string, b Block) string {
	before := text[:b.start]
	after := strings.TrimLeft(text[b.end:], " \t\n")
	if after == "" && strings.HasSuffix(before, "\n\n") {
		before = strings.TrimSuffix(before, "\n")
	}
	return before + after
}

// Withdraw takes a session's draft out of text. It returns "" when the file
// would hold nothing but what that draft brought with it.
func (f File) Withdraw(text, session string) string {
	old, ok := Of(text, session)
	if !ok {
		return text
	}
	text = cut(text, old)
	_, decided := Chosen(text)
	if top, found := findSummary(text); found && !decided && top.repeats(old) {
		if others := Blocks(text); len(others) > 0 {
			return setSummary(text, others[0].description())
		}
		text = text[:top.heading] + text[top.end:]
	}
	if strings.TrimSpace(text) == f.parentLine() {
		return ""
	}
	return text
}

// Supersede marks every Alternative in force below n, and quotes its slice
// table, because other tools take the first table that they meet.
func Supersede(text string, n int) string {
	// From the last to the first, so that an edit moves no block that is still to come.
	for _, b := range slices.Backward(Blocks(text)) {
		if b.live() && b.N < n {
			end := b.lines[len(b.lines)-1].End
			text = text[:b.start] + b.superseded(text, n) + text[end:]
		}
	}
	return text
}

// superseded returns b's lines of text as they read once Alternative n has taken its place.
func (b Block) superseded(text string, n int) string {
	status := "**Status:** " + supersededBy(n)
	var out []string
	inSlices := false
	for i, l := range b.lines {
		line := text[l.Start:l.End]
		if l.Level > 0 {
			underSlices := inSlices && l.Level > partLevel
			inSlices = underSlices || strings.Contains(strings.ToLower(l.Title), "slice")
		}
		switch {
		case i == 0 && !b.hasStatus():
			line += "\n" + status
		case b.hasStatus() && i == b.statusLine:
			line = status
		case inSlices && strings.HasPrefix(strings.TrimSpace(line), "|"):
			line = "> " + line
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}
