package intake

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/spec"
	"gatehouse/store/format/markdown"
)

// summaryView puts first what most needs a look.
func (im *importer) summaryView(a Account) gates.View {
	var p markdown.Page
	section := func(heading string, items []string) {
		if len(items) > 0 {
			p.Heading(2, heading)
			p.Raw(itemList(items))
		}
	}
	var flagged, guessed, added []string
	for _, f := range a.flagged() {
		flagged = append(flagged, fmt.Sprintf("**Line %d:** %s\n\nWhy: %s", f.Line, f.tagged(), f.reason()))
	}
	for _, g := range a.Guesses {
		item := "**" + g.Section.part().label + ":** " + oneLine(g.Text)
		if g.AskedFor {
			added = append(added, item)
		} else {
			guessed = append(guessed, item)
		}
	}
	section("! Flagged: left out, but worded like a requirement", flagged)
	section("Guessed, as the document does not say", guessed)
	section("Added at your request", added)
	section("Left out", a.leftOutByReason())
	section("Open questions, which you are asked next", a.Questions)
	for _, part := range parts {
		var items []string
		for _, f := range a.where(func(f Fate) bool { return f.To == part.place && f.To != openToAsk }) {
			items = append(items, f.tagged())
		}
		section("Carried over word for word: "+part.label, items)
	}
	return gates.Markdown("summary", "Summary", p.String())
}

func (f Fate) tagged() string { return tagged(spec.Passage{ID: f.ID, Text: f.Text}) }

func (f Fate) reason() string {
	why := strings.TrimRight(f.Why, ". ")
	if f.To == background {
		return why + " (kept as background)"
	}
	return why
}

// leftOutByReason gives the start of each passage. The table of passages has the rest.
func (a Account) leftOutByReason() []string {
	const mostRunes = 60
	var reasons, items []string
	for _, f := range a.leftOut() {
		if f.Flagged {
			continue
		}
		n := slices.Index(reasons, f.reason())
		if n < 0 {
			n = len(reasons)
			reasons = append(reasons, f.reason())
			items = append(items, "**"+capitalised(f.reason())+"**")
		}
		items[n] += fmt.Sprintf("\n- Line %d: %s", f.Line, agent.Shorten(f.plain(), mostRunes))
	}
	return items
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// plain is for a place that shows one line and no markup.
func (f Fate) plain() string {
	return oneLine(strings.NewReplacer("**", "", "`", "").Replace(f.tagged()))
}

// passagesView follows the document from its top.
func (im *importer) passagesView(a Account) gates.View {
	v := gates.Table("passages", "Every passage", "Line", "Goes to", "Passage")
	for i, f := range a.Passages {
		var detail markdown.Page
		detail.Quote(f.tagged())
		if !f.To.carried() {
			detail.Labelled("Left out:", f.reason())
		}
		detail.Labelled("Under:", strings.Join(im.doc.Passages[i].Under, " › "))
		v.Add(detail.String(), strconv.Itoa(f.Line), f.destination(), f.plain())
	}
	return v
}

func (f Fate) destination() string {
	switch {
	case f.Flagged:
		return "! left out"
	case f.To == background:
		return "background"
	case f.To == leftOutHere:
		return "left out"
	}
	return f.To.part().label
}
