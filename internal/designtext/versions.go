package designtext

import (
	"slices"
	"strings"

	"gatehouse/internal/stamp"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// The section that a session closes a document with, and the one that holds those of the sessions before.
const (
	Record        = "Review Record"
	EarlierRecord = "Earlier Review Record"
)

// The headings of the parts of a record that keep the operator's answers, and an Authorship's replaced passages.
const (
	AnswersHeading  = "Answers to open questions"
	ReplacedHeading = "The operator's words that were replaced"
)

// opening names what stands before the first section.
const opening = "The opening"

func sectionAt(doc designdoc.Document, offset int) string {
	for _, s := range sections(doc) {
		if s.Heading.Start <= offset && offset < s.End {
			return titleOf(s)
		}
	}
	return opening
}

// ChangedSections names those that differ between two versions, or that only one has.
func ChangedSections(was, now designdoc.Document) []string {
	before := bodies(was)
	after := bodies(now)
	changed := []string{}
	for _, title := range slices.Concat([]string{opening}, now.Titles(), was.Titles()) {
		if !slices.Equal(before[title], after[title]) && !slices.Contains(changed, title) {
			changed = append(changed, title)
		}
	}
	if len(changed) == 0 && !slices.Equal(was.Titles(), now.Titles()) {
		return []string{"The order of the sections"}
	}
	return changed
}

// bodies has a list for each title, since several sections may share one.
func bodies(doc designdoc.Document) map[string][]string {
	all := map[string][]string{}
	start := 0
	outside := ""
	for _, s := range sections(doc) {
		outside += string(doc[start:s.Heading.Start])
		start = s.End
		all[titleOf(s)] = append(all[titleOf(s)], strings.TrimSpace(s.Body))
	}
	all[opening] = append(all[opening], strings.TrimSpace(outside+string(doc[start:])))
	return all
}

// Retired returns a document whose stamps and Review Record are marked as those of an earlier
// version. All their words stay.
func Retired(doc designdoc.Document) designdoc.Document {
	for _, s := range slices.Backward(named(doc, Record)) {
		title := s.Heading.Start + strings.Index(s.Heading.Text, titleOf(s))
		doc = doc[:title] + "Earlier " + doc[title:]
	}
	var quotes []string
	for _, old := range slices.Backward(stamp.All(string(doc))) {
		quote := markdown.Quote(string(doc[old.Start:old.End]))
		quotes = append(quotes, "An earlier version had this line. It says nothing about this one.\n\n"+quote)
		doc = doc[:old.Start] + designdoc.Document(strings.TrimLeft(string(doc[old.End:]), "\n"))
	}
	if len(quotes) == 0 {
		return doc
	}
	s, _ := doc.Section(EarlierRecord)
	return doc.With(EarlierRecord, strings.Join(append(quotes, s.Body), "\n\n"))
}
