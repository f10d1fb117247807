package spec

import (
	"regexp"
	"slices"
)

// takeTitle takes a document's only heading of level 1, if it comes first and more follows.
func (c *cutter) takeTitle(all []block) (rest []block) {
	isTop := func(b block) bool { return b.kind == heading && b.level == 1 }
	if len(all) < 2 || !isTop(all[0]) || slices.ContainsFunc(all[1:], isTop) || isRetired(all[0].title) {
		return all
	}
	c.title = plainHeading(c.standingTitle(all[0]))
	return all[1:]
}

// standingTitle returns a heading's title without what is struck out of it.
func (c *cutter) standingTitle(b block) string {
	p := passageOf(b.lines)
	p.Text = b.title
	return c.withoutStruck(p)
}

var (
	namesKind = regexp.MustCompile(`(?i)\b(?:spec|specification|prd|requirements|proposal|rfc)\b`)
	negation  = regexp.MustCompile(`(?i)\b(?:no|not|non|never|cannot|out of|avoid|forbidden|prohibited|removed)\b|n['’]t\b`)
)

// underTitle puts the title before a passage's headings, since it may be all that says "never".
// One that only names the document is left off where there is another heading.
func (c *cutter) underTitle(headings []string) []string {
	onlyNames := c.isRFC || namesKind.MatchString(c.title) && !negation.MatchString(c.title)
	if c.title == "" || len(c.title) > mostLead || onlyNames && len(headings) > 0 {
		return headings
	}
	return slices.Concat([]string{c.title}, headings)
}
