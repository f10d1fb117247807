// Package plain owns the line prompter, for screen readers and dumb terminals. It prints
// lines and reads lines, and never moves the cursor. The end of input answers nothing.
package plain

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// Live is a workflow running in the background.
type Live interface {
	// Events waits for events. The last one is a gates.State.
	Events() []gates.Event
	Answer(gates.Answer) error
	KeepUnsent(gate string, u gates.Unsent) error
	Stop() gates.State
}

// A Session is what the prompter runs.
type Session struct {
	Start    func() Live
	Ask      func(gate string, question gates.Comment) (gates.Aside, gates.Usage, error)
	Answered func() []gates.Closed
	Rewind   func(gate string) (notes []string, err error)
	// Env is added to the environment of the operator's editor.
	Env []string
}

// A Prompter is the one reader of its input, so that no line is lost between questions.
type Prompter struct {
	out   io.Writer
	lines chan string
	// wanted asks for a line, and awaiting is true until that has come. Nothing is read unasked,
	// because the operator's editor may have the terminal.
	wanted   chan struct{}
	awaiting bool
	// terminal is the input, if a person types at it.
	terminal *os.File
	// typed is true when a person is at the other end.
	typed       bool
	interrupted <-chan struct{}
}

// New starts to read. Answers that are not typed at a terminal are marked as headless.
func New(in io.Reader, out io.Writer, typed bool, interrupted <-chan struct{}) *Prompter {
	p := &Prompter{out: out, lines: make(chan string), wanted: make(chan struct{}, 1), typed: typed, interrupted: interrupted}
	if file, isFile := in.(*os.File); isFile && typed {
		p.terminal = file
	}
	go p.listen(bufio.NewReader(in))
	return p
}

func (p *Prompter) listen(in *bufio.Reader) {
	defer close(p.lines)
	for range p.wanted {
		line, err := in.ReadString('\n')
		if err != nil {
			return // a last line with no line end was never entered
		}
		p.lines <- safetext.Clean(strings.TrimRight(line, "\r\n"))
	}
}

// next returns where the next line arrives. Whoever takes it calls took.
func (p *Prompter) next() <-chan string {
	if !p.awaiting {
		p.awaiting = true
		p.wanted <- struct{}{}
	}
	return p.lines
}

// took notes a line. After the end of input there is nobody left to ask for another.
func (p *Prompter) took(ok bool) { p.awaiting = !ok }

func (p *Prompter) say(format string, args ...any) {
	fmt.Fprintln(p.out, safetext.Visible(fmt.Sprintf(format, args...)))
}

// warningIf returns the word that opens a warning, or "".
func warningIf(warning bool) string {
	if warning {
		return "Warning: "
	}
	return ""
}

// read is not ok at the end of input, or on a signal.
func (p *Prompter) read(prompt string) (line string, ok bool) {
	fmt.Fprint(p.out, prompt)
	select {
	case line, ok = <-p.next():
		p.took(ok)
	case <-p.interrupted:
	}
	// A terminal echoes a typed line, and so ends the prompt's. A pipe does not.
	unechoed := !p.typed && prompt != ""
	if !ok || unechoed {
		fmt.Fprintln(p.out, line)
	}
	return line, ok
}

const quietTime = 425 * time.Millisecond

// hush drops what was typed before the gate was there to be read.
func (p *Prompter) hush() {
	for p.typed {
		select {
		case _, ok := <-p.next():
			p.took(ok)
			if !ok {
				return
			}
		case <-time.After(quietTime):
			return
		}
	}
}

// Run prompts until the session ends, the operator quits or the input does.
func (p *Prompter) Run(s Session) gates.State {
	for {
		r := run{Prompter: p, session: s, live: s.Start(), waited: true}
		if r.follow() != rewound {
			return r.live.Stop()
		}
	}
}

// A run is a session from its start until it stops or is rewound.
type run struct {
	*Prompter
	session Session
	live    Live
	stage   string
	usage   gates.Usage
	// waited is true if the operator has had to wait since the last gate, and may have typed ahead.
	waited bool
	// echoed is the latest picture of a slow command whose output has been printed.
	echoed gates.Lane
}

// follow returns rewound, or quit once there is no more to do.
func (r *run) follow() ending {
	for events := r.live.Events(); events != nil; events = r.live.Events() {
		for _, event := range events {
			opened, isGate := event.(gates.Opened)
			if !isGate {
				r.report(event)
				continue
			}
			if end := r.ask(opened); end != answered {
				return end
			}
		}
	}
	return quit
}

func (r *run) report(event gates.Event) {
	switch e := event.(type) {
	case gates.Timeline:
		if name := e.Stages[e.Current]; name != r.stage {
			r.stage = name
			r.say("Stage: %s", name)
		}
	case gates.Usage:
		r.usage = e
	case gates.Notice:
		r.say("%s%s", warningIf(e.Warning), e.Text)
	case gates.Lane:
		r.waited = true
		r.echo(e)
		if !e.Ended.IsZero() && e.Problem != "" {
			r.say("Warning: %s: %s", e.Role, e.Problem)
		}
	}
}

// slowCommand is how long a command runs before its output is printed.
const slowCommand = 2 * time.Second

// echo prints the lines that a slow command has added.
func (r *run) echo(lane gates.Lane) {
	if lane.Output.Tail == "" || time.Since(lane.Started) < slowCommand {
		return
	}
	if r.echoed.Key != lane.Key {
		r.echoed = gates.Lane{}
		r.say("Running %s", lane.Role)
	}
	lines := strings.Split(lane.Output.Tail, "\n")
	added := lane.Output.Lines - r.echoed.Output.Lines
	if added > len(lines) {
		r.say("  [%s left out]", gates.Count(added-len(lines), "line"))
	}
	for _, line := range lines[max(len(lines)-added, 0):] {
		r.say("  %s", line)
	}
	r.echoed = lane
}

func (r *run) ask(opened gates.Opened) ending {
	if r.waited || opened.Gate.Approval || opened.Surprise {
		r.hush()
	}
	r.waited = false
	d := dialog{Prompter: r.Prompter, session: r.session, live: r.live, Opened: opened, kept: opened.Unsent}
	return d.hold(r.usage)
}

// Pick asks a question that belongs to no session. It returns "" if the operator quits.
func (p *Prompter) Pick(question gates.Gate) string {
	p.say("%s %s", question.Title, question.Why)
	p.list(question)
	for {
		line, ok := p.read("Number, or q to quit> ")
		if !ok || line == "q" {
			return ""
		}
		ids, err := choose(question, cmp.Or(yesOrNo[line], line))
		if err == nil {
			return ids[0]
		}
		p.say("Give a number from 1 to %d.", len(question.Choices))
	}
}

var yesOrNo = map[string]string{"y": "yes", "Y": "yes", "n": "no", "N": "no"}
