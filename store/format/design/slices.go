package design

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
)

const (
	sliceHeader = "| ID | Name | Type | Slicing idea | Model | Depends on | Write targets |\n" +
		"|----|------|------|--------------|-------|------------|---------------|"
	sliceColumns = 7

	noSlicing = "No slicing is needed"
)

// cells and sliceOf keep to the order of sliceHeader.
func (s Slice) cells() []string {
	return []string{s.ID, s.Name, s.Type, s.Idea, s.Model, commaCell(s.DependsOn), commaCell(s.WriteTargets)}
}

func sliceOf(cells []string) Slice {
	return Slice{
		ID:           cells[0],
		Name:         cells[1],
		Type:         cells[2],
		Idea:         cells[3],
		Model:        cells[4],
		DependsOn:    commaList(cells[5]),
		WriteTargets: commaList(cells[6]),
		Delivers:     []string{},
	}
}

func commaCell(items []string) string {
	if len(items) == 0 {
		return "—"
	}
	return strings.Join(items, ", ")
}

func commaList(cell string) []string {
	items := []string{}
	for item := range strings.SplitSeq(cell, ",") {
		item = strings.Trim(item, " `")
		nothing := strings.Trim(item, "—–-") == "" || strings.EqualFold(item, "none")
		if !nothing {
			items = append(items, item)
		}
	}
	return items
}

// sliceTable returns the register that other tools read. escape is for a slice's name.
func sliceTable(all []Slice, escape func(string) string) string {
	const nameColumn = 1
	table := []string{sliceHeader}
	for _, s := range all {
		cells := s.cells()
		for i := range cells {
			cells[i] = markdown.Cell(cells[i])
		}
		cells[nameColumn] = escape(s.Name)
		table = append(table, "| "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(table, "\n")
}

// readSlices reads what slicesText wrote, and returns the faults in its shape.
func (a *Alternative) readSlices(heading markdown.Line, lines []markdown.Line, notes []Entry) []markdown.Problem {
	rows, faults := readSliceTable(lines)
	a.Slices = append(a.Slices, rows...)
	if a.SlicingRationale == "" {
		a.SlicingRationale = firstProse(lines)
	}
	for i := range a.Slices {
		a.Slices[i].readNote(notes)
	}
	return append(faults, a.missingTable(heading)...)
}

func (a Alternative) missingTable(heading markdown.Line) []markdown.Problem {
	if len(a.Slices) > 0 || strings.HasPrefix(a.SlicingRationale, noSlicing) {
		return nil
	}
	return []markdown.Problem{{Line: heading.Number, Message: "there is no slice table, and nothing says that none is needed"}}
}

var delimiterRow = regexp.MustCompile(`^[\s|:-]+$`)

func readSliceTable(lines []markdown.Line) (rows []Slice, faults []markdown.Problem) {
	pastHeader := false
	for _, l := range lines {
		text := strings.TrimSpace(l.Text)
		if !strings.HasPrefix(text, "|") || delimiterRow.MatchString(text) {
			continue
		}
		cells := splitRow(text)
		switch {
		case len(cells) != sliceColumns:
			faults = append(faults, markdown.Problem{
				Line:    l.Number,
				Message: fmt.Sprintf("this row of the slice table has %d cells, and needs %d", len(cells), sliceColumns),
			})
		case pastHeader:
			rows = append(rows, sliceOf(cells))
		}
		pastHeader = true
	}
	return rows, faults
}

func splitRow(row string) []string {
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// firstProse returns the first line that is neither a table's row nor a list's item.
func firstProse(lines []markdown.Line) string {
	for _, l := range lines {
		text := strings.TrimSpace(l.Text)
		if text != "" && !strings.HasPrefix(text, "|") && !strings.HasPrefix(text, "- ") {
			return text
		}
	}
	return ""
}

func (s *Slice) readNote(notes []Entry) {
	for _, note := range notes {
		text, ok := strings.CutPrefix(note.Text, s.ID+": ")
		if !ok {
			continue
		}
		s.Description = text
		s.Delivers = commaList(note.value("Delivers"))
	}
}

// BadTarget says why a cleaned path cannot be a slice's write target, or returns "".
func BadTarget(target string) string {
	top, _, _ := strings.Cut(strings.ToLower(target), "/")
	outside := top == "" || top == ".." || top == "."
	shellExpands := strings.IndexAny(top, "~$%") == 0
	windowsPath := strings.ContainsAny(target, `\:`)
	switch {
	case outside || shellExpands || windowsPath:
		return "is not a path inside the repository, relative to its top and with forward slashes"
	case top == ".git" || top == ".gatehouse":
		return "is in a folder that no slice may write"
	case strings.ContainsAny(target, ",;|<>`\n\t"):
		return "holds a character that the slice table cannot carry; give one plain path per entry"
	}
	return ""
}
