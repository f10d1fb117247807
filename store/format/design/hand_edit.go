package design

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"gatehouse/safetext"
)

const handEditLead = "Edited by hand"

// Brief says what changed in one sentence, with only a few of the words around each change.
func (e HandEdit) Brief() string {
	place := "in the " + e.Of
	if e.Where != "" {
		place += " (" + e.Where + ")"
	}
	lead := handEditLead + " " + place + ": "
	was, now := excerpts(e.Was, e.Now)
	switch {
	case e.Was == "" && e.Of == "slices":
		return lead + safetext.Line(e.Now) // a sentence about the edit
	case e.Was == "":
		return lead + "added “" + now + "”"
	case e.Now == "":
		return lead + "removed “" + was + "”"
	case was == "" && now == "":
		return lead + "only the spacing changed"
	}
	return lead + "“" + was + "” became “" + now + "”"
}

// A token is a word with the space after it, or a character of a script that has no spaces.
var token = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}] ?|[^ \p{Han}\p{Hiragana}\p{Katakana}]+ ?`)

// excerpts returns the changed words of two passages.
func excerpts(was, now string) (before, after string) {
	old := newExcerpt(was)
	edited := newExcerpt(now)
	for _, d := range lcs.DiffLines(old.words, edited.words) {
		old.keep(d.Start, d.End)
		edited.keep(d.ReplStart, d.ReplEnd)
	}
	return old.String(), edited.String()
}

type excerpt struct {
	words []string
	kept  []bool
}

func newExcerpt(passage string) excerpt {
	words := token.FindAllString(safetext.Line(passage)+" ", -1)
	return excerpt{words: words, kept: make([]bool, len(words))}
}

func (e excerpt) keep(start, end int) {
	const context = 3
	for i := max(start-context, 0); i < min(end+context, len(e.words)); i++ {
		e.kept[i] = true
	}
}

// String puts an ellipsis for each gap, and for all that follows the first words of a long change.
func (e excerpt) String() string {
	const most = 24
	var b strings.Builder
	written := 0
	inGap := false
	for i, word := range e.words {
		shown := e.kept[i] && written < most
		if shown {
			b.WriteString(word)
			written++
		} else if !inGap {
			b.WriteString("… ")
		}
		inGap = !shown
	}
	if written == 0 {
		return ""
	}
	return strings.TrimSpace(b.String())
}

// entry gives the edit in full, and readHandEdits reads it back.
func (e HandEdit) entry() Entry {
	entry := Entry{Text: "In the " + e.Of + ": " + e.Where}
	if e.Was != "" {
		entry.Details = append(entry.Details, "Was: "+e.Was)
	}
	if e.Now != "" {
		entry.Details = append(entry.Details, "Now: "+e.Now)
	}
	return entry
}

func readHandEdits(entries []Entry) []HandEdit {
	var all []HandEdit
	for _, e := range entries {
		of, where, _ := strings.Cut(strings.TrimPrefix(e.Text, "In the "), ":")
		all = append(all, HandEdit{Of: of, Where: strings.TrimSpace(where), Was: e.value("Was"), Now: e.value("Now")})
	}
	return all
}
