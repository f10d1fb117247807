package designtext

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// A placed question knows its own lines.
type placed struct {
	designdoc.Question
	lines run
}

// Questions returns those that are still open. Notes, asides and answered questions are none.
func Questions(doc designdoc.Document) []designdoc.Question {
	var all []designdoc.Question
	for _, q := range placedQuestions(doc) {
		all = append(all, q.Question)
	}
	return all
}

func placedQuestions(doc designdoc.Document) []placed {
	var all []placed
	for _, s := range named(doc, designdoc.OpenQuestions) {
		all = append(all, questionsUnder(doc, s)...)
	}
	return slices.DeleteFunc(all, placed.isSettled)
}

var (
	asks         = regexp.MustCompile(`\?(?:[\s*_~)"”|]|$)|？`)
	endsAsking   = regexp.MustCompile(`[?？][\s*_)"”]*$`)
	questionName = regexp.MustCompile(`(?i)^(?:O?Q|question)[\s-]*\d`)
	noQuestion   = regexp.MustCompile(`(?i)^[\s*_]*(?:(?:none|n/a|there are no|no open)\b|note[*_]*:)`)
	saysNone     = regexp.MustCompile(`(?i)^[\s*_-]*(?:none|n/a)[\s*_.]*$`)
)

func questionsUnder(doc designdoc.Document, s markdown.Section) []placed {
	// A subheading that asks nothing, such as "Retention", is a question only if nothing else is one.
	var found, topics []placed
	asideLevel := 0
	for _, p := range partsOf(s) {
		if asideLevel > 0 && p.level > asideLevel {
			continue
		}
		asideLevel = 0
		blocks := p.blocks(doc)
		switch {
		case asks.MatchString(p.title) || questionName.MatchString(p.title):
			found = append(found, headed(p, blocks))
		case p.isAside():
			asideLevel = p.level
		default:
			found = append(found, questionsAmong(blocks, p.level == 0)...)
			if p.level > 0 && len(blocks) > 0 {
				topics = append(topics, headed(p, blocks))
			}
		}
	}
	if len(found) == 0 {
		return topics
	}
	return found
}

// headed reads a heading, the paragraphs that explain it and the options that follow them.
func headed(p part, blocks []block) placed {
	q := placed{Question: designdoc.Question{Text: p.title}, lines: p.lines[:1:1]}
	for len(blocks) > 0 && blocks[0].kind == paragraph {
		q.Text += " " + blocks[0].lines.words()
		q.lines = append(q.lines, blocks[0].lines...)
		blocks = blocks[1:]
	}
	q.addOptions(leadingItems(blocks))
	return q
}

func leadingItems(blocks []block) []block {
	end := slices.IndexFunc(blocks, func(b block) bool { return b.kind != listItem })
	if end < 0 {
		return blocks
	}
	return blocks[:end]
}

func (q *placed) addOptions(items []block) {
	for _, item := range items {
		q.addOption(itemWords(item.lines))
		q.lines = append(slices.Clip(q.lines), item.lines...)
	}
}

func (q *placed) addOption(option string) {
	const mostOptions = 26 // each is given a letter
	if len(q.Options) < mostOptions {
		q.Options = append(q.Options, option)
	} else {
		q.Text += " " + option
	}
}

func itemWords(lines run) string {
	return strings.TrimPrefix(listMark.ReplaceAllString(lines.words(), ""), "[ ] ")
}

// questionsAmong takes an item with no question mark for a question only if everyItem is set.
func questionsAmong(blocks []block, everyItem bool) []placed {
	var found []placed
	for n := 0; n < len(blocks); n++ {
		b := blocks[n]
		doesAsk := asks.MatchString(b.lines.words())
		switch {
		case b.kind == table:
			found = append(found, rowQuestions(b.lines)...)
		case b.kind == listItem && (doesAsk || everyItem && !noQuestion.MatchString(itemWords(b.lines))):
			found = append(found, listed(b.lines))
		case b.kind == paragraph && doesAsk:
			items := leadingItems(blocks[n+1:])
			introducesQuestions := slices.ContainsFunc(items, func(item block) bool { return asks.MatchString(item.lines.words()) })
			if !introducesQuestions {
				found = append(found, inProse(b.lines, items)...)
				n += len(items)
			}
		}
	}
	return found
}

// listed reads an item, whose nested items are its options.
func listed(lines run) placed {
	var pieces []run
	optionIndent := -1
	for n, l := range lines {
		isOption := n > 0 && !l.Code && listMark.MatchString(l.Text) && (optionIndent < 0 || l.Indent() <= optionIndent)
		if isOption {
			optionIndent = l.Indent()
		}
		if n == 0 || isOption {
			pieces = append(pieces, nil)
		}
		pieces[len(pieces)-1] = append(pieces[len(pieces)-1], l)
	}
	q := placed{Question: designdoc.Question{Text: itemWords(pieces[0])}, lines: lines}
	for _, option := range pieces[1:] {
		q.addOption(itemWords(option))
	}
	return q
}

// inProse reads a paragraph as one question, unless each of its lines is one.
func inProse(lines run, options []block) []placed {
	pieces := []run{lines}
	if !slices.ContainsFunc(lines, func(l markdown.Line) bool { return !endsAsking.MatchString(l.Text) }) {
		pieces = slices.Collect(slices.Chunk(lines, 1))
	}
	var found []placed
	for _, piece := range pieces {
		found = append(found, placed{Question: designdoc.Question{Text: piece.words()}, lines: piece})
	}
	found[len(found)-1].addOptions(options)
	return found
}

var (
	questionColumn = regexp.MustCompile(`(?i)question`)
	answerColumn   = regexp.MustCompile(`(?i)^\W*(?:answer|resolution|decision)\W*$`)
	stillOpen      = regexp.MustCompile(`(?i)^\W*(?:(?:tbd|todo|open|pending|unknown|none|not yet)\b.*)?$`)
	settledCell    = regexp.MustCompile(`(?i)^\W*(?:resolved|answered|decided|closed|done)\b`)
)

// rowQuestions reads each row that asks something, and has no answer in another column.
func rowQuestions(lines run) []placed {
	const headerLines = 2
	header := cells(lines[0])
	var found []placed
	for _, l := range lines[min(headerLines, len(lines)):] {
		row := cells(l)
		at := slices.IndexFunc(row, asks.MatchString)
		if at < 0 {
			at = slices.IndexFunc(header, questionColumn.MatchString)
		}
		if at >= 0 && at < len(row) && row[at] != "" && !rowIsAnswered(header, row, at) {
			found = append(found, placed{Question: designdoc.Question{Text: row[at]}, lines: run{l}})
		}
	}
	return found
}

func rowIsAnswered(header, row []string, question int) bool {
	for n, cell := range row[:min(len(row), len(header))] {
		holdsAnswer := answerColumn.MatchString(header[n]) && !stillOpen.MatchString(cell)
		if n != question && (holdsAnswer || settledCell.MatchString(cell)) {
			return true
		}
	}
	return false
}

var cellText = regexp.MustCompile("(?:`[^`]*`|\\\\\\||[^|])+")

func cells(l markdown.Line) []string {
	all := cellText.FindAllString(strings.ReplaceAll(strings.TrimSpace(l.Text), "||", "| |"), -1)
	for n := range all {
		all[n] = strings.TrimSpace(all[n])
	}
	return all
}

var (
	settledStart = regexp.MustCompile(`(?i)^[\s*_]*(?:\[x\]|~~|<(?:s|del)>|✅|(?:resolved|answered|decided|closed)[*_]*\s*[:—–-])`)
	settledTag   = regexp.MustCompile(`(?i)[(\[][*_]*(?:resolved|answered|decided|closed)\b[^)\]]*[)\]]`)
	answerAfter  = regexp.MustCompile(`(?i)[?？](?:[\s*_]*(?:→|->|=>|A[*_]*:)|.*?\b(?:answer(?:ed)?|resolved|resolution|decided|decision)[*_]*:)(.*)`)
	secondOption = regexp.MustCompile(`\bB[*_]*:`)
)

// isSettled is true for a question that is ticked, struck out, or has its answer beside it.
func (q placed) isSettled() bool {
	if settledStart.MatchString(q.Text) || settledTag.MatchString(q.Text) {
		return true
	}
	if slices.ContainsFunc(q.Options, func(option string) bool { return strings.HasPrefix(strings.ToLower(option), "[x]") }) {
		return true
	}
	answer := answerAfter.FindStringSubmatch(q.Text + " " + strings.Join(q.Options, " "))
	return answer != nil && !stillOpen.MatchString(answer[1]) && !secondOption.MatchString(answer[1])
}

// WithoutQuestion takes out the first open question with these words, and nothing else.
func WithoutQuestion(doc designdoc.Document, text string) designdoc.Document {
	all := placedQuestions(doc)
	at := slices.IndexFunc(all, func(q placed) bool { return q.Text == text })
	if at < 0 {
		return doc
	}
	lines := all[at].lines
	before := string(doc[:lines[0].Start]) + commentsIn(doc, lines)
	after := strings.TrimPrefix(string(doc[lines[len(lines)-1].End:]), "\n")
	if strings.HasSuffix(before, "\n\n") {
		after = strings.TrimPrefix(after, "\n")
	}
	doc = designdoc.Document(before + after)
	for _, s := range slices.Backward(named(doc, designdoc.OpenQuestions)) {
		if strings.TrimSpace(s.Body) == "" {
			doc = withBody(doc, s, designdoc.QuestionsText(nil))
		}
	}
	return doc
}

// commentsIn returns the comments on some lines, since they may go on past them.
func commentsIn(doc designdoc.Document, lines run) string {
	var kept strings.Builder
	for _, l := range lines {
		if source := (run{l}).source(doc); source != l.Text {
			kept.WriteString(source[sharedStart(source, l.Text):] + "\n")
		}
	}
	return kept.String()
}

// WithQuestions adds those that the document does not ask yet, ahead of any subsection.
func WithQuestions(doc designdoc.Document, questions []designdoc.Question) designdoc.Document {
	var list strings.Builder
	asked := Questions(doc)
	for _, q := range questions {
		if slices.ContainsFunc(asked, func(other designdoc.Question) bool { return gates.Letters(other.Text) == gates.Letters(q.Text) }) {
			continue
		}
		list.WriteString("- " + oneLine(q.Text) + "\n")
		for _, option := range q.Options {
			list.WriteString("  - " + oneLine(option) + "\n")
		}
	}
	if list.Len() == 0 {
		return doc
	}
	s, found := doc.Section(designdoc.OpenQuestions)
	if !found || saysNone.MatchString(s.Body) {
		return doc.With(designdoc.OpenQuestions, list.String())
	}
	opening := partsOf(s)[0].lines
	return withBody(doc, s, opening.source(doc), list.String(), run(s.Lines[len(opening):]).source(doc))
}
