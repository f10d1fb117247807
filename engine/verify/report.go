package verify

import (
	"cmp"
	"fmt"
	"slices"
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
		f.Value = "ESCALATE, " + f.Value
	} else if len(r.Advisory) > 0 {
		f.Value += fmt.Sprintf(", %d advisory", len(r.Advisory))
	}
	return f
}

func (r Report) kinship() string {
	if r.OwnKind {
		return " (a model checked its own kind)"
	}
	return ""
}

// KinFacts says so when checker and author may share their blind spots.
func (r Report) KinFacts() []gates.Fact {
	if !r.OwnKind {
		return nil
	}
	return []gates.Fact{{Label: "Checked by", Value: "its own kind of model"}}
}

// Checkers says who sat on the panel.
func (r Report) Checkers() string {
	groups := []string{r.seats(true, "binding"), r.seats(false, "advisory")}
	groups = slices.DeleteFunc(groups, func(group string) bool { return group == "" })
	return strings.Join(groups, " and ") + r.kinship()
}

// seats describes the binding seats or the advisory ones, which share a tier and so a model.
func (r Report) seats(binding bool, kind string) string {
	var count int
	var tier llm.Tier
	var model string
	for i, seat := range r.Panel {
		if seat.Binding == binding {
			count++
			tier = seat.Tier
			model = cmp.Or(r.Models[i], model) // a seat that gave no verdict has none
		}
	}
	if count == 0 {
		return ""
	}
	text := gates.Count(count, fmt.Sprintf("%s %s checker", kind, tier))
	if model != "" {
		text += " (" + model + ")"
	}
	return text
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
		verdict = "! " + r.Name + " check: ESCALATE"
	}
	return "## " + verdict + "\n\n" + r.footnote() + r.findingsText() + r.remarksText()
}

func (r Report) footnote() string {
	text := fmt.Sprintf("%s tested in %s by %s.", gates.Count(r.Claims, "claim"), gates.Count(r.Rounds, "round"), r.Checkers())
	return markdown.Inline(text) + "\n\n"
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
		f.write(&b, "Advisory")
	}
	for _, f := range r.Dismissed {
		f.write(&b, "Closed")
	}
	for _, note := range r.Notes {
		b.WriteString(markdown.Inline(note) + "\n\n")
	}
	return b.String()
}

func (f Finding) write(b *strings.Builder, state string) {
	fmt.Fprintf(b, "### %s\n\n%s\n\n", strings.TrimSpace(state+" finding "+f.ID), markdown.Inline(f.Issue))
	if f.Quote != "" {
		b.WriteString(markdown.Quote(markdown.Inline("**Under review:** “"+f.Quote+"”")) + "\n\n")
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
