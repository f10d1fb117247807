package verify

import (
	"cmp"
	"fmt"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// standing says in a few words how the check came out.
func (r Report) standing() string {
	switch {
	case r.Passed():
		return "passed"
	case len(r.Findings()) == 0:
		return "no verdict"
	}
	return gates.Count(len(r.Findings()), "open finding")
}

// Found counts all that the check turned up, settled or not.
func (r Report) Found() string {
	if n := len(r.Findings()) + len(r.Dismissed) + len(r.Advisory); n > 0 {
		return gates.Count(n, "finding")
	}
	return "no findings"
}

// Fact returns the check's result for the side of a gate.
func (r Report) Fact() gates.Fact {
	f := gates.Fact{Label: r.Name + " check", Value: r.standing(), Warning: !r.Passed()}
	if !r.Passed() {
		f.Value = "not passed, " + f.Value
	} else if len(r.Advisory) > 0 {
		f.Value += ", " + gates.Count(len(r.Advisory), "minor finding")
	}
	return f
}

// KinFacts says so when checker and author may share their blind spots.
func (r Report) KinFacts() []gates.Fact {
	if !r.OwnKind {
		return nil
	}
	return []gates.Fact{{Label: "Checker", Value: "same model family as the author"}}
}

// Caveat says what follows from that, and how to avoid it. It is empty if nothing does.
func (r Report) Caveat() string {
	if !r.OwnKind {
		return ""
	}
	return "Checker and author are of the same model family, so they may miss the same things. --checker-model names another."
}

// who says who sat on the panel.
func (r Report) who() string {
	who := r.group(true).called("checker")
	if advisers := r.group(false); advisers.count > 0 {
		who += ", with " + advisers.called("second opinion") + " that cannot stop the work"
	}
	return who
}

// A group is the seats that can block, or those that cannot. They share a tier, and so a model.
type group struct {
	count int
	tier  llm.Tier
	model string
}

func (r Report) group(binding bool) group {
	var g group
	for i, seat := range r.Panel {
		if seat.Binding == binding {
			g.count++
			g.tier = seat.Tier
			g.model = cmp.Or(r.Models[i], g.model) // a seat that gave no verdict has none
		}
	}
	return g
}

func (g group) called(noun string) string {
	if g.model == "" {
		return gates.Count(g.count, noun)
	}
	return gates.Count(g.count, noun) + " (" + g.model + ")"
}

// Flags returns the panel in the flags that other tools record it by.
func (r Report) Flags() string {
	count := map[llm.Tier]int{}
	for _, seat := range r.Panel {
		count[seat.Tier]++
	}
	var flags []string
	if n := count[llm.Routine]; n > 0 {
		flags = append(flags, fmt.Sprintf("--sonnet %d", n))
	}
	if n := count[llm.Capable]; n > 0 {
		flags = append(flags, fmt.Sprintf("--opus %d", n))
	}
	return strings.Join(flags, " ")
}

// Unresolved returns one line for each thing that kept the check from passing.
func (r Report) Unresolved() []string {
	var lines []string
	for _, f := range r.Findings() {
		lines = append(lines, f.Line())
	}
	for _, why := range r.Silent {
		lines = append(lines, "No verdict: "+why)
	}
	return lines
}

// Line returns the finding on one line.
func (f Finding) Line() string {
	line := f.Issue
	if f.Quote != "" {
		line += ` It is about: "` + f.Quote + `"`
	}
	if f.Cited != "" {
		line += ` Required: "` + f.Cited + `"`
	} else if f.Citation != "" {
		line += " (" + f.Citation + ")"
	}
	return line
}

// Markdown returns the whole report, for the operator.
func (r Report) Markdown() string {
	verdict := "✓ " + r.Name + " check passed"
	if !r.Passed() {
		verdict = "! " + r.Name + " check did not pass"
	}
	return "## " + verdict + "\n\n" + r.footnote() + r.findingsText() + r.remarksText()
}

func (r Report) footnote() string {
	var p markdown.Page
	p.Paragraph(fmt.Sprintf("%s tested in %s by %s.", gates.Count(r.Claims, "point"), gates.Count(r.Rounds, "round"), r.who()))
	p.Paragraph(r.Caveat())
	return p.String()
}

func (r Report) findingsText() string {
	var b strings.Builder
	for _, f := range r.Findings() {
		f.write(&b, "Open")
	}
	for _, why := range r.Silent {
		fmt.Fprintf(&b, "### No verdict\n\n%s\n\nA checker that gives no verdict is never counted as a pass.\n\n", markdown.Inline(why))
	}
	return b.String()
}

func (r Report) remarksText() string {
	var b strings.Builder
	for _, f := range r.Advisory {
		f.write(&b, "Minor")
	}
	for _, f := range r.Dismissed {
		f.write(&b, "Closed")
	}
	for _, note := range r.Notes {
		b.WriteString(markdown.Inline(note) + "\n\n")
	}
	return b.String()
}

func (f Finding) heading(state string) string { return strings.TrimSpace(state + " finding " + f.ID) }

func (f Finding) write(b *strings.Builder, state string) {
	fmt.Fprintf(b, "### %s\n\n%s\n\n", f.heading(state), markdown.Inline(f.Issue))
	if f.Quote != "" {
		b.WriteString(markdown.Quote(markdown.Inline("**About:** “"+f.Quote+"”")) + "\n\n")
	}
	if f.Cited != "" {
		b.WriteString(markdown.Quote(markdown.Inline("**Required:** “"+f.Cited+"”")) + "\n\n")
	}
	source := "Raised by: " + strings.ToLower(f.By)
	if f.Cited == "" && f.Citation != "" {
		source += ", citing " + f.Citation
	}
	b.WriteString(markdown.Inline(source) + "\n\n")
	for _, r := range f.Rulings {
		ruling := "dismissed"
		if r.Confirmed {
			ruling = "confirmed"
		}
		fmt.Fprintf(b, "**%s %s it in round %d:** %s\n\n", r.By, ruling, r.Round, markdown.Inline(r.Reason))
	}
}
