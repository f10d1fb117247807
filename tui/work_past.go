package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// The past is what the operator can read again while the models work.
type past struct {
	session Session
	// views are those of the last approval, or else of the last gate that had any.
	views []gates.View
	// answered is true once there is a history.
	answered bool
}

type historyMsg struct {
	// pane is the one that asked for it.
	pane  *pane
	views []gates.View
}

const historyID = "history"

// pastOf asks the session, so that it holds after a resume too.
func pastOf(s Session) *past {
	p := &past{session: s}
	if s.Answered == nil {
		return p
	}
	foundApproval := false
	for _, closed := range s.Answered() {
		p.answered = s.History != nil
		if len(closed.Gate.Views) > 0 && (closed.Gate.Approval || !foundApproval) {
			p.views = closed.Gate.Views
			foundApproval = closed.Gate.Approval
		}
	}
	return p
}

// open returns a pane with the views and the history. That is read in the background, since a journal can be long.
func (p *past) open(atHistory bool) (*pane, tea.Cmd) {
	if !p.answered {
		return newPane(p.views...).citing(p.session.Sources, p.session.Env), nil
	}
	opened := newPane(p.with(gates.Markdown(historyID, "History", "Reading it…"))...).citing(p.session.Sources, p.session.Env)
	if atHistory {
		opened.turn(-1)
	}
	return opened, func() tea.Msg {
		view, err := p.session.History()
		if err != nil {
			view = gates.View{Title: "History", Kind: gates.TextView, Text: "It cannot be read: " + err.Error()}
		}
		view.ID = historyID
		view.At = max(len(view.Rows)-1, 0)
		return historyMsg{pane: opened, views: p.with(view)}
	}
}

func (p *past) with(history gates.View) []gates.View {
	return slices.Concat(p.views, []gates.View{history})
}

func (p *past) hasViews() bool { return p != nil && len(p.views) > 0 }

func (p *past) hasHistory() bool { return p != nil && p.answered }

func (p *past) hints() []hint {
	var hints []hint
	if p.hasViews() {
		hints = append(hints, hint{key: laneKeys.last.Help().Key, does: strings.ToLower(p.views[0].Title)})
	}
	if p.hasHistory() {
		hints = append(hints, hint{key: laneKeys.history.Help().Key, does: "history"})
	}
	return hints
}
