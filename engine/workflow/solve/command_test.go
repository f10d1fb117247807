package solve

import (
	"strings"
	"testing"
	"time"

	"gatehouse/gates"
)

func TestWhichCommandsRunUnaskedWithoutASandbox(t *testing.T) {
	s := &session{
		rev:    revision1(),
		input:  Input{Verify: "make check && true", Allow: []string{"go test", " pytest ", "cat a | wc"}},
		always: map[string]bool{"ls -l": true},
	}
	for line, want := range map[string]bool{
		"make check && true":  true,
		"make check":          false,
		"ls -l":               true,
		"ls -l src":           false,
		"go test":             true,
		"go test ./... -v":    true,
		"go tester":           false,
		"go":                  false,
		"pytest -k 'a or b'":  true,
		"cat a | wc":          true,
		"cat a | wc -l":       false,
		"go test ./...; true": false,
		"go test && true":     false,
		"go test | cat":       false,
		"go test > out":       false,
		"go test < in":        false,
		"go test `pwd`":       false,
		"go test $HOME":       false,
		"go test (a)":         false,
		"go test {a,b}":       false,
		`go test a\ b`:        false,
		"go test .\ntrue":     false,
		"":                    false,
	} {
		if got := s.allowed(line); got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}

func TestWhatEachAnswerToACommandCovers(t *testing.T) {
	for name, c := range map[string]struct {
		auto      bool
		answers   []string
		log, told string
	}{
		"run":    {answers: []string{"run", "run"}, log: "ran\nran\n", told: "[exit status 0]"},
		"always": {answers: []string{"always"}, log: "ran\nran\n", told: "[exit status 0]"},
		"refuse": {answers: []string{"refuse"}, told: "[the operator refused to run it]"},
		"--auto": {auto: true, told: "[it was not run: with no sandbox it needs approval, and --auto asks nothing]"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			w.input.Auto = c.auto
			w.input.ForceApprove = true // it approves no command
			w.acts("1", runs(logsItsRun), runs(logsItsRun), reachesGoal)
			at := w.solve()
			for _, answer := range c.answers {
				w.At(at, "command-approval")
				w.Contains(at.Shown(), logsItsRun, "because bubblewrap is not installed")
				at = w.Answer(at, answer)
			}
			w.Ended(at, gates.Done, "")
			w.Equal(w.Read("../log"), c.log)
			w.Contains(w.Model.Prompt("/act/2"), c.told)
		})
	}
}

func TestACommandThatNeverEndsIsKilled(t *testing.T) {
	const endless = "cat long.txt; sleep 1000 & sleep 1000"
	w := newWorkshop(t)
	w.input.Limit = 3 * time.Second
	w.input.Allow = []string{endless}
	w.Write("long.txt", strings.Repeat("and on\n", 5000))
	w.acts("1", runs(endless), reachesGoal)
	w.Ended(w.solve(), gates.Done, "")
	w.Contains(w.Model.Prompt("attempt/1/act/2"), "ran past the time limit", "bytes of output are left out")
}
