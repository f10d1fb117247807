package spec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file cuts a list into its items.

var (
	listMarker = regexp.MustCompile(`^ *(?:[-*+]|(\d+)[.)])(?:\s+|$)`)
	checkbox   = regexp.MustCompile(`^\[([ xX])\](?:\s+|$)`)
)

// An item is one of a list, without its marks.
type item struct {
	lines []line
	// number is 0 for a bullet.
	number int
	ticked bool
}

func itemOf(lines []line) item {
	if len(lines) == 0 {
		return item{}
	}
	marker := listMarker.FindStringSubmatch(lines[0].text)
	if marker == nil {
		return item{lines: lines}
	}
	it := item{lines: outdented(lines, len(marker[0]))}
	it.number, _ = strconv.Atoi(marker[1]) // a bullet has none
	text := lines[0].text[len(marker[0]):]
	if box := checkbox.FindStringSubmatch(text); box != nil {
		it.ticked = box[1] != " "
		text = text[len(box[0]):]
	}
	it.lines[0].text = text
	it.lines = trimmed(it.lines)
	return it
}

// listsIDs reports whether b is a list in which some item has an id of its own.
func (b block) listsIDs() bool {
	return slices.ContainsFunc(b.items, func(lines []line) bool { return block{lines: itemOf(lines).lines}.hasID() })
}

func (c *cutter) readList(b block, outer frame) {
	number := 0
	f := outer
	for _, lines := range b.items {
		it := itemOf(lines)
		if len(it.lines) == 0 {
			continue
		}
		// A list may say "1." throughout, and leave the counting to markdown.
		if it.number > 0 {
			number = max(it.number, number+1)
		}
		if c.readGroup(it, f) {
			continue
		}
		p := passageOf(it.lines)
		p.Ticked = it.ticked
		// A list that has lost its indents has its lead-ins among its items.
		leadsOn := len(it.lines) == 1 && len(p.Text) <= mostEarlier && endsInColon.MatchString(p.Text) && !isRetired(p.Text)
		if leadsOn {
			f = outer
		}
		c.add(p, place{frame: f, number: strings.TrimPrefix(strconv.Itoa(number), "0")})
		if leadsOn {
			f = outer.with(leadInOf(block{lines: it.lines}, 0).text)
		}
	}
}

// readGroup takes an item apart if those under it have ids, and reports whether it did.
func (c *cutter) readGroup(it item, f frame) bool {
	if len(it.lines) == 1 {
		return false
	}
	inner := blocks(it.lines)
	if !slices.ContainsFunc(inner, block.listsIDs) {
		return false
	}
	if first := inner[0]; first.kind == paragraph || first.kind == heading {
		if !first.isOnlyLead() {
			c.add(passageOf(first.lines), place{frame: f})
		}
		f = f.with(leadInOf(first, 0).text)
		f.struck = f.struck || isRetired(first.text())
		c.joinable = false
		inner = inner[1:]
	}
	c.read(inner, f)
	return true
}
