package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// Show opens views to read, with nothing to answer.
func Show(t Terminal, header render.Header, views []gates.View, interrupted <-chan struct{}) error {
	return ShowCiting(t, header, views, nil, interrupted)
}

// ShowCiting is Show where the files that the views cite can be opened too.
func ShowCiting(t Terminal, header render.Header, views []gates.View, sources Sources, interrupted <-chan struct{}) error {
	return t.run(&viewer{header: header, pane: newPane(views...).citing(sources, nil), interrupted: interrupted})
}

type viewer struct {
	canvas
	header      render.Header
	pane        *pane
	help        helpCover
	interrupted <-chan struct{}
}

func (v *viewer) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, quitOn(v.interrupted)) }

func (v *viewer) body() canvas { return v.less(2) } // the header and the footer

func (v *viewer) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := v.follow(msg); leave != nil {
		return v, leave
	}
	if v.help.isOpen() {
		return v, tea.Batch(v.help.update(msg, v.body()), v.pane.update(nil, v.body()))
	}
	if press, ok := msg.(tea.KeyPressMsg); ok && !v.pane.busy() {
		link, indexed := v.indexedLine()
		switch {
		case key.Matches(press, keys.quit), key.Matches(press, keys.back) && !v.pane.takesEsc():
			return v, tea.Quit
		case key.Matches(press, keys.help):
			return v, v.help.open(viewerHelp(), v.body())
		case key.Matches(press, keys.enter, keys.trace) && indexed:
			v.leapTo(link)
			msg = nil // the pane still has another view to draw
		}
	}
	return v, v.pane.update(msg, v.body())
}

// indexedLine returns the selected row's link, if the table is an index to a view of plain text.
func (v *viewer) indexedLine() (gates.Link, bool) {
	t := v.pane.tab()
	if !t.isTable() || len(t.Rows[t.row].Links) != 1 {
		return gates.Link{}, false
	}
	link := t.Rows[t.row].Links[0]
	target := v.pane.tabNamed(link.View)
	return link, target >= 0 && v.pane.tabs[target].Kind == gates.TextView
}

// leapTo goes to the line that a link names.
func (v *viewer) leapTo(link gates.Link) {
	target := v.pane.tabNamed(link.View)
	lines := strings.Split(v.pane.tabs[target].Text, "\n")
	v.pane.leap(spot{tab: target, at: max(slices.Index(lines, link.Row), 0)})
}

func viewerHelp() string {
	return withReadingKeys(keysPage("Reading", "Nothing here can be changed, and no model is called. A click selects a view, a row or a passage.",
		meaning(keys.quit, "close"),
		meaning(keys.back, "the same, once there is no search to clear"),
	))
}

func (v *viewer) View() tea.View {
	header := []string{v.theme.Header(v.header, v.width)}
	if v.help.isOpen() {
		return v.view(append(header, v.help.view(v.canvas, v.body())...))
	}
	return v.view(slices.Concat(header, v.pane.view(v.body(), true), []string{v.footer()}))
}

func (v *viewer) footer() string {
	if own := v.pane.footer(v.canvas); own != "" {
		return own
	}
	hints := v.pane.hints()
	if _, indexed := v.indexedLine(); indexed {
		hints = slices.Concat([]hint{{key: "enter", does: "go there"}}, v.pane.movingHints(), []hint{searchHint})
	} else if v.pane.tab().Kind == gates.MarkdownView {
		hints = append(hints, hint{key: "o", does: "outline"})
	}
	return footer(v.canvas, append(hints, hintFor(keys.help), quitHint)...)
}
