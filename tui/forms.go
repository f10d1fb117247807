package tui

import (
	"cmp"
	"context"

	tea "charm.land/bubbletea/v2"

	"gatehouse/internal/interview"
	"gatehouse/render"
)

// Forms asks plain questions, each on a screen of its own. They are not gates: most have a default.
type Forms struct {
	ctx      context.Context
	terminal Terminal
	header   render.Header
	quit     bool
	err      error
}

// NewForms returns forms that end when ctx does.
func NewForms(ctx context.Context, t Terminal) *Forms {
	return &Forms{ctx: ctx, terminal: t, header: render.Header{Workflow: "question", Bare: true}}
}

// Titled says in the header what the questions are for.
func (f *Forms) Titled(job, topic string) *Forms {
	f.header.Workflow = job
	f.header.Title = topic
	return f
}

// Err says why the terminal could not be used, or is nil.
func (f *Forms) Err() error { return f.err }

// Ask puts one question of an interview.
func (f *Forms) Ask(turn interview.Turn) interview.Reply {
	header := f.header
	header.Title = cmp.Or(header.Title, turn.Title)
	q := newQuestionScreen(header, turn, f.ctx.Done())
	f.show(q)
	q.keep()
	return q.reply()
}

// Wait shows work while it is done. Esc cuts it short and goes back.
func (f *Forms) Wait(work interview.Work) interview.Move {
	ctx, cancel := context.WithCancel(f.ctx)
	defer cancel()
	w := newWaitScreen(f.header, work, f.ctx.Done())
	go w.do(ctx)
	f.show(w)
	cancel()
	<-w.finished
	return w.move
}

func (f *Forms) show(screen tea.Model) { f.err = cmp.Or(f.err, f.terminal.run(screen)) }
