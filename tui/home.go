package tui

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
	"gatehouse/safetext"
)

// An Entry is one line of the home screen: a session, or something to do.
type Entry struct {
	// ID is handed back when the entry is chosen, and Opens says what that does.
	ID, Opens string
	gates.Row
	// Waiting marks a session with an open gate.
	Waiting bool
	// Calls has the entry open by itself, if it is the only such one that has not been Visited.
	Calls bool
}

// A Desktop is what the home screen shows.
type Desktop struct {
	Project string
	Columns []string
	// List is asked again every so often, off the update loop.
	List func() []Entry
	// Note is shown above the entries until the first key.
	Note string
	// Visited holds the ids of the entries that have been opened already.
	Visited []string
}

// New is the id of the entry that starts a workflow.
const New = "new"

// Home returns the id of the entry chosen, or "" if the operator quits.
func Home(t Terminal, d Desktop, interrupted <-chan struct{}) (string, error) {
	h := newHome(d, interrupted)
	err := t.run(h)
	return h.chosen, err
}

type home struct {
	canvas
	Desktop
	entries []Entry
	// pane is a table of the entries that pass the filter.
	pane   *pane
	filter string
	// filtering is true while the filter is typed.
	filtering   bool
	help        helpCover
	chosen      string
	interrupted <-chan struct{}
}

type listedMsg []Entry

// A calledMsg says that an entry may open by itself, now that its bell has had time to ring.
type calledMsg struct{}

const pollTime = 700 * time.Millisecond

func newHome(d Desktop, interrupted <-chan struct{}) *home {
	h := &home{Desktop: d, entries: d.List(), interrupted: interrupted}
	h.pane = newPane(h.table())
	return h
}

func (h *home) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, quitOn(h.interrupted), h.poll())
}

func (h *home) poll() tea.Cmd {
	list := h.List
	return tea.Tick(pollTime, func(time.Time) tea.Msg { return listedMsg(list()) })
}

// shown returns the entries that hold every word of the filter.
func (h *home) shown() []Entry {
	var shown []Entry
	for _, e := range h.entries {
		if hasWords(rowSource(e.Row), h.filter) {
			shown = append(shown, e)
		}
	}
	return shown
}

func (h *home) table() gates.View {
	v := gates.Table("home", "Nothing waits for you", h.Columns...)
	waiting := 0
	for _, e := range h.shown() {
		v.Rows = append(v.Rows, e.Row)
		if e.Waiting {
			waiting++
		}
	}
	switch {
	case h.filter != "":
		v.Title = "Filter: " + h.filter
		if len(v.Rows) == 0 {
			v.Text = "Nothing matches."
		}
	case waiting > 0:
		v.Title = gates.Count(waiting, "gate") + " waiting for you"
	}
	return v
}

// selected returns the entry under the cursor, which is empty if none is shown.
func (h *home) selected() Entry {
	shown := h.shown()
	if len(shown) == 0 {
		return Entry{}
	}
	return shown[min(h.pane.tab().row, len(shown)-1)]
}

// relist keeps the cursor on its entry, and rings for a gate that is new.
func (h *home) relist(entries []Entry) tea.Cmd {
	if reflect.DeepEqual(entries, h.entries) {
		return nil
	}
	var bell tea.Cmd
	if slices.ContainsFunc(entries, h.newlyWaiting) {
		bell = ring()
	}
	selected := h.selected().ID
	moved := h.pane.tab().moved
	h.entries = entries
	h.pane = newPane(h.table())
	if moved {
		row := slices.IndexFunc(h.shown(), func(e Entry) bool { return e.ID == selected })
		h.pane.goTo(spot{at: row})
	}
	return bell
}

func (h *home) newlyWaiting(e Entry) bool {
	waited := slices.ContainsFunc(h.entries, func(was Entry) bool { return was.ID == e.ID && was.Waiting })
	return e.Waiting && !waited
}

// calling returns the id of an entry that is to open by itself, or "". None does while the operator is busy here.
func (h *home) calling() string {
	var ids []string
	for _, e := range h.entries {
		if e.Calls && !slices.Contains(h.Visited, e.ID) {
			ids = append(ids, e.ID)
		}
	}
	if len(ids) != 1 || h.filtering || h.help.isOpen() {
		return ""
	}
	return ids[0]
}

// noteLines leaves the entries at least half of the screen.
func (h *home) noteLines() []string {
	if h.Note == "" {
		return nil
	}
	return bannerLines(h.Note, h.theme.Warning(), h.height/2, h.canvas)
}

func (h *home) body() canvas { return h.less(2 + len(h.noteLines())) } // the header and the footer too

func (h *home) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := h.follow(msg)
	switch msg := msg.(type) {
	case listedMsg:
		cmd = tea.Batch(h.poll(), h.relist(msg))
		if h.calling() != "" {
			cmd = tea.Batch(cmd, tea.Tick(frameTime, func(time.Time) tea.Msg { return calledMsg{} }))
		}
	case calledMsg:
		if id := h.calling(); id != "" {
			h.chosen = id
			return h, tea.Quit
		}
	}
	if h.help.isOpen() {
		return h, tea.Batch(cmd, h.help.update(msg, h.body()), h.pane.update(nil, h.body()))
	}
	switch m := msg.(type) {
	case tea.PasteMsg:
		if h.filtering {
			h.setFilter(h.filter + safetext.Line(m.Content))
		}
	case tea.KeyPressMsg:
		h.Note = ""
		if key.Matches(m, keys.help) && !h.filtering {
			return h, h.help.open(homeHelp(), h.body())
		}
		if closes := h.press(m); closes {
			return h, tea.Quit
		}
		if h.filterTakes(m) {
			msg = nil // the pane may still have a new table to draw
		}
	}
	return h, tea.Batch(cmd, h.pane.update(msg, h.body()))
}

// filterTakes reports whether a key is kept from the pane. The arrows move the cursor even while a filter is typed.
func (h *home) filterTakes(msg tea.KeyPressMsg) bool {
	arrow := msg.Code == tea.KeyUp || msg.Code == tea.KeyDown
	return h.filtering && !arrow
}

// press reports whether the key closes the screen.
func (h *home) press(msg tea.KeyPressMsg) bool {
	switch {
	case key.Matches(msg, keys.enter):
		h.chosen = h.selected().ID
		return h.chosen != ""
	case key.Matches(msg, keys.back):
		h.filtering = false
		h.setFilter("")
	case h.filtering:
		h.setFilter(typeInto(h.filter, msg))
	case key.Matches(msg, keys.search):
		h.filtering = true
	case key.Matches(msg, keys.next):
		h.chosen = New
		return true
	case key.Matches(msg, keys.quit):
		return true
	}
	return false
}

func homeHelp() string {
	const about = "These are the project's sessions. Those that wait for your answer come first, and then those that are unfinished. " +
		"The list keeps itself up to date, so a session that was started elsewhere appears here too. " +
		"A coding agent's plan, from any project, comes first, and opens by itself if it is the only new one."
	return keysPage("Home", about,
		meaning(keys.up, "the row above"),
		meaning(keys.down, "the row below; a click selects one too"),
		meaning(keys.enter, "resume the selected session, show one that is over, or start what the row names"),
		meaning(keys.next, "start a new workflow"),
		meaning(keys.search, "show only the rows that have some words"),
		meaning(keys.back, "show all the rows again"),
		meaning(keys.pageDown, "more of the row's detail"),
		keys.suspend,
		meaning(keys.quit, "quit"),
	)
}

func (h *home) setFilter(filter string) {
	if filter != h.filter {
		h.filter = filter
		h.pane = newPane(h.table())
	}
}

func (h *home) View() tea.View {
	header := h.theme.Header(render.Header{Workflow: "home", Title: h.Project, Bare: true}, h.width)
	if h.help.isOpen() {
		return h.view(append([]string{header}, h.help.view(h.canvas, h.body())...))
	}
	box := h.pane.view(h.body(), true)
	return h.view(slices.Concat([]string{header}, h.noteLines(), box, []string{h.footer()}))
}

func (h *home) footer() string {
	if h.filtering {
		return prompt(h.canvas, "/", h.filter, "enter open · esc clear")
	}
	if own := h.pane.footer(h.canvas); own != "" {
		return own
	}
	return footer(h.canvas,
		hint{key: "enter", does: cmp.Or(h.selected().Opens, "open")},
		hint{key: "n", does: "new"},
		moveHint,
		filterHint,
		hintFor(keys.help),
		quitHint,
	)
}
