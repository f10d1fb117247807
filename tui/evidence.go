package tui

import (
	"fmt"
	"os"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// This file opens the files that a pane's passages cite.

// Sources is the project's files. It decides what a path from a model may lead to.
type Sources interface {
	// Has is asked of every word that could be a path, and must be quick.
	Has(path string) bool
	// Read returns an error that says to the operator why a file is not opened.
	Read(path string) (gates.Source, error)
}

// contextLines are shown above a cited line.
const contextLines = 3

// evidence is a pane's way to the files that it cites.
type evidence struct {
	// sources is nil where there is no project.
	sources Sources
	// env is for the operator's editor.
	env []string
	// cited remembers the citations of the last passage that was looked at.
	cited     []citation
	citedText string

	// cover, while it is open, stands in the pane's place: a cited file, or the help for one.
	cover *pane
	// file is set if this pane is itself a cited file.
	file *gates.Source
}

type (
	// A readMsg brings a pane the file that it asked for.
	readMsg struct {
		pane     *pane
		cited    citation
		inEditor bool
		source   gates.Source
		err      error
	}
	// A viewedMsg says that the operator's editor has let go of a cited file.
	viewedMsg struct{ err error }
)

// citing lets the pane open files. It does nothing to a nil pane.
func (p *pane) citing(sources Sources, env []string) *pane {
	if p != nil {
		p.sources = sources
		p.env = env
	}
	return p
}

// citations returns those of the passage under the cursor, and of its pins.
func (p *pane) citations() []citation {
	t := p.tab()
	if p.sources == nil || t.doc == nil {
		return nil
	}
	if text := t.source(p.here().at); text != p.citedText {
		p.citedText = text
		p.cited = citationsIn(text, p.sources.Has)
	}
	return p.cited
}

// openCited opens the file that the passage cites, and asks which if there are several.
func (p *pane) openCited(inEditor bool) tea.Cmd {
	if p.file != nil && inEditor {
		return p.edit(*p.file, p.here().at+1)
	}
	cited := p.citations()
	switch len(cited) {
	case 0:
		p.status = "This passage cites no file of the project."
		return nil
	case 1:
		return p.read(cited[0], inEditor)
	}
	p.menu = &menu{title: "Open which file?"}
	for _, c := range cited {
		p.menu.items = append(p.menu.items, menuItem{label: c.String(), open: p.read(c, inEditor)})
	}
	return nil
}

func (p *pane) read(cited citation, inEditor bool) tea.Cmd {
	sources := p.sources
	return func() tea.Msg {
		source, err := sources.Read(cited.path)
		return readMsg{pane: p, cited: cited, inEditor: inEditor, source: source, err: err}
	}
}

// takeFile shows a file at the cited line. One that has become too short opens at its end, and says so.
func (p *pane) takeFile(msg readMsg) tea.Cmd {
	if msg.err != nil {
		p.status = "! " + msg.err.Error()
		return nil
	}
	length := len(msg.source.Lines)
	line := clamp(msg.cited.from, 1, length)
	shown := p
	if !msg.inEditor {
		shown = newFilePane(msg.source, msg.cited, line)
		shown.env = p.env
		p.cover = shown
	}
	if msg.cited.from > length {
		shown.status = fmt.Sprintf("! Line %d is past the end: the file has %s.", msg.cited.from, gates.Count(length, "line"))
	}
	if msg.inEditor {
		return p.edit(msg.source, line)
	}
	return nil
}

func newFilePane(source gates.Source, cited citation, line int) *pane {
	var marked []int
	for n := max(cited.from, 1); n <= min(cited.to, len(source.Lines)); n++ {
		marked = append(marked, n)
	}
	cited.path = source.Path
	text := strings.Join(source.Lines, "\n") + "\n"
	p := newPane(gates.View{ID: "file", Title: cited.String(), Kind: gates.TextView, Text: text})
	p.file = &source
	doc := newDocument(render.Source(source.Path, text, marked...))
	doc.cursor = line - 1
	doc.top = max(doc.cursor-contextLines, 0)
	doc.hold = inView
	p.tab().doc = doc
	return p
}

func (p *pane) edit(source gates.Source, line int) tea.Cmd {
	cmd := editorAt(source.File, line)
	cmd.Env = append(os.Environ(), p.env...)
	return tea.ExecProcess(cmd, func(err error) tea.Msg { return viewedMsg{err: err} })
}

// updateCover hands a message to the cover, unless it is a key that closes it or asks for help.
func (p *pane) updateCover(msg tea.Msg, box canvas) tea.Cmd {
	cover := p.cover
	press, isKey := msg.(tea.KeyPressMsg)
	if !isKey || cover.busy() {
		return cover.update(msg, box)
	}
	forgetsQuery := key.Matches(press, keys.back) && cover.query != ""
	asksHelp := key.Matches(press, keys.help)
	switch {
	case asksHelp && cover.file != nil:
		cover.cover = newPane(helpView(gates.Gate{}))
		return cover.update(nil, box)
	case asksHelp || key.Matches(press, keys.back, keys.retrace, keys.quit, keys.source) && !forgetsQuery:
		p.cover = nil
		return p.fit(box)
	}
	return cover.update(msg, box)
}

func (p *pane) coverFooter(c canvas) string {
	if own := p.cover.footer(c); own != "" {
		return own
	}
	if p.cover.file == nil {
		return footer(c, closeHint, moveHint)
	}
	return footer(c, backHint, hint{key: "V", does: "editor"}, moveHint, searchHint, hintFor(keys.help))
}

func (p *pane) citationHints() []hint {
	switch count := len(p.citations()); count {
	case 0:
		return nil
	case 1:
		return []hint{{key: "v", does: "open file"}}
	default:
		return []hint{{key: "v", does: gates.Count(count, "citation")}}
	}
}
