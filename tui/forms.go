package tui

import (
	"cmp"
	"context"
	"strings"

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

// An Option has a note beside its label. Good marks one that is ready to use.
type Option struct {
	Label, Note string
	Good        bool
}

// Quit reports whether the operator has left a question of Choose, Offer or Input, or the
// terminal has gone. Those then ask no more.
func (f *Forms) Quit() bool { return f.quit }

// Choose returns the index of the option chosen, or -1.
func (f *Forms) Choose(title, about string, options ...Option) int {
	q := interview.Question{Title: title, About: about}
	for _, o := range options {
		q.Options = append(q.Options, interview.Option{Label: o.Label, Note: o.Note, Good: o.Good})
	}
	reply := f.askAlone(q)
	if f.quit {
		return -1
	}
	return reply.Picked
}

// Offer is Choose for a question that needs no explaining.
func (f *Forms) Offer(title string, options ...Option) int { return f.Choose(title, "", options...) }

// Input returns a line of text that valid accepts, or "".
func (f *Forms) Input(title, about, text string, valid func(string) error) string {
	reply := f.askAlone(interview.Question{Title: title, About: about, Text: text, Check: valid})
	if f.quit {
		return ""
	}
	return strings.TrimSpace(reply.Text)
}

// askAlone has no earlier question to go back to.
func (f *Forms) askAlone(q interview.Question) interview.Reply {
	if f.quit {
		return interview.Reply{Move: interview.Quit}
	}
	reply := f.Ask(interview.Turn{Question: q})
	f.quit = reply.Move != interview.Onward
	return reply
}
