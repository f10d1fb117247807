package stage1

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

var (
	criterionMark = regexp.MustCompile(`(?i)^(?:\[[ x]\]\s*)?(?:[*_]*AC-?\d+[*_]*\s*[:.|][*_]*\s*)?`)
	tableRule     = regexp.MustCompile(`^\s*\|[\s:|-]+$`)
)

// criteria reads a section of acceptance criteria. With a list, each item is one. With none,
// each is a row of a table, a line that starts with an id, or a paragraph.
func criteria(lines []markdown.Line) []string {
	firstItem := slices.IndexFunc(lines, func(l markdown.Line) bool { return bullet.MatchString(l.Text) && !saysNothing(l) })
	var all []string
	for i, l := range lines {
		isHeader := i+1 < len(lines) && tableRule.MatchString(lines[i+1].Text)
		if saysNothing(l) || l.Level > 0 || isHeader || tableRule.MatchString(l.Text) {
			continue
		}
		text := strings.TrimSpace(l.Text)
		isRow := strings.HasPrefix(text, "|")
		var starts bool
		if firstItem >= 0 {
			starts = bullet.MatchString(l.Text) && l.Indent() < lines[firstItem].Indent()+2
		} else {
			starts = isRow || criterionMark.FindString(text) != "" || i == 0 || saysNothing(lines[i-1]) || lines[i-1].Level > 0
		}
		if starts && isRow {
			text = strings.Trim(text, "| ")
		}
		switch {
		case starts:
			all = append(all, criterionMark.ReplaceAllString(withoutBullet(text), ""))
		case len(all) > 0:
			all[len(all)-1] += " " + text
		}
	}
	return all
}
