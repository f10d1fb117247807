// Package export owns the formats that other tools take a chosen design in. It calls no
// model, and invents nothing that the record does not say.
package export

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatehouse/internal/recordtitle"
	"gatehouse/internal/slug"
	"gatehouse/record"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// Formats are the names that Files takes.
var Formats = []string{"adr", "speckit", "openspec", "issues", "mermaid", "json"}

// A source is the record to export, and the folder that the export goes under.
type source struct {
	record.Record
	root string
	// problems are those that the audit found. Each export owns up to them.
	problems []markdown.Problem
	// escape fits words from outside the record, such as its file's name, to the format.
	escape func(string) string
}

// Files returns the texts by their paths from root. A format that is meant to be printed
// has the one path "". A second export of a design finds the paths of the first.
func Files(format string, r record.Record, root string) map[string]string {
	problems, _ := r.Audit()
	write := writers[format]
	s := source{Record: r, root: root, problems: problems, escape: markdown.ExactLabel}
	if format == "json" || format == "mermaid" {
		s.Alternative = r.Plain()
		s.escape = safetext.Line
	} else if r.Format > 1 {
		s.Slices = withEscapedTargets(r.Slices)
	}
	return write(s)
}

// withEscapedTargets makes markdown of the one thing that a record holds as it was written.
func withEscapedTargets(all []design.Slice) []design.Slice {
	all = slices.Clone(all)
	for i := range all {
		var targets []string
		for _, target := range all[i].WriteTargets {
			targets = append(targets, markdown.ExactLabel(target))
		}
		all[i].WriteTargets = targets
	}
	return all
}

var writers = map[string]func(source) map[string]string{
	"adr":      source.adr,
	"speckit":  source.speckit,
	"openspec": source.openspec,
	"issues":   source.issues,
	"mermaid":  source.mermaid,
	"json":     source.json,
}

// printed returns the one file of a format that is meant to be printed.
func printed(text string) map[string]string { return map[string]string{"": text} }

func (s source) slug() string { return s.slugBy(slug.Of) }

func (s source) slugBy(shorten func(string) string) string {
	return cmp.Or(shorten(s.Topic), "design-"+s.topicDigest())
}

// topicDigest tells apart topics whose names cannot go into a path.
func (s source) topicDigest() string {
	const digits = 6
	return store.Digest(s.Topic)[:digits]
}

func (s source) title() string {
	first, size := utf8.DecodeRuneInString(s.Topic)
	return s.escape(strings.NewReplacer("-", " ", "_", " ").Replace(string(unicode.ToTitle(first)) + s.Topic[size:]))
}

// caveat returns "" if the record is as it was approved.
func (s source) caveat() string {
	if len(s.problems) == 0 {
		return ""
	}
	what, _, _ := strings.Cut(s.problems[0].Message, "; ")
	return "Not as approved: " + what + "."
}

func (s source) origin() string {
	return s.escape(s.plainOrigin())
}

func (s source) plainOrigin() string {
	return fmt.Sprintf("From Alternative %d %s %s.", s.Block.N, s.ofThisFile(), s.Session)
}

// ofThisFile is the part of the origin that every Alternative of the design file has.
func (s source) ofThisFile() string { return "of " + s.Topic + "_DESIGN.md, session" }

// holds reports whether an exported text has the words, however they were escaped and wrapped.
func holds(text, words string) bool {
	return strings.Contains(safetext.Line(markdown.UnescapeBody(text)), safetext.Line(words))
}

// earlierName returns the name that 0.1.0 gave a file or folder if that is there, and else today's.
func (s source) earlierName(of010, today string) string {
	if _, err := os.Lstat(filepath.Join(s.root, of010)); err == nil {
		return of010
	}
	return today
}

// page starts a file with its heading, and the notices that it needs.
func (s source) page(title string) *markdown.Page {
	p := &markdown.Page{}
	p.Heading(1, title)
	if s.Scripted {
		p.Raw(markdown.Scripted)
	}
	p.Quote(s.caveat())
	return p
}

// words returns a requirement on one line, with the lead-in that it depends on.
func words(c design.Coverage) string {
	text := c.Text
	if _, lead, ok := strings.Cut(c.Source, ", "); ok && lead != "In" {
		text = lead + ": " + text
	}
	return thought.Requirement{Text: text}.Words()
}

// comesFrom reports whether a requirement's source starts in one of these ways.
func comesFrom(c design.Coverage, sources ...string) bool {
	return slices.ContainsFunc(sources, func(source string) bool { return strings.HasPrefix(c.Source, source) })
}

// from returns the words of the requirements that come from these sources.
func (s source) from(sources ...string) []string {
	var texts []string
	for _, c := range s.Coverage {
		if comesFrom(c, sources...) {
			texts = append(texts, words(c))
		}
	}
	return texts
}

// binding returns the requirements that say what the system does.
func (s source) binding() []design.Coverage {
	return slices.DeleteFunc(slices.Clone(s.Coverage), func(c design.Coverage) bool {
		return comesFrom(c, "Problem", "Scope, Out", "Metrics")
	})
}

func (s source) opening() string {
	first, _, _ := strings.Cut(s.Description, "\n\n")
	return first
}

func spelled(d design.Decision) string {
	return "**" + d.Area + ":** " + d.Choice + " *Why:* " + d.Rationale
}

// labelled returns the texts, each after the label.
func labelled(label string, texts []string) []string {
	var lines []string
	for _, text := range texts {
		lines = append(lines, label+text)
	}
	return lines
}

// decisions adds them all, with what the operator ruled, and said on approving.
func (s source) decisions(p *markdown.Page) {
	var lines []string
	for _, d := range slices.Concat(s.Architecture, s.UX) {
		lines = append(lines, spelled(d))
	}
	lines = append(lines, labelled("**The operator's ruling:** ", s.rulings())...)
	lines = append(lines, labelled("**The operator's comment:** ", s.Comments)...)
	p.Items(lines)
}

// rulings returns the operator's, with a line for each edit that they made by hand.
func (s source) rulings() []string {
	lines := slices.Clone(s.Rulings)
	for _, edit := range s.Plain().HandEdits {
		lines = append(lines, markdown.Exact(edit.Brief()))
	}
	return lines
}

// sketches adds them as a subsection, if there are any.
func (s source) sketches(p *markdown.Page) {
	if len(s.Sketches) > 0 {
		p.Heading(3, recordtitle.Sketches)
		p.Raw(design.SketchList(s.Sketches))
	}
}

// work returns the slices in an order that they can be built in, or the whole as one.
func (s source) work() []design.Slice {
	if len(s.Slices) == 0 {
		return []design.Slice{{ID: "S1", Name: "Build " + s.title(), Description: s.opening()}}
	}
	var all []design.Slice
	for _, n := range slices.Concat(s.Plan().Waves()...) {
		i := slices.IndexFunc(s.Slices, func(sl design.Slice) bool { return sl.ID == n.ID })
		all = append(all, s.Slices[i])
	}
	return all
}

// targets returns each file that a slice writes, once and in order.
func (s source) targets() []string {
	var files []string
	for _, sl := range s.Slices {
		files = append(files, sl.WriteTargets...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// entries returns the names in a folder under the root, in order.
func (s source) entries(folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.root, folder)) // there may be no folder yet
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}
