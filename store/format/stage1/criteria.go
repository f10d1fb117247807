package stage1

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

var (
	criterionMark = regexp.MustCompile(`(?i)^(?:\[[ x]\]\s*)?(?:[*_]*AC-?\d+[*_]*\s*[:.|—–][*_]*\s*)?`)
	criterionID   = regexp.MustCompile(`(?i)^(?:\[[ x]\]\s*)?[*_]*AC-?\d+[*_]*\s*(?:[:.—–]|$)`)
	tableRule     = regexp.MustCompile(`^\s*\|[\s:|-]+$`)
)

// criteria reads a section of acceptance criteria. Each is an item of a list, a row of a table,
// or a line or heading that starts with an id. In a section with no list, a paragraph is one too.
func criteria(lines []markdown.Line) []string {
	firstItem := slices.IndexFunc(lines, func(l markdown.Line) bool { return bullet.MatchString(l.Text) && !saysNothing(l) })
	margin := 0
	if firstItem >= 0 {
		margin = lines[firstItem].Indent()
	}
	var all []string
	// underID is true below an id that is in no list, where items spell that criterion out.
	underID := false
	for i, l := range lines {
		isHeader := i+1 < len(lines) && tableRule.MatchString(lines[i+1].Text)
		if saysNothing(l) || isHeader || tableRule.MatchString(l.Text) {
			continue
		}
		text := strings.TrimSpace(l.Text)
		if l.Level > 0 {
			text = l.Title
		}
		atMargin := firstItem < 0 || l.Indent() < margin+2
		hasID := criterionID.MatchString(withoutBullet(text))
		var starts bool
		switch {
		case l.Level > 0 && !hasID:
			underID = false
			continue
		case !atMargin:
		case strings.HasPrefix(text, "|"):
			text = strings.Trim(text, "| ")
			starts = true
			underID = false
		case bullet.MatchString(l.Text):
			starts = hasID || !underID
		case hasID:
			starts = true
			underID = true
		case firstItem < 0:
			opensParagraph := i == 0 || saysNothing(lines[i-1]) || lines[i-1].Level > 0
			starts = (opensParagraph && !underID) || criterionMark.FindString(text) != ""
		}
		switch {
		case starts:
			all = append(all, criterionMark.ReplaceAllString(withoutBullet(text), ""))
		case len(all) > 0:
			all[len(all)-1] = strings.TrimSpace(all[len(all)-1] + " " + text)
		}
	}
	return all
}
