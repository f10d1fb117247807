package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// A desk holds what the operator says about a gate's passages: comments, which go with
// the answer, and questions, which go to a model at once.
type desk struct {
	// comments is replaced and never changed in place, because answers and saves hold it too.
	comments []gates.Comment
	asides   []gates.Aside

	// draft is the passage that the editor's text is about, or nil.
	draft  *gates.Comment
	kind   remarkKind
	editor editor
	// composing is true while the editor has the focus. A question that is put aside keeps its text.
	composing bool

	// ask is nil where there is no model to ask.
	ask func(gates.Comment) tea.Cmd
	// waiting is true until the model has replied.
	waiting bool
}

type remarkKind int

const (
	commenting remarkKind = iota
	asking
)

// A repliedMsg is a model's reply to a question about a gate.
type repliedMsg struct {
	gate  string
	aside gates.Aside
	usage gates.Usage
	err   error
}

func (d *desk) restore(u gates.Unsent) {
	d.comments = u.Comments
	if u.Draft == nil {
		return
	}
	d.draft = u.Draft
	d.composing = true
	d.editor.set(u.Draft.Text)
	if u.Asking {
		d.kind = asking
	}
}

// addTo adds the comments and the draft to what is unsent.
func (d *desk) addTo(u gates.Unsent) gates.Unsent {
	u.Comments = d.comments
	if d.draft != nil && !d.editor.blank() {
		draft := d.drafted()
		u.Draft = &draft
		u.Asking = d.kind == asking
	}
	return u
}

// drafted returns the draft's passage with the editor's text.
func (d *desk) drafted() gates.Comment {
	said := *d.draft
	said.Text = d.editor.text
	return said
}

// commentOn returns the position of the comment on a passage, or -1.
func (d *desk) commentOn(passage gates.Comment) int {
	return slices.IndexFunc(d.comments, func(c gates.Comment) bool {
		return c.View == passage.View && c.Quote == passage.Quote && c.At == passage.At
	})
}

// begin opens the editor on a passage, with its comment or with a question that was put aside.
func (d *desk) begin(passage gates.Comment, kind remarkKind) {
	switch at := d.commentOn(passage); {
	case kind == commenting && at >= 0:
		d.editor.set(d.comments[at].Text)
	case kind == commenting || d.draft == nil:
		d.editor.set("")
	}
	d.draft = &passage
	d.kind = kind
	d.composing = true
}

// press never throws text away: leaving a comment keeps it, and only emptying it deletes it.
func (d *desk) press(msg tea.KeyPressMsg) tea.Cmd {
	if !key.Matches(msg, keys.enter, keys.back) {
		d.editor.update(msg)
		return nil
	}
	d.composing = false
	said := d.drafted()
	said.Text = strings.TrimSpace(said.Text)
	switch {
	case d.kind == commenting:
		d.keep(said)
		d.draft = nil
	case said.Text == "":
		d.draft = nil
	case key.Matches(msg, keys.enter) && d.ask != nil:
		d.waiting = true
		return d.ask(said)
	}
	return nil
}

// keep puts a comment in place of any earlier one on its passage.
func (d *desk) keep(comment gates.Comment) {
	comments := slices.Clone(d.comments)
	if at := d.commentOn(comment); at >= 0 {
		comments = slices.Delete(comments, at, at+1)
	}
	if comment.Text != "" {
		comments = append(comments, comment)
	}
	d.comments = comments
}

// replied leaves a question that failed in the editor, to be sent again.
func (d *desk) replied(msg repliedMsg) {
	d.waiting = false
	if msg.err != nil {
		return
	}
	d.asides = append(d.asides, msg.aside)
	if d.kind == asking && !d.composing {
		d.draft = nil
	}
}

// remarks returns all that is to be drawn under passages.
func (d *desk) remarks() []remark {
	var all []remark
	for _, comment := range d.comments {
		all = append(all, commentRemark(comment))
	}
	for _, aside := range d.asides {
		all = append(all, asideRemark(aside))
	}
	if d.waiting && d.draft != nil && d.kind == asking {
		all = append(all, asideRemark(gates.Aside{Question: d.drafted(), Reply: "Waiting for the reply…"}))
	}
	return all
}

func (d *desk) title() string {
	if d.kind == asking {
		return "Ask about this passage"
	}
	return "Comment on this passage"
}

// lines draws the start of the passage, the editor under it, and a notice if there is one.
func (d *desk) lines(room canvas, notice []string) []string {
	quote := render.Wrap("“"+d.draft.Passage()+"”", room.width, room.theme.Muted())
	quote = atMost(quote, max(room.height/4, 1))
	notice = atMost(notice, room.height/2)
	return slices.Concat(quote, d.editor.view(room, room.height-len(quote)-len(notice)), notice)
}
