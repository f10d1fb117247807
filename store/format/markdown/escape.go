package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"

	"gatehouse/safetext"
)

const recordFields = "status|date|session|discovery_src_hash|requirements_digest|selector ranking|record format|record_digest"

var (
	// What a line may start with and still go on to open a block.
	containers    = `^((?:\s*(?:>|[-*+]\s|\d+[.)]\s))*\s*)`
	nestedHeading = regexp.MustCompile(containers + `(?:#+\s*)*#(?:\s+(.*?))??[\s#]*$`)
	linkReference = regexp.MustCompile(containers + `\[([^\]]*\]:|[^\]]*$)`)
	underline     = regexp.MustCompile(`^[\s>]*(=+|-+)\s*$`)
	blockOpener   = regexp.MustCompile("^(?:[#>|=]|[-*+](?:\\s|$)|[-*_\\s]+$|```|~~~|\\[[^\\]]*\\]:)")
	numberedItem  = regexp.MustCompile(`^(\d+)([.)](?:\s|$))`)
	plainLink     = regexp.MustCompile(`^\]\([^\s()<>]*\)`)
	languageName  = regexp.MustCompile(`^[\w+#.-]{0,20}$`)

	// Other tools find these by pattern, without regard for context.
	recordHeading = regexp.MustCompile(`(?i)#+\s*(solution\s+alternative)`)
	recordField   = regexp.MustCompile(`(?i)[*_]{2}(` + recordFields + `)(?::[*_]{2}|[*_]{2}:)`)
	bareField     = regexp.MustCompile(`(?i)^[\s>*_+-]*(status[*_]*:[\s*_]*(chosen|pending|superseded)|parent:\s*\[\[)`)
	registerHead  = regexp.MustCompile("(?i)^\\s*\\|(?:.*\\|)?[\\s*`]*(depends|depends[ _]on|deps|dependencies)[\\s*`]*(\\||$)")
)

// Inline makes foreign text safe to put anywhere in one line of a document.
func Inline(s string) string {
	s = disarm(safetext.Line(s))
	if blockOpener.MatchString(s) {
		s = `\` + s
	}
	return escapeSpans(numberedItem.ReplaceAllString(s, `$1\$2`))
}

// Cell is Inline for a table cell. Readers of these tables know no escape for
// a pipe, so it becomes a broken bar.
func Cell(s string) string {
	return escapeSpans(disarm(strings.ReplaceAll(safetext.Line(s), "|", "¦")))
}

// Code returns foreign text as a code span.
func Code(s string) string { return inTicks(safetext.Line(s)) }

// FenceFor returns the marks that open and close a code block, which nothing in code can close early.
func FenceFor(code string) string { return ticksNotIn(code, "```") }

func ticksNotIn(s, shortest string) string {
	ticks := shortest
	for strings.Contains(s, ticks) {
		ticks += "`"
	}
	return ticks
}

func inTicks(s string) string {
	ticks := ticksNotIn(s, "`")
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Quote returns text as a block quote.
func Quote(text string) string {
	lines := strings.Split(strings.Trim(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight("> "+line, " ")
	}
	return strings.Join(lines, "\n")
}

// Body makes a foreign document safe to put under one of our headings. Lists,
// emphasis, tables and code stay. Headings become bold lines, and nothing can
// hide text, pass for a field of the record or swallow what follows.
func Body(s string) string {
	s = strings.Trim(safetext.Clean(s), "\n")
	if body := escapeBlocks(s); selfContained(body) {
		return body
	}
	// Nesting that the line-by-line pass misjudged: give up the formatting.
	var lines []string
	for line := range strings.Lines(s) {
		line = Inline(strings.ReplaceAll(line, "`", "'"))
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n\n")
}

func escapeBlocks(s string) string {
	var out []string
	lines := strings.Split(s, "\n")
	inRegister := false // in a table that other tools would take for the slices
	for i := 0; i < len(lines); i++ {
		line := strings.TrimRight(lines[i], " \t")
		if f, opens := readFence(line); opens {
			code := lines[i+1:]
			if end := slices.IndexFunc(code, f.closedBy); end >= 0 {
				code = code[:end]
			}
			out = append(out, f.escape(code)...)
			i += len(code) + 1
			continue
		}
		if m := nestedHeading.FindStringSubmatch(line); m != nil {
			out = append(out, boldHeading(m[1], m[2]), "")
			continue
		}
		afterText := len(out) > 0 && out[len(out)-1] != ""
		afterBlank := len(out) > 0 && !afterText
		if afterText && underline.MatchString(line) {
			out = append(out, "") // or the text would become a heading
		}
		if afterBlank && line == "" {
			continue
		}
		line = escapeLine(line)
		continuesRegister := inRegister && strings.HasPrefix(strings.TrimSpace(line), "|")
		inRegister = continuesRegister || registerHead.MatchString(line)
		if inRegister {
			line = "> " + line
		}
		out = append(out, line)
	}
	return strings.Trim(strings.Join(out, "\n"), "\n")
}

// boldHeading returns a heading as a bold line. lead is the list or quote that it stands in.
func boldHeading(lead, title string) string {
	line := lead
	title = strings.Trim(title, "*_ ")
	if title != "" {
		line += "**" + title + "**"
	}
	return strings.TrimRight(escapeSpans(disarm(line)), " ")
}

// escapeLine escapes a line that is neither a heading nor code.
func escapeLine(line string) string {
	line = linkReference.ReplaceAllString(escapeSpans(disarm(line)), `$1\[$2`)
	if strings.HasPrefix(line, "#") {
		return `\` + line
	}
	return line
}

// escape returns the code in a closed fence. It is indented by a space, which
// renderers remove, when a line in it would look like a heading.
func (f fence) escape(code []string) []string {
	indent := strings.Repeat(" ", len(f.lead))
	language := f.info
	if !languageName.MatchString(language) {
		// Renderers hide what follows the marks, so it becomes the first line of the code.
		code = append([]string{indent + f.info}, code...)
		language = ""
	}
	pad := ""
	if slices.ContainsFunc(code, func(line string) bool { return strings.HasPrefix(line, "#") }) {
		pad = " "
	}
	out := []string{pad + f.lead + f.marks + language}
	for _, line := range code {
		line = disarm(line)
		if registerHead.MatchString(line) {
			line = "> " + line
		}
		out = append(out, strings.TrimRight(pad+line, " \t"))
	}
	return append(out, pad+indent+f.marks)
}

// disarm keeps the words of a line that imitates the record, and drops the
// marks that a reader would find it by.
func disarm(line string) string {
	if !strings.ContainsAny(line, "#:") { // each pattern needs one
		return line
	}
	isMarked := strings.ContainsAny(line, "#*_") // as a heading or a field is
	for isMarked && (recordHeading.MatchString(line) || recordField.MatchString(line)) {
		line = recordHeading.ReplaceAllString(line, "$1")
		line = recordField.ReplaceAllString(line, "$1:")
	}
	if bareField.MatchString(line) {
		return "“" + line + "”"
	}
	return line
}

// escapeSpans escapes HTML, images and link titles, whose words a renderer
// would not show.
func escapeSpans(s string) string {
	var b strings.Builder
	for {
		at := strings.IndexAny(s, "\\`<!]") // escapeStart leaves every other byte as it is
		if at < 0 {
			return b.String() + s
		}
		escaped, size := escapeStart(s[at:])
		b.WriteString(s[:at])
		b.WriteString(escaped)
		s = s[at+size:]
	}
}

// escapeStart returns what to write for the first size bytes of s.
func escapeStart(s string) (escaped string, size int) {
	switch {
	case strings.HasPrefix(s, `\<`):
		return "", 1 // the "<" is escaped in its own turn
	case s[0] == '\\' && len(s) > 1:
		return s[:2], 2
	case s[0] == '`':
		span := s[:codeSpan(s)]
		if strings.Trim(span, "`") == "" { // nothing closes it
			return strings.Repeat("\\`", len(span)), len(span)
		}
		return span, len(span)
	case mayOpenTag(s):
		return "&lt;", 1
	case strings.HasPrefix(s, "!["):
		return `!\`, 1
	case strings.HasPrefix(s, "](") && !plainLink.MatchString(s):
		return `]\`, 1
	}
	return s[:1], 1
}

// mayOpenTag is false for a comparison, such as "< 3" or "<=".
func mayOpenTag(s string) bool {
	return s[0] == '<' && len(s) > 1 && !strings.ContainsRune(" =0123456789", rune(s[1]))
}

// selfContained reports whether both a real parser and Scan find no heading and
// no HTML in body, and still find a heading that follows it.
func selfContained(body string) bool {
	return ParsesApart(body) && scanFindsOnlyTheEnd(body+followingHeading)
}

const followingHeading = "\n\n# end\n"

// ParsesApart reports whether a CommonMark parser finds no heading and no HTML in body, and
// still finds a heading that follows it.
func ParsesApart(body string) bool {
	found := 0
	root := goldmark.DefaultParser().Parse(gmtext.NewReader([]byte(body + followingHeading)))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		kind := n.Kind()
		forbidden := kind == ast.KindHeading || kind == ast.KindHTMLBlock || kind == ast.KindRawHTML
		if entering && forbidden {
			found++
		}
		return ast.WalkContinue, nil
	})
	return found == 1 && root.LastChild().Kind() == ast.KindHeading
}

func scanFindsOnlyTheEnd(doc string) bool {
	// What follows the body in a real file may close a fence or comment left open.
	const closers = "```````\n~~~~~~~\n-->\n"
	lines := Scan(doc + closers)
	end := len(lines) - strings.Count(closers, "\n") - 1
	first := slices.IndexFunc(lines, func(l Line) bool { return l.Level > 0 })
	return first == end && lines[end].Level == 1
}
