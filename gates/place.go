package gates

import (
	"regexp"
	"strings"
)

// A mention is a passage of a view that has some words in it.
type mention struct {
	// at counts the passages before it, and under is the heading above it.
	at    int
	under string
}

var (
	headingLine  = regexp.MustCompile(`^#{1,6}\s+(.*)`)
	listItemLine = regexp.MustCompile(`^([-*+]|\d+[.)])\s`)
)

// passages cuts a view into its rows, or else into its paragraphs, headings and list items.
func (v View) passages() []string {
	var all []string
	if v.Kind == TableView {
		for _, row := range v.Rows {
			all = append(all, strings.Join(row.Cells, " · ")+"\n"+row.Detail)
		}
		return all
	}
	open := false
	for line := range strings.Lines(v.Words()) {
		blank := strings.TrimSpace(line) == ""
		heading := headingLine.MatchString(line)
		switch {
		case blank:
		case open && !heading && !listItemLine.MatchString(line):
			all[len(all)-1] += line
		default:
			all = append(all, line)
		}
		open = !blank && !heading
	}
	return all
}

func (v View) mentions(quote string) []mention {
	var found []mention
	letters := Letters(quote)
	under := ""
	for at, passage := range v.passages() {
		if strings.Contains(Letters(passage), letters) {
			found = append(found, mention{at: at, under: under})
		}
		if heading := headingLine.FindStringSubmatch(passage); heading != nil {
			under = strings.TrimSpace(heading[1])
		}
	}
	return found
}

// Mentions returns how many passages of a view have the words of a quote.
func (v View) Mentions(quote string) int { return len(v.mentions(quote)) }

// tellApart completes a comment that says, by Nth or by At, which of several passages it is about.
func (v View) tellApart(c *Comment) error {
	c.Under = ""
	if c.Nth == 0 && c.At == 0 || Letters(c.Quote) == "" {
		return nil
	}
	found := v.mentions(c.Quote)
	if c.Nth < 0 || c.Nth > max(len(found), 1) {
		return invalid("a comment has nth %d, and the view says %q in %s", c.Nth, c.Quote, Count(max(len(found), 1), "passage"))
	}
	if len(found) < 2 {
		c.Nth = 0
		return nil
	}
	if c.Nth == 0 {
		c.Nth = nearest(found, c.At) + 1
	}
	c.At = found[c.Nth-1].at
	c.Under = found[c.Nth-1].under
	return nil
}

// nearest allows for a screen that cuts a view into passages a little differently.
func nearest(found []mention, at int) int {
	distance := func(m mention) int { return max(m.at-at, at-m.at) }
	best := 0
	for i, m := range found {
		if distance(m) < distance(found[best]) {
			best = i
		}
	}
	return best
}
