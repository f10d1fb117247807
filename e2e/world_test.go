package e2e

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const (
	thoughtFile = testkit.ThoughtFile
	designFile  = testkit.DesignFile
)

// The titles of those gates in the sample's story whose kind does not tell them apart.
const (
	questionsTitle   = "Before drafting: 1 question"
	escalationTitle  = "Coverage check: yours to decide"
	assumptionsTitle = "Are these assumptions right?"
)

// exitOnRace is the race detector's exit code.
const exitOnRace = 66

// A world is one operator, who runs the built program.
type world struct {
	*testkit.World
	env []string
	// binary, if it is set, is run in place of today's plain build.
	binary string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	return newWorldNow(t)
}

func newWorldNow(t testing.TB) *world {
	t.Helper()
	return &world{World: testkit.NewWorld(t)}
}

// detectRaces picks the build with the race detector, which is many times slower.
func (w *world) detectRaces() {
	w.Helper()
	path, err := racedProgram()
	w.Must(err)
	w.binary = path
}

func (w *world) program(name string, args ...string) *exec.Cmd {
	path := programPath(name)
	if w.binary != "" && name == "gatehouse" {
		path = w.binary
	}
	cmd := exec.CommandContext(w.Context(), path, args...)
	cmd.Dir = w.Dir
	cmd.Env = append([]string{
		"HOME=" + w.Home, "TMPDIR=" + w.Home, "PATH=" + binDir, "TERM=xterm-256color", "LANG=C.UTF-8",
		"GATEHOUSE_PROBE=none", "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}, w.env...)
	return cmd
}

// An outcome is what one command printed.
type outcome struct {
	exit           int
	stdout, stderr string

	Session, Status, Error, Message, Project, Summary string
	Workflow, Parent, Next                            string
	Gate                                              *gates.Gate
	Result                                            *alternative    `json:"-"`
	Raw                                               json.RawMessage `json:"result"`
	Files                                             []string
	Usage                                             gates.Usage
}

// An alternative is the part of solution's result that these tests read.
type alternative struct {
	N      int    `json:"alternative_n"`
	Status string `json:"status"`
	Hash   string `json:"discovery_src_hash"`
	Slices []struct{ ID string }
	Checks map[string]struct {
		Verdict          string `json:"double_check_verdict"`
		Against, Skipped string
	} `json:"verification_metadata"`
}

// run runs gatehouse with no terminal and nothing on standard input.
func (w *world) run(args ...string) outcome {
	w.Helper()
	return w.finished(w.program("gatehouse", args...))
}

func (w *world) finished(cmd *exec.Cmd) outcome {
	w.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == exitOnRace {
		w.Fatalf("%v: %v\n%s", cmd.Args, err, &stderr)
	}
	o := outcome{exit: cmd.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
	if strings.HasPrefix(o.stdout, "{") {
		w.Must(json.Unmarshal(stdout.Bytes(), &o))
	}
	if o.Workflow == "solution" && len(o.Raw) > 0 {
		w.Must(json.Unmarshal(o.Raw, &o.Result))
	}
	return o
}

func (w *world) solutionArgs(flags ...string) []string {
	return append(w.with("solution", thoughtFile), flags...)
}

// with adds the flags that name the world's model service.
func (w *world) with(args ...string) []string {
	return slices.Concat(args, []string{"--base-url", w.Model.URL, "--routine-model", "small", "--capable-model", "large"})
}

func (w *world) begin(args ...string) outcome {
	w.Helper()
	return w.run(w.with(args...)...)
}

func (w *world) result(o outcome, into any) {
	w.Helper()
	w.Must(json.Unmarshal(o.Raw, into))
}

func (w *world) start(flags ...string) outcome {
	w.Helper()
	return w.run(w.solutionArgs(flags...)...)
}

// drafted starts solution and accepts what it recommends for its questions, which sets the designers to work.
func (w *world) drafted(flags ...string) outcome {
	w.Helper()
	questions := w.start(flags...)
	w.at(questions, "assumptions")
	return w.answer(questions, "accept-all")
}

// answer takes choices, and then text after "--text".
func (w *world) answer(at outcome, answer ...string) outcome {
	w.Helper()
	if at.Gate == nil {
		w.Fatalf("no gate to answer %v at: %s%s", answer, at.stdout, at.stderr)
	}
	return w.run(append([]string{"answer", at.Session, "--gate", at.Gate.ID}, answer...)...)
}

// until gives the usual answers up to a gate whose kind or title has the words, or else to the end.
func (w *world) until(o outcome, words string) outcome {
	w.Helper()
	for n := 0; o.Gate != nil; n++ {
		if words != "" && strings.Contains(o.Gate.Kind+" "+o.Gate.Title, words) {
			return o
		}
		if testkit.UsualAnswers[o.Gate.Kind] == "" || n > 20 {
			w.Fatalf("stuck at %s: %s", o.Gate.Kind, o.Gate.Title)
		}
		o = w.answer(o, testkit.UsualAnswers[o.Gate.Kind])
	}
	if words != "" {
		w.Fatalf("the session ended before %q: %s%s", words, o.stdout, o.stderr)
	}
	return o
}

func (w *world) finish(o outcome) outcome {
	w.Helper()
	o = w.until(o, "")
	w.ended(o, 0, "done", "")
	return o
}

func (w *world) ended(o outcome, exit int, status, code string) {
	w.Helper()
	if o.exit != exit || o.Status != status || o.Error != code {
		w.Fatalf("got exit %d, %s, error %q; want exit %d, %s, error %q\n%s%s",
			o.exit, o.Status, o.Error, exit, status, code, o.Message, o.stderr)
	}
}

// at fails unless a gate of this kind waits with no error, and with these choices if any are given.
func (w *world) at(o outcome, kind string, choices ...string) {
	w.Helper()
	w.ended(o, 3, "waiting", "")
	w.Equal(o.Gate.Kind, kind)
	if len(choices) > 0 {
		w.Equal(testkit.ChoiceIDs(o.Gate), choices)
	}
}

// shown returns all the words of the open gate.
func (o outcome) shown() string { return testkit.Shown(o.Gate) }

type logStep struct {
	Type, Key, Model, Reply, Tool, Result string
	Sent                                  []struct{ Content string }
	Faults                                []string
	Usage                                 gates.Usage
}

type sessionLog struct {
	Steps    []logStep
	Spending []struct {
		Purpose string
		gates.Usage
	}
	Usage gates.Usage
}

func (w *world) log(session string) sessionLog {
	w.Helper()
	var log sessionLog
	w.Must(json.Unmarshal([]byte(w.run("log", session, "--json").stdout), &log))
	return log
}
