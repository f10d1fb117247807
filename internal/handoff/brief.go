package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// A section is a heading and its text. One with neither text nor subsections is left out.
type section struct {
	title, text string
	// lead goes before the rest, if there is any.
	lead  string
	under []section
}

func (s section) written(level int) string {
	body := strings.Trim(s.text, "\n")
	for _, sub := range s.under {
		body = paragraphs(body, sub.written(level+1))
	}
	if body == "" {
		return ""
	}
	return paragraphs(strings.Repeat("#", level)+" "+s.title, s.lead, body)
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n\n")
}

func list(items []string) string {
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+strings.ReplaceAll(item, "\n", "\n  "))
	}
	return strings.Join(lines, "\n")
}

// The content of a design is what each kind tells in its own way.
type content interface {
	tell(d Design, s Slice) telling
}

// A telling is a design's content, sorted for one slice.
type telling struct {
	// bearing comes after the slice's own facts, and rest ends the brief.
	bearing, outOfScope, rest []section
}

// Brief returns all that a builder needs for a slice. It is markdown with no escapes, since it is for a model.
func (d Design) Brief(s Slice) string {
	var missing []string
	for _, u := range d.unbuilt(s) {
		missing = append(missing, d.warning(s, u, len(u.missing)))
	}
	return d.account(s, missing, d.fileStates(s))
}

func (d Design) account(s Slice, missing, files []string) string {
	told := d.content.tell(d, s)
	earlier, others := d.around(s)
	own := []section{
		{title: "Read this first", text: list(slices.Concat(d.Warnings, d.caveats, missing))},
		{title: "What to build", text: s.Description},
		{title: "Acceptance check", text: cmp.Or(s.Acceptance, "The design gives none for this work. Add a test that fails without it, and passes with it.")},
		d.files(s, files),
		{title: "What it rests on", lead: "These come first. Use what they made, and do not build them again.", text: list(summaries(earlier))},
	}
	outOfScope := section{title: "Out of scope", lead: "Build none of this.", under: told.outOfScope}
	outOfScope.under = append(outOfScope.under, section{title: "What the other " + d.noun + "s own", text: list(summaries(others))})

	brief := section{
		title: "Brief: " + s.Name,
		text:  fmt.Sprintf("This is the design in %s, which is to be built in one piece.", markdown.Code(d.Name)),
		under: slices.Concat(own, told.bearing, []section{outOfScope}, told.rest),
	}
	if s.ID != "" {
		brief.title = "Brief for " + s.ID + ": " + s.Name
		brief.text = fmt.Sprintf("This is one %s of the design in %s. Build it, and no other.", d.noun, markdown.Code(d.Name))
	}
	brief.text += " If the code makes a decision or a ruling impossible to keep, say so, and do not depart from it in silence."
	return safetext.Visible(brief.written(1)) + "\n"
}

func (d Design) fileStates(s Slice) []string {
	earlier, _ := d.around(s)
	var lines []string
	for _, target := range s.Targets {
		state := "new"
		maker := slices.IndexFunc(earlier, func(e Slice) bool { return slices.Contains(e.Targets, target) })
		if d.Tree.has(target) {
			state = "exists"
		} else if maker >= 0 {
			state = "missing: " + earlier[maker].ID + " should have made it"
		}
		lines = append(lines, markdown.Code(target)+" ("+state+")")
	}
	return lines
}

func (d Design) files(s Slice, lines []string) section {
	text := "The design gives this work no list of files. Go by those that it names below, and find the rest in the code."
	if len(lines) > 0 {
		text = paragraphs("Write these. If another file must change, say why.", list(lines))
	}
	if len(s.described) > 0 {
		text = paragraphs(text, "In the design's words:", list(s.described))
	}
	return section{title: "Files", text: text}
}

func summaries(all []Slice) []string {
	var lines []string
	for _, s := range all {
		line := strings.TrimSpace(s.label() + ": " + s.Description)
		if len(s.Targets) > 0 {
			line += "\nIt writes " + strings.Join(codes(s.Targets), ", ") + "."
		}
		lines = append(lines, line)
	}
	return lines
}

func codes(paths []string) []string {
	var spans []string
	for _, p := range paths {
		spans = append(spans, markdown.Code(p))
	}
	return spans
}
