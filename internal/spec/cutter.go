package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A cutter turns blocks into passages.
type cutter struct {
	title    string
	passages []Passage
	// open holds the headings above the block in hand, the outermost first.
	open []openHeading
	// joinable is true while the next passage follows the last with no heading or rule between them.
	joinable bool
}

type openHeading struct {
	block
	// used is true once a passage keeps it.
	used bool
}

// takeTitle takes a document's only heading of level 1, if it comes first and more follows.
func takeTitle(all []block) (title string, rest []block) {
	isTop := func(b block) bool { return b.kind == heading && b.level == 1 }
	if len(all) < 2 || !isTop(all[0]) || slices.ContainsFunc(all[1:], isTop) {
		return "", all
	}
	return plainHeading(all[0].title), all[1:]
}

// read takes blocks that a lead-in, if there is one, introduces.
func (c *cutter) read(all []block, lead string) {
	for i := 0; i < len(all); i++ {
		b := all[i]
		if i+1 < len(all) && b.introduces(all[i+1]) {
			i++
			c.introduce(b, all[i], lead)
			continue
		}
		c.readBlock(b, lead)
	}
}

func (c *cutter) readBlock(b block, lead string) {
	switch b.kind {
	case heading:
		c.closeHeadings(b.level)
		c.open = append(c.open, openHeading{block: b})
	case rule:
		c.closeHeadings(boldLevel)
	case list:
		c.readList(b, lead)
	case table:
		c.readTable(b, lead)
	default:
		c.add(passageOf(b.lines, lead), "")
	}
}

var (
	endsInColon = regexp.MustCompile(`[:：][*_]*$`)
	sentenceEnd = regexp.MustCompile(`[.!?]["')*_]*\s+`)
)

func (b block) introduces(next block) bool {
	if b.kind != paragraph || next.kind == heading || next.kind == rule {
		return false
	}
	return endsInColon.MatchString(b.text()) && (next.kind != paragraph || !endsInColon.MatchString(next.text()) && !next.hasID())
}

func (b block) hasID() bool {
	id, _ := cutID(b.text())
	return id != ""
}

// introduce gives each item or row the last sentence of the paragraph above it. Anything else
// is one passage with that paragraph, and so is a list that spells out one numbered requirement.
func (c *cutter) introduce(intro, b block, lead string) {
	hasParts := b.kind == list || b.kind == table && len(b.lines) > tableHead
	if !hasParts || intro.hasID() && !b.listsIDs() {
		c.add(passageOf(slices.Concat(intro.lines, []line{{}}, b.lines), lead), "")
		return
	}
	text := oneLine(intro.text())
	if ends := sentenceEnd.FindAllStringIndex(text, -1); len(ends) > 0 {
		c.add(passageOf(intro.lines, lead), "")
		text = text[ends[len(ends)-1][1]:]
	}
	before := len(c.passages)
	c.joinable = false
	c.readBlock(b, strings.TrimSpace(lead+" "+text))
	if len(c.passages) == before { // its items were empty
		c.add(passageOf(intro.lines, lead), "")
	}
}

func passageOf(lines []line, lead string) Passage {
	return Passage{Line: lines[0].first, End: lines[len(lines)-1].last, Lead: lead, Text: textOf(lines)}
}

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

func (c *cutter) readList(b block, lead string) {
	number := 0
	for _, lines := range b.items {
		it := itemOf(lines)
		if len(it.lines) == 0 {
			continue
		}
		// A list may say "1." throughout, and leave the counting to markdown.
		if it.number > 0 {
			number = max(it.number, number+1)
		}
		if c.readGroup(it, lead) {
			continue
		}
		p := passageOf(it.lines, lead)
		p.Ticked = it.ticked
		c.add(p, strings.TrimPrefix(strconv.Itoa(number), "0"))
	}
	// A label such as "**Acceptance criteria:**" is about its list, and not what follows that.
	if last := len(c.open) - 1; last >= 0 && lead == "" && endsInColon.MatchString(c.open[last].title) {
		c.closeHeadings(boldLevel)
	}
}

// readGroup takes an item apart if those under it have ids, and reports whether it did.
func (c *cutter) readGroup(it item, lead string) bool {
	if len(it.lines) == 1 {
		return false
	}
	inner := blocks(it.lines)
	if !slices.ContainsFunc(inner, block.listsIDs) {
		return false
	}
	if first := inner[0]; first.kind == paragraph && first.hasID() {
		c.add(passageOf(first.lines, lead), "")
		inner = inner[1:]
	} else if first.kind == paragraph || first.kind == heading {
		lead = strings.TrimSpace(lead + " " + strings.TrimSuffix(oneLine(first.text()), ":") + ":")
		inner = inner[1:]
	}
	c.read(inner, lead)
	return true
}

// tableHead counts the lines above a table's first row.
const tableHead = 2

func (c *cutter) readTable(b block, lead string) {
	before := len(c.passages)
	names := cellsOf(b.lines[0].text)
	for _, row := range b.lines[min(tableHead, len(b.lines)):] {
		p := Passage{Line: row.first, End: row.last, Lead: lead, Row: row.text}
		var parts []string
		for i, cell := range cellsOf(row.text) {
			id, rest := cutID(cell + ":")
			switch {
			case cell == "":
			case i == 0 && id != "" && rest == "":
				p.ID = id
			case i < len(names) && names[i] != "":
				parts = append(parts, names[i]+": "+cell)
			default:
				parts = append(parts, cell)
			}
		}
		p.Text = cmp.Or(strings.Join(parts, "; "), p.ID)
		c.joinable = false
		c.add(p, "")
	}
	if len(c.passages) == before {
		c.add(passageOf(b.lines, lead), "")
	}
}

var cell = regexp.MustCompile("(?:`[^`]*`|\\\\.|[^|])*\\|?")

// cellsOf keeps a pipe in a code span, and the cells that a row has too many, which a renderer drops.
func cellsOf(row string) []string {
	var cells []string
	for _, text := range cell.FindAllString(strings.TrimPrefix(strings.TrimSpace(row), "|"), -1) {
		cells = append(cells, strings.TrimSpace(strings.TrimSuffix(text, "|")))
	}
	return cells
}

var struckOut = regexp.MustCompile(`^~~[^~]*~~[.\s]*$`)

// add places a passage under the open headings. number is its place in a numbered list, or "".
func (c *cutter) add(p Passage, number string) {
	if Letters(p.Text) == "" || c.join(p) {
		return
	}
	isStruck := struckOut.MatchString(p.Text)
	if id, rest := cutID(p.Text); p.Row == "" && Letters(rest) != "" {
		p.ID = id
		p.Text = rest
	}
	part := ""
	for i, h := range c.open {
		c.open[i].used = true
		title := plainHeading(h.title)
		p.Under = append(p.Under, title)
		part = cmp.Or(headingID(title), part)
	}
	p.Binding = p.ID != "" || p.binds()
	p.ID = cmp.Or(p.ID, itemID(part, number))
	if isStruck || struckOut.MatchString(p.Text) {
		p.Aside = StruckOut
		p.Binding = false
	}
	c.passages = append(c.passages, p)
	c.joinable = p.Aside == "" && p.Row == ""
}

// join adds a passage to the last one, if it completes that.
func (c *cutter) join(p Passage) bool {
	if !c.joinable {
		return false
	}
	last := &c.passages[len(c.passages)-1]
	if !completes(last.Text, p.Text) {
		return false
	}
	lastLine := last.Text[strings.LastIndex(last.Text, "\n")+1:]
	if listMarker.MatchString(lastLine) {
		last.Text += "\n" // or the step would read as part of that item
	}
	last.Text += "\n" + p.Text
	last.End = p.End
	last.Binding = last.Binding || last.binds()
	return true
}

// closeHeadings ends those of a level and below. One with nothing under it is a passage, since
// a heading may be all that a requirement has.
func (c *cutter) closeHeadings(level int) {
	for last := len(c.open) - 1; last >= 0 && c.open[last].level >= level; last-- {
		h := c.open[last]
		c.open = c.open[:last]
		if !h.used {
			p := passageOf(h.lines, "")
			p.Text = h.title
			c.joinable = false
			c.add(p, "")
		}
	}
	c.joinable = false
}

var templateNote = regexp.MustCompile(`\s*\*\((?:mandatory|optional|include if [^)]*)\)\*`)

// plainHeading drops a heading's emphasis, and the note that spec-kit's template leaves in it.
func plainHeading(title string) string {
	title = templateNote.ReplaceAllString(title, "")
	return strings.TrimRight(strings.ReplaceAll(title, "**", ""), ": ")
}
