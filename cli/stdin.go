package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/store"
)

// mostPiped is the size of the largest text file that a command takes.
const mostPiped = 16 << 20

// readPiped returns the document on standard input, and then takes the keyboard from the
// terminal, so that `gh issue view 12 | gatehouse …` can still ask its gates. With --json, or with
// no terminal, the run stays headless. Call it before anything uses in.app, which it makes anew.
func (in *invocation) readPiped(ctx context.Context) (string, error) {
	if isTerminal(os.Stdin) {
		warn("Reading the document from the keyboard. End it with ctrl+d.")
	}
	data, err := readToTheEnd(ctx.Done())
	if errors.Is(err, context.Canceled) {
		in.exit = exitInterrupted
		return "", app.ErrDeclined
	}
	if err != nil {
		return "", err
	}
	if len(data) > mostPiped {
		return "", gates.Errorf("bad_input", "standard input is larger than %d MiB", mostPiped>>20)
	}
	file, err := store.DecodeText("standard input", data)
	if err != nil {
		return "", err
	}
	if keyboard := in.keyboard(); keyboard != nil {
		// The screens, the prompter and $EDITOR all read from here.
		os.Stdin = keyboard
		in.app = in.newApp()
	}
	return file.Text, nil
}

// readToTheEnd gives up when it is told to, which a blocked read would never notice.
func readToTheEnd(giveUp <-chan struct{}) ([]byte, error) {
	type result struct {
		data []byte
		err  error
	}
	done := make(chan result, 1)
	go func() {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, mostPiped+1))
		done <- result{data: data, err: err}
	}()
	select {
	case <-giveUp:
		return nil, context.Canceled
	case read := <-done:
		if read.err != nil {
			return nil, gates.Errorf("file_unreadable", "cannot read standard input: %v", read.err)
		}
		return read.data, nil
	}
}

// keyboard returns the terminal, or nil if there is nobody to ask at one. A script or an agent may
// have the terminal of whoever started it, and is known by its taking both outputs for itself.
func (in *invocation) keyboard() *os.File {
	watched := in.plain || isTerminal(os.Stdout) || isTerminal(os.Stderr)
	if in.json || !watched || isTerminal(os.Stdin) {
		return nil
	}
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	return tty
}
