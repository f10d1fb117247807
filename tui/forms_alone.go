package tui

import (
	"strings"

	"gatehouse/internal/interview"
)

// This file has the questions that stand alone, with no interview to go back in. gatehouse asks
// none itself, and keeps them because they are in the API of 0.1.0.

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
