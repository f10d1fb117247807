package cli

import (
	"context"
	"os"

	"golang.org/x/term"

	"gatehouse/gates"
	"gatehouse/internal/interview"
	"gatehouse/plain"
	"gatehouse/render"
	"gatehouse/tui"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// textWidth returns how wide printed text may be.
func textWidth(f *os.File) int {
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return min(width, 100)
	}
	return 80
}

// prompted reports whether gates are asked in lines.
func (in *invocation) prompted() bool {
	dumb := isTerminal(os.Stdin) && in.env.Get("TERM") == "dumb"
	return !in.json && (in.plain || dumb)
}

// attended reports whether a person is at a terminal that can show the app.
func (in *invocation) attended() bool { return !in.json && !in.prompted() && isTerminal(os.Stdin) }

// ownsScreen is attended with no pipe after it, so that a screen nobody asked for hides nothing.
func (in *invocation) ownsScreen() bool { return in.attended() && isTerminal(os.Stdout) }

// lingers reports whether a result may stay on screen until the operator leaves it. A job in CI
// may have a terminal, and has nobody to press a key.
func (in *invocation) lingers() bool { return in.ownsScreen() && in.env.Get("CI") == "" }

func (in *invocation) headless() bool { return !in.attended() && !in.prompted() }

// screen returns the terminal to draw on, which is not stdout when that is piped.
func screen() *os.File {
	for _, f := range []*os.File{os.Stdout, os.Stderr} {
		if isTerminal(f) {
			return f
		}
	}
	if tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		return tty
	}
	return os.Stdin
}

// terminal is one window for all the screens of this run, which stays open until closeWindow.
func (in *invocation) terminal() tui.Terminal {
	if in.window == nil {
		in.window = tui.NewWindow(tui.Terminal{In: os.Stdin, Out: screen()}, in.interrupt)
	}
	return tui.Terminal{Window: in.window}
}

// theme suits the terminal, once a screen has asked it for its colours.
func (in *invocation) theme() render.Theme {
	if in.window == nil {
		return render.Theme{}
	}
	return in.window.Theme()
}

// print holds back what an open window would hide, until it closes.
func (in *invocation) print(output func()) {
	if in.window != nil && in.window.IsOpen() {
		in.unprinted = append(in.unprinted, output)
		return
	}
	output()
}

func (in *invocation) warn(message string) { in.print(func() { warn(message) }) }

// closeWindow gives the terminal back to the shell, and prints what was held back.
func (in *invocation) closeWindow() {
	if in.window != nil {
		_ = in.window.Close() // the work is done, even if the terminal has gone
	}
	for _, output := range in.unprinted {
		output()
	}
	in.unprinted = nil
}

// terminalFailed codes an error of the full-screen app.
func terminalFailed(err error) error {
	if err == nil {
		return nil
	}
	return gates.Errorf("terminal_failed", "the app could not go on in this terminal: %v; --plain and --json run without it", err)
}

// readerOut returns where a person reads.
func readerOut() *os.File {
	if isTerminal(os.Stdin) {
		return screen()
	}
	return os.Stdout
}

func (in *invocation) prompter(ctx context.Context) *plain.Prompter {
	if in.lines == nil {
		in.lines = plain.New(os.Stdin, readerOut(), isTerminal(os.Stdin), ctx.Done())
	}
	return in.lines
}

// pick returns "" if the operator quits.
func (in *invocation) pick(ctx context.Context, question gates.Gate) (picked string, err error) {
	if in.prompted() {
		picked = in.prompter(ctx).Pick(question)
	} else {
		picked, err = tui.Pick(in.terminal(), question, ctx.Done())
	}
	if picked == "" {
		in.exit = exitInterrupted
	}
	return picked, terminalFailed(err)
}

// A questioner asks an interview's questions, on screens or in lines.
type questioner struct {
	*interview.Interview
	// forms is nil if they are asked in lines.
	forms *tui.Forms
}

// questioner puts the job and its topic in the header.
func (in *invocation) questioner(ctx context.Context, job, topic string) questioner {
	if in.prompted() {
		return questioner{Interview: interview.New(in.prompter(ctx).Questions(ctx))}
	}
	forms := tui.NewForms(ctx, in.terminal()).Titled(job, topic)
	return questioner{Interview: interview.New(forms), forms: forms}
}

// run is Run, with any failure of the terminal that was not the operator's doing.
func (q questioner) run(ctx context.Context, script func()) (interview.Move, error) {
	move := q.Run(script)
	if q.forms != nil && ctx.Err() == nil {
		return move, terminalFailed(q.forms.Err())
	}
	return move, nil
}
