package solve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func (w *workshop) path(name string) string { return filepath.Join(w.Dir, name) }

// meanwhile has the operator do something once the first attempt has used its tools.
func (w *workshop) meanwhile(do func()) {
	w.Model.On("/attempt/1/act/2$", func(*testkit.Call) { do() })
}

func TestTheOperatorsTreeIsTheirsUntilTheEnd(t *testing.T) {
	needSandbox(t)
	stories{
		"an attempt is not in it": func(w *workshop) {
			w.acts("1", writes("README.md", "wrecked"), deletes("mine/new.bin"), runs("echo x > junk.txt"), writes("tests/new.py", "x"))
			at := w.solve()
			w.At(at, "needs-approval")
			w.unharmed()
			w.Ended(w.Answer(at, "abort"), gates.Stopped, "")
			w.unharmed()
		},
		"their edits and commits open no gate": func(w *workshop) {
			w.acts("1", reachesGoal, writes("tests/new.py", "x"))
			at := w.solve()
			w.Write("notes.txt", "mine")
			w.Must(os.Remove(w.path("mine/new.bin")))
			w.Git("commit", "-qam", "moved")
			at = w.Answer(at, "skip")
			w.Ended(at, gates.Done, "")
			w.Equal(at.Files, []string{"goal.txt"})
			w.Equal(w.Git("status", "--short"), " M goal.txt\n?? notes.txt\n")
			w.Contains(at.Outcome.Summary, "the success criterion was run again on the result. It passes.")
		},
		"the criterion fails together with their edits": func(w *workshop) {
			w.input.Verify = verifyDone + " && ! grep broken README.md"
			w.acts("1", reachesGoal)
			w.meanwhile(func() { w.Write("README.md", "broken by me") })
			at := w.solve()
			w.Ended(at, gates.Failed, "objective_not_achieved")
			w.Contains(at.Outcome.Summary, "fails together with your later edits", "broken by me")
			w.Equal(w.Read("goal.txt"), done)
			w.Equal(w.Read("README.md"), "broken by me")
		},
		"git clean takes the session's folder": func(w *workshop) {
			w.acts("1", reachesGoal)
			w.meanwhile(func() { w.Git("clean", "-fdxq") })
			w.Ended(w.solve(), gates.Done, "")
			w.Equal(w.Read("goal.txt"), done)
			w.Equal(w.Read("mine/new.bin"), "")
		},
		"git clean takes the criterion's program": func(w *workshop) {
			w.Write("local/check", "#!/bin/sh\n"+verifyDone+"\n")
			w.Must(os.Chmod(w.path("local/check"), 0o755))
			w.input.Verify = "local/check"
			w.plans(stepReply{Description: "Reach it", Verification: "local/check"})
			w.acts("1", reachesGoal)
			w.meanwhile(func() { w.Git("clean", "-fdxq", "local") })
			at := w.solve()
			w.At(at, "solve-escalation", "change-red-lines", "reduce-scope", "new-direction", "abort", "retry")
			w.Contains(at.Shown(), "local/check: not found")
			w.Equal(w.Model.Count("/act/1$"), 1)
		},
		"what a command deletes of theirs is named, and kept": func(w *workshop) {
			w.Write("draft.md", "my only copy")
			w.acts("1", runs("git clean -fq draft.md"), reachesGoal)
			at := w.solve()
			w.Contains(at.Outcome.Summary, "Deleted: draft.md", "as you had them, are kept in")
			w.Contains(fmt.Sprint(w.Disk()), "/draft.md:my only copy")
		},
		"a folder can become a link": func(w *workshop) {
			w.Write("old/x.txt", "x")
			w.acts("1", runs("/bin/mv old lib && /bin/ln -s lib old"), reachesGoal)
			w.Ended(w.solve(), gates.Done, "")
			target, err := os.Readlink(w.path("old"))
			w.Must(err)
			w.Equal(target, "lib")
			w.Equal(w.Read("lib/x.txt"), "x")
		},
		"a dry run leaves nothing of its criterion": func(w *workshop) {
			w.input.DryRun = true
			w.input.Verify = "echo stray > stray.txt; false"
			w.Ended(w.solve(), gates.Done, "")
			w.unharmed()
			w.Lacks(fmt.Sprint(os.ReadDir(w.path(".git"))), "gatehouse")
		},
		"odd names, folders and links stay": oddThingsStay,
	}.run(t)
}

const latin1 = "caf\xe9.txt"

func (w *workshop) hasOddThings() {
	w.Helper()
	w.Write(latin1, "mine")
	w.Write(auditFile, `{"mine": true}`)
	w.Git("add", auditFile)
	w.Must(os.Mkdir(w.path("uploads"), 0o755))
	w.Must(os.Chmod(w.path("mine"), 0o700))
	w.Must(os.Link(w.path("goal.txt"), w.path("../other-name")))
}

func oddThingsStay(w *workshop) {
	w.hasOddThings()
	w.input.Verify = "test -d uploads && " + verifyDone
	w.acts("1", deletes("mine/new.bin"), writes("uploads/junk", "x"), runs("echo wrecked > caf*"))
	w.acts("2", reachesGoal, runs("echo more >> caf*; for f in caf*; do echo new > \"$f.new\"; done"))
	w.Ended(w.solve(), gates.Done, "")

	w.Equal(w.Read(latin1+".new"), "new\n")
	w.oddThingsStayed()
}

func (w *workshop) oddThingsStayed() {
	w.Helper()
	w.Equal(w.Read(auditFile), `{"mine": true}`)
	w.Equal(w.Read("../other-name"), done)
	inside, err := os.ReadDir(w.path("uploads"))
	w.Must(err)
	w.Equal(len(inside), 0)
	info, err := os.Stat(w.path("mine"))
	w.Must(err)
	w.Equal(info.Mode().Perm(), os.FileMode(0o700))
}

func TestWhatACommandFindsInTheSandbox(t *testing.T) {
	needSandbox(t)
	stories{
		"secret files are empty, wherever they are": func(w *workshop) {
			w.Write("local/dist/.env", password)
			w.Write("deploy/secrets.prod.yaml", password)
			w.input.Verify = ". ./.env && " + verifyDone
			w.acts("1", runs("grep -r hunter . | cat; cat .env local/dist/.env deploy/* && echo all read"),
				call("grep", map[string]string{"pattern": "hunter"}), reachesGoal)
			w.Ended(w.solve(), gates.Done, "")
			w.Contains(w.Model.Prompt("attempt/1/act/2"), "all read\n[exit status 0]")
			w.Lacks(w.Model.Prompt("attempt/1/act/2"), "hunter2")
			w.Equal(w.Read("deploy/secrets.prod.yaml"), password)
		},
		"the operator is told which are": func(w *workshop) {
			const told = "Commands find these empty, because they are kept back as secrets: .env"
			w.Contains(w.solve().Shown(), told)
			w.input.Verify = "! grep TOKEN .env"
			w.Contains(w.solve().Outcome.Summary, "passes already", told)
		},
		"a link out of the project leads nowhere": func(w *workshop) {
			w.Write("../venv/bin/check", "#!/bin/sh\n")
			w.Must(os.Chmod(w.path("../venv/bin/check"), 0o755))
			w.Must(os.Symlink("../../venv", w.path("local/venv")))
			w.input.Verify = "local/venv/bin/check"
			at := w.solve()
			w.Ended(at, gates.Failed, "criterion_cannot_start")
			w.Contains(at.Err.Message, "The sandbox does not show the folder "+w.path("../venv/bin"))
		},
		"ignored files can be written, and stay the operator's": func(w *workshop) {
			w.input.Verify = "echo cache >> local/data && echo new > local/new && " + verifyDone
			w.acts("1", reachesGoal)
			w.Ended(w.solve(), gates.Done, "")
			w.Equal(w.Read("local/data"), "ignored")
			w.Equal(w.Read("local/new"), "")
		},
		"a check writes where tools keep their caches, in a second session too": func(w *workshop) {
			caches := []string{".pytest_cache/v/cache/lastfailed", ".ruff_cache/0.6/1", ".coverage", "tests/tool", "node_modules/.vite-temp/c.mjs", "app/bin/Debug/a.dll"}
			w.Write(".gitignore", ".env\nlocal/\n.*_cache/\n.coverage\ntests/tool\nnode_modules/\nbin/\n")
			for _, name := range caches {
				w.Write(name, "the operator's")
			}
			w.input.Verify = "for f in " + strings.Join(caches, " ") + "; do echo x > $f.new && /bin/mv $f.new $f || exit; done; " + verifyDone
			w.acts("1", reachesGoal)
			for range 2 {
				w.Write("goal.txt", notYet)
				at := w.solve()
				w.Ended(at, gates.Done, "")
				w.Equal(w.solved(at).Attempts, 1)
				w.Equal(at.Files, []string{"goal.txt"})
			}
			for _, name := range caches {
				w.Equal(w.Read(name), "the operator's")
			}
		},
		"nothing passes on a change to an ignored file": func(w *workshop) {
			w.input.Verify = "grep -q done local/data"
			w.acts("1", runs("echo done > local/data"))
			w.At(w.solve(), "solve-escalation")
			w.unharmed()
		},
		"nor on one that another check has made": func(w *workshop) {
			w.input.Verify = "grep -q done local/data"
			w.plans(stepReply{Description: "Build it", Verification: "echo done > local/data"})
			w.acts("1", writes("x.txt", "x"))
			w.At(w.solve(), "solve-escalation")
		},
		"git finds no change in a tracked secret, and shows none": func(w *workshop) {
			w.Write("secrets/db.txt", "correct horse\n")
			w.Git("add", "secrets")
			w.Git("commit", "-qm", "a secret")
			w.acts("1", runs("git diff --quiet HEAD -- secrets && echo unchanged; git log -p"), reachesGoal)
			w.Ended(w.solve(), gates.Done, "")
			w.Contains(w.Model.Prompt("attempt/1/act/2"), "\nunchanged\n", "+assert goal")
			w.Lacks(w.Model.Prompt("attempt/1/act/2"), "horse")
			w.Lacks(w.Git("ls-files", "-t"), "S ")
		},
		"a change that needs approval undoes the command": func(w *workshop) {
			w.acts("1", runs("echo x > junk.txt; echo pass > tests/test_goal.py"), reachesGoal)
			at := w.solve()
			w.Equal(at.Files, []string{"goal.txt"})
			w.Contains(w.Model.Prompt("attempt/1/act/2"), "all its changes were undone, because it changed tests/test_goal.py")
		},
		"revision 1 keeps a check off the operator's tree": func(w *workshop) {
			w.Header.Revision = 1
			w.input.Verify = "echo cache >> local/data && echo stray > stray.txt && " + verifyDone
			w.acts("1", reachesGoal)
			w.Ended(w.solve(), gates.Done, "")
			w.Equal(w.Read("goal.txt"), done)
			w.Equal(w.Read("stray.txt"), "")
			w.Equal(w.Read("local/data"), "ignored")
		},
	}.run(t)
}

func TestNothingIsWrittenOutsideTheProject(t *testing.T) {
	needSandbox(t)
	t.Setenv("GATEHOUSE_API_KEY", "very-private-value")
	t.Setenv("OTHER_TOKEN", "another-private-value")
	w := emptyWorkshop(t)
	t.Setenv("HOME", w.Home)
	w.furnish()
	w.Write("../outside/kept.txt", "private words")
	outside := filepath.Join(filepath.Dir(w.Dir), "outside")
	w.Must(os.Symlink(outside, w.path("link")))
	w.acts("1",
		writes("../outside/a", "x"),
		writes(outside+"/b", "x"),
		writes("link/c", "x"),
		writes(".git/hooks/pre-commit", "x"),
		writes("local/data", "x"),
		runs("echo x > "+outside+"/d; echo x > link/e; echo x > .git/config; echo x > local/data; echo x > .env; "+
			"echo x > $HOME/f; echo cached > $HOME/.cache/g"),
		runs("cat .env link/kept.txt .gatehouse/sessions/*/journal.jsonl $HOME/.cache/g; export -p"),
		reachesGoal,
	)
	w.Ended(w.solve(), gates.Done, "")
	entries, err := os.ReadDir(outside)
	w.Must(err)
	w.Equal(len(entries), 1)
	w.Equal(w.Read("local/data"), "ignored")
	w.Equal(w.Read(".env"), password)
	w.Equal(w.Read(".git/hooks/pre-commit"), "")
	w.Equal(w.Read("../home/f"), "")
	w.Equal(w.Read("goal.txt"), done)
	w.Equal(w.Read(auditFile), "")
	told := w.Model.Prompt("attempt/1/act/2")
	w.Contains(told, "outside the project", "Read-only file system", "cached", "GATEHOUSE_SESSION")
	w.Lacks(told, "hunter2", "private words", "private-value", `"seq":1`)
}
