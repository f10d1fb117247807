package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	gitrunner "gatehouse/internal/git"
)

func (v View) runner() gitrunner.Runner {
	return gitrunner.Guarded(v.Root, os.Environ()).For(v.Session)
}

// Usable says why there can be no view at all, if so.
func (v View) Usable() error {
	if !v.runner().Installed() {
		return errors.New("git is not installed")
	}
	home, _ := os.UserHomeDir() // with no home there is none to protect
	home, _ = filepath.EvalSymlinks(home)
	holdsEverything := v.Root == home || v.Root == filepath.Dir(v.Root)
	if holdsEverything && len(v.Within) == 0 {
		return fmt.Errorf("%s is not a project; name its folders with --path", v.Root)
	}
	return nil
}

// Git returns at most limit bytes of a command's output, and whether there was more.
// Exit status 1 means that nothing was found, unless git complains too.
func (v View) Git(ctx context.Context, input string, limit int64, args ...string) (out []byte, more bool, err error) {
	runner := v.runner()
	if v.GitDir != "" {
		runner = runner.OnCopy(v.GitDir)
	} else if runner.Enclosing() == "" {
		// Ignore files count outside a repository too, so git is lent an empty one.
		empty, err := os.MkdirTemp("", "gatehouse-git-")
		if err != nil {
			return nil, false, err
		}
		defer os.RemoveAll(empty)
		if err := initEmpty(empty); err != nil {
			return nil, false, err
		}
		runner = runner.With("--git-dir", empty, "--work-tree", v.Root)
	}
	out, more, err = runner.Read(ctx, input, limit, args...)
	if failed, ok := errors.AsType[*gitrunner.Error](err); ok && !failed.FoundNothing() {
		return nil, false, uncoded(failed)
	}
	return out, more, nil
}

// initEmpty makes the least that git takes for a repository.
func initEmpty(dir string) error {
	return errors.Join(
		os.Mkdir(filepath.Join(dir, "objects"), 0o700),
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
}

// uncoded leaves out the folder, since a model may be shown the error, and the code,
// which is for the view's caller to give.
func uncoded(failed *gitrunner.Error) error {
	if _, ran := errors.AsType[*exec.ExitError](failed.Err); !ran {
		return failed.Err
	}
	return fmt.Errorf("git: %s (%w)", failed.Stderr, failed.Err)
}

const maxListing = 256 << 20

// names returns all the paths that a command prints with -z. A part would pass for the whole.
func (v View) names(ctx context.Context, input string, args ...string) ([]string, error) {
	out, more, err := v.Git(ctx, input, maxListing, args...)
	if more {
		return nil, errors.New("git lists more files than can be read; narrow the view with --path")
	}
	return gitrunner.Paths(string(out)), err
}

// Ignored counts a file that git tracks although a rule ignores it.
func (v View) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	// The "./" keeps a name that starts with a colon from being read as magic.
	names, err := v.names(ctx, "./"+strings.Join(paths, "\x00./")+"\x00", "check-ignore", "--no-index", "--stdin", "-z")
	ignored := map[string]bool{}
	for _, name := range names {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored, err
}
