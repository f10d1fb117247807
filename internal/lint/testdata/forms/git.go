// Package forms holds each form that the rules refuse, marked on its line, and the forms that they allow.
// Those that hide a second effect are in a test file, which shows that the rules hold in tests too.
package forms

import (
	"context"
	"os/exec"
)

func programs(ctx context.Context, args []string) {
	_ = exec.Command("git")                      // refused
	_ = exec.Command("git", "status", "--short") // refused
	_ = exec.CommandContext(ctx, "git", args...) // refused
	_ = exec.CommandContext(ctx, "vi", "git")
}
