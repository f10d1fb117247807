package cli

import (
	"context"
	"os"

	"golang.org/x/term"

	"gatehouse/gates"
	"gatehouse/plain"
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

func terminal() tui.Terminal { return tui.Terminal{In: os.Stdin, Out: screen()} }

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
		picked, err = tui.Pick(terminal(), question, ctx.Done())
	}
	if picked == "" {
		in.exit = exitInterrupted
	}
	return picked, terminalFailed(err)
}
