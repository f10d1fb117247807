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
	// Extension is the thought file's, with its dot. Empty means ".md".
	Extension string
	// Floor is the highest N that the thought file holds inline.
	Floor int
}

// Draft puts a into text as its session's one pending Alternative.
func (f File) Draft(text string, a Alternative) string {
	old, redrafted := Of(text, a.Session)
	_, decided := Chosen(text)
	top, found := findSummary(text)
	summaryIsOurs := !decided && redrafted && top.repeats(old)
	isFirst := len(Blocks(text)) == 0
	isSummarized := !found || summaryIsOurs

	text = f.put(text, a.Session, func(n int) string { return a.block(n, pending, isSummarized) })
	if isSummarized {
		text = setSummary(text, a.summary(true))
	}
	if isFirst && a.extended() {
		text = f.withTitle(text)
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
		extra = "\n\n" + replacedHeading + "\n\n" + replacedNote + "\n\n" + markdown.Quote(top.asReplaced(Blocks(text)))
	}
	text = f.put(text, a.Session, func(n int) string { return a.block(n, chosen, true) + extra })
	ours, _ := Of(text, a.Session)
	text = setSummary(supersede(text, ours.N, a.extended()), a.summary(false))
	if a.extended() {
		text = f.withTitle(text)
	}
	return text
}

// put keeps the block's number and place unless a rival has overtaken it.
func (f File) put(text, session string, block func(n int) string) string {
	text = f.withParent(text)
	if old, ok := Of(text, session); ok {
		if !slices.ContainsFunc(Blocks(text), old.overtakenBy) {
			return text[:old.start] + block(old.N) + text[old.end:]
		}
		text = cut(text, old)
	}
	n := max(Highest(text), f.Floor) + 1
	return markdown.Insert(text, len(text), block(n))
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
	parentLine  = regexp.MustCompile(`(?im)^\s*Parent:\s*\\?\[\\?\[`)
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
			return setSummary(text, others[0].summary())
		}
		text = text[:top.heading] + text[top.end:]
	}
	if len(Blocks(text)) == 0 {
		text = strings.Replace(text, f.title()+"\n\n", "", 1)
	}
	if strings.TrimSpace(text) == f.parentLine() {
		return ""
	}
	return text
}

// Supersede marks every Alternative in force below n, and quotes its slice
// table, because other tools take the first table that they meet.
func Supersede(text string, n int) string { return supersede(text, n, false) }

// supersede folds away each such Alternative in format 2, and with foldsAll the others too.
func supersede(text string, n int, foldsAll bool) string {
	// From the last to the first, so that an edit moves no block that is still to come.
	for _, b := range slices.Backward(Blocks(text)) {
		if b.live() && b.N < n {
			end := b.lines[len(b.lines)-1].End
			block := b.superseded(text, n)
			if foldsAll || b.extended() {
				block = foldedAfter(block, "**Status:** "+supersededBy(n))
			}
			text = text[:b.start] + block + text[end:]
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
