package agentcli

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"gatehouse/internal/shell"
	"gatehouse/internal/version"
)

// askTime bounds a question that calls no model.
const askTime = time.Minute

// A Status is what a program says of itself.
type Status struct {
	Version string
	// Models are names that it takes, the likeliest first. It may take others.
	Models []string
	// Notes are what the operator should know, and need not mend.
	Notes []string
	// Scripted is true for a stand-in that says that it is one.
	Scripted bool
}

// findings are a Status, and what a driver has learned for its turns.
type findings struct {
	Status
	// store and catalog are Codex's.
	store   string
	catalog []byte
}

// Status asks the program for its version and how it is signed in, and calls no model. It
// fails unless a turn could be taken, and then still gives the version if that is known.
func (p *Program) Status(ctx context.Context) (Status, error) {
	found, err := p.findings(ctx)
	return found.Status, err
}

// findings remembers only a success, so that a sign-in in another terminal takes effect.
func (p *Program) findings(ctx context.Context) (findings, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.found != nil {
		return *p.found, nil
	}
	said, err := p.ask(ctx, p.environment(), "--version")
	if err != nil {
		return findings{}, err
	}
	installed := versionNumber.FindString(said.stdout)
	if err := p.checkVersion(installed, said); err != nil {
		return findings{Status: Status{Version: installed}}, err
	}
	found, err := p.driver.examine(ctx, p)
	found.Version = installed
	found.Scripted = strings.Contains(said.stdout, "scripted")
	if err == nil {
		p.found = &found
	}
	return found, err
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// checkVersion does not wait for a flag to be refused, since an old program ignores the
// variables and settings that it lacks.
func (p *Program) checkVersion(installed string, said said) error {
	if installed == "" {
		return failuref(Unusable, "%s gives no version (%s); install %s again", p.Path, p.quote(said.complaint()), p.Title)
	}
	if version.Compare(installed, p.Oldest) < 0 {
		return failuref(Unusable, "%s %s is too old to be kept from your files; run `%s update`, for %s or later", p.Title, installed, p.Command, p.Oldest)
	}
	return nil
}

// said is all that a program printed in answer to a question.
type said struct {
	ending
	stdout string
}

// ask runs one of the program's commands that call no model.
func (p *Program) ask(ctx context.Context, env shell.Env, args ...string) (said, error) {
	dir, remove, err := p.newScratch()
	if err != nil {
		return said{}, err
	}
	defer remove()
	limited, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	var stdout strings.Builder
	end, err := p.run(limited, dir, launch{args: args, env: env}, func(line []byte) (bool, error) {
		stdout.Write(line)
		stdout.WriteByte('\n')
		return false, nil
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return said{}, failuref(Unusable, "`%s %s` did not end within %s; see what it does in a terminal", p.Command, strings.Join(args, " "), askTime)
	}
	return said{ending: end, stdout: stdout.String()}, err
}
