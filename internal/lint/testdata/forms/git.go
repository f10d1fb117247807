package forms

import (
	"context"
	"os/exec"
)

func programs(ctx context.Context, args []string) {
	use(exec.Command("git"))                      // refused
	use(exec.Command("git", "status", "--short")) // refused
	use(exec.CommandContext(ctx, "git", args...)) // refused
	use(exec.CommandContext(ctx, "vi", "git"))
}
