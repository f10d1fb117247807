package solve

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/sandbox"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// A command is a line of shell that may run.
type command struct {
	key, line string
	boxed     bool
	limit     time.Duration
	// project knows the keys and other secrets, which are kept out of its environment and its output.
	project repo.View
	// watch gets that output while it runs.
	watch func(output string)
}

// A ran is a command's outcome. One that was refused has not passed.
type ran struct {
	Command string `json:"command"`
	sandbox.Result
	Refused string `json:"refused,omitempty"`
	// empty is true if it exited 0 with no test run, where that does not count.
	empty bool
}

func (r ran) passed() bool { return r.Refused == "" && !r.TimedOut && r.Exit == 0 && !r.empty }

// status says how the command ended.
func (r ran) status() string {
	switch {
	case r.Refused != "":
		return r.Refused
	case r.TimedOut:
		return "it ran past the time limit, and was killed"
	case r.empty:
		return "exit status 0, but it ran no test, so it has not passed"
	}
	return fmt.Sprintf("exit status %d", r.Exit)
}

func (r ran) String() string {
	return strings.TrimSpace("$ "+r.Command+"\n"+r.Output) + "\n[" + r.status() + "]"
}

// check runs a command for its exit status.
func (s *session) check(key, line string) (ran, verdict, error) {
	return s.command(key, line, s.tree.check)
}

// command hands a line to run, if it is allowed, and shows what came of it.
func (s *session) command(key, line string, run func(command) (ran, error)) (ran, verdict, error) {
	r, v, err := s.runIfAllowed(key, line, run)
	r = s.withoutEmptyPass(r)
	s.lastRan = r
	s.lastOutput = r.String()
	s.show()
	return r, v, err
}

func (s *session) runIfAllowed(key, line string, run func(command) (ran, error)) (ran, verdict, error) {
	noSandbox, err := s.tree.whyNoSandbox(key)
	if err != nil {
		return ran{Command: line}, goOn, err
	}
	if noSandbox != "" && !s.allowed(line) {
		refusal, v, err := s.askToRun(key+"/permission", line, noSandbox)
		if err != nil || v != goOn || refusal != "" {
			return ran{Command: line, Refused: refusal}, v, err
		}
	}
	view := s.tree.view()
	view.Keys = append(slices.Clone(view.Keys), s.means.Search.Key)
	r, err := run(command{key: key, line: line, boxed: noSandbox == "", limit: s.input.Limit, project: view, watch: s.showRunning})
	return r, goOn, err
}

// showRunning is called while the workflow waits for a command.
func (s *session) showRunning(output string) {
	s.lastOutput = output + "\n[still running]"
	s.run.Show(s.views)
}

// allowed reports whether a command may run unasked without a sandbox.
func (s *session) allowed(line string) bool {
	if s.always[line] || line == s.input.Verify {
		return true
	}
	// Shell syntax could hide a second command, so only an exact entry covers a line that has any.
	plain := !strings.ContainsAny(line, s.rev.shellSyntax)
	return slices.ContainsFunc(s.input.Allow, func(entry string) bool {
		return line == entry || plain && strings.HasPrefix(line, strings.TrimSpace(entry)+" ")
	})
}

// The choices at command-approval.
const (
	runOnce   = "run"
	runAlways = "always"
	refuseRun = "refuse"
)

// askToRun returns why a command is not to run, if so.
func (s *session) askToRun(key, line, noSandbox string) (refusal string, v verdict, err error) {
	what := "the command " + line
	if s.input.Auto {
		s.skipped(what)
		s.tellRefused(what)
		return "it was not run: with no sandbox it needs approval, and --auto asks nothing", goOn, nil
	}
	const refused = "the operator refused to run it"
	// An operator who keeps a criterion that they had refused must be able to let it run.
	if s.rev.remembersAnswers && slices.Contains(s.refusals, what) && line != s.criterion.Command {
		return refused, goOn, nil
	}
	answer, err := s.ask(key, commandGate(line, noSandbox))
	if err != nil {
		return "", goOn, err
	}
	s.refusals = slices.DeleteFunc(s.refusals, func(earlier string) bool { return earlier == what })
	switch answer.Choice() {
	case runOnce:
		return "", goOn, nil
	case runAlways:
		s.always[line] = true
		return "", goOn, nil
	case refuseRun:
		s.tellRefused(what)
		return refused, goOn, nil
	case abort:
		return "", aborted, nil
	default:
		return "", goOn, engine.UnknownChoice(answer)
	}
}

func commandGate(line, noSandbox string) gates.Gate {
	var p markdown.Page
	p.Fence("sh", line)
	p.Paragraph("It would run as you, with your files and your network, because " + noSandbox +
		". If it changes this work tree, you are asked what to do with that. Nothing else that it does can be undone.")
	return gates.Gate{
		Kind:     "command-approval",
		Approval: true,
		Title:    "Run this command?",
		Why:      "A model wrote it, and there is no sandbox.",
		Choices: []gates.Choice{
			{ID: runOnce, Label: "Run it once", Next: "You are asked again the next time."},
			{ID: runAlways, Label: "Run it whenever it is needed", Next: "This very command runs unasked for the rest of the session."},
			{ID: refuseRun, Label: "Do not run it", Next: "It counts as failed."},
			abortChoice,
		},
		Views: []gates.View{gates.Markdown("command", "Command", p.String())},
	}
}

// spawn has start run the command, and shows it as a lane.
func (c command) spawn(run *engine.Run, start func(sandbox.Command) (sandbox.Result, error)) (ran, error) {
	lane := gates.Lane{Key: c.key, Role: "$ " + agent.Shorten(c.line, 200), Started: time.Now(), Words: "running"}
	run.Lane(lane)
	result, err := start(sandbox.Command{
		Line:    c.line,
		Root:    run.Dir(),
		Session: run.Session(),
		Limit:   c.limit,
		Keys:    c.project.Keys,
		Watch: func(soFar sandbox.Output) {
			text := readable(soFar.Text, c.project)
			whole := text[:strings.LastIndex(text, "\n")+1]
			lane.Output = gates.Output{Tail: lastLines(whole, shownLines), Lines: soFar.Lines}
			lane.Words = text[len(whole):] // a line that is unfinished, such as a row of dots
			run.Lane(lane)
			c.watch("$ " + c.line + "\n" + strings.TrimSpace(text))
		},
	})
	result.Output = readable(result.Output, c.project)
	r := ran{Command: c.line, Result: result}
	lane.Ended = time.Now()
	if !r.passed() {
		lane.Problem = r.status()
	}
	run.Lane(lane)
	return r, commandFailed(err)
}

// commandFailed is for a command that could not be started.
func commandFailed(err error) error { return coded("command_failed", err) }
