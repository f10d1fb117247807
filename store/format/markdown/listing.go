package markdown

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/safetext"
)

// Listing returns the lines of a fence that holds foreign code as it was written, but for
// line ends before and after it. Control characters are made visible, and words that other
// tools would take for part of a record get a backslash, which ReadListing takes out again.
// The caller must indent the lines, or the code could pass for a record's digest.
func Listing(language, code string) []string {
	code = strings.Trim(cleanCode(code), "\n")
	marks := FenceFor(code)
	language = strings.TrimSpace(language)
	if !languageName.MatchString(language) {
		language = ""
	}
	lines := []string{marks + language}
	for line := range strings.SplitSeq(code, "\n") {
		lines = append(lines, atImitations(line, addBackslash))
	}
	return append(lines, marks)
}

// ListingAt returns the lines of the fence that opens at the first, without the indent of its marks.
func ListingAt(lines []Line) []string {
	f, _ := readFence(lines[0].Text)
	indent := strings.Repeat(" ", len(f.lead))
	listing := []string{f.marks + f.info}
	for _, l := range lines[1:] {
		listing = append(listing, strings.TrimPrefix(l.Text, indent))
		if f.closedBy(l.Text) {
			break
		}
	}
	return listing
}

// ReadListing returns the language and the code of the fence that lines start with.
func ReadListing(lines []string) (language, code string) {
	if len(lines) == 0 {
		return "", ""
	}
	f, opens := readFence(lines[0])
	if !opens {
		return "", ""
	}
	var body []string
	for _, line := range lines[1:] {
		if f.closedBy(line) {
			break
		}
		body = append(body, atImitations(line, dropBackslash))
	}
	return f.info, strings.Join(body, "\n")
}

// cleanCode spares entities such as "&#10;", which nothing decodes inside a fence.
func cleanCode(code string) string {
	pieces := strings.Split(code, "&")
	for i := range pieces {
		pieces[i] = safetext.Clean(pieces[i])
	}
	return strings.Join(pieces, "&")
}

// Each pattern's group is where the backslash goes. It takes in those that the code has there
// already, so that adding one and dropping one are exact opposites.
var (
	headingInCode = regexp.MustCompile(`(?i)#(\\*)[\s\p{Z}]*solution[\s\p{Z}]+alternative`)
	parentInCode  = regexp.MustCompile(`(?i)^\s*parent(\\*):\s*\[\[`)
	fieldInCode   = regexp.MustCompile(`(?i)\*\*(?:` + recordFields + `)(\\*)(?::\*\*|\*\*:)`)
)

// rowInCode parts a table's row into its indent, such backslashes and its cells.
var rowInCode = regexp.MustCompile(`^([\s\p{Z}]*)(\\*)(\|.*)$`)

func addBackslash(backslashes string) string  { return backslashes + `\` }
func dropBackslash(backslashes string) string { return strings.TrimPrefix(backslashes, `\`) }

// atImitations changes the backslashes in each place where a line of code imitates a record.
func atImitations(line string, change func(backslashes string) string) string {
	line = atGroup(headingInCode, line, change)
	line = atGroup(parentInCode, line, change)
	line = atGroup(fieldInCode, line, change)
	row := rowInCode.FindStringSubmatch(line)
	if row == nil || !headsRegister(row[3]) {
		return line
	}
	return row[1] + change(row[2]) + row[3]
}

// atGroup changes the pattern's group in each match. It goes on from the group's end, since
// the marks that close one field may open the next.
func atGroup(pattern *regexp.Regexp, line string, change func(string) string) string {
	var b strings.Builder
	for {
		m := pattern.FindStringSubmatchIndex(line)
		if m == nil {
			return b.String() + line
		}
		start := m[2]
		end := m[3]
		b.WriteString(line[:start] + change(line[start:end]))
		line = line[end:]
	}
}

// The names by which other tools know the two columns that make a table the slice table.
var (
	idColumns      = []string{"id", "#", "slice id", "sliceid", "slice"}
	dependsColumns = []string{"depends on", "depends_on", "depends", "deps", "dependencies"}
)

func headsRegister(line string) bool {
	hasID := false
	hasDepends := false
	for cell := range strings.SplitSeq(strings.ToLower(line), "|") {
		name := strings.Join(strings.Fields(columnMarks.Replace(cell)), " ")
		hasID = hasID || slices.Contains(idColumns, name)
		hasDepends = hasDepends || slices.Contains(dependsColumns, name)
	}
	return hasID && hasDepends
}

var columnMarks = strings.NewReplacer("*", "", "`", "")
