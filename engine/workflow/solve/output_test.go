package solve

import (
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/internal/testkit"
)

func TestWhatIsLeftOfACommandsOutput(t *testing.T) {
	const (
		hunk     = "new file mode 100644\nindex 0000000..1234567\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+correct horse\n"
		keptBack = "[the changes to this file are kept back]\n"
	)
	view := repo.View{Keys: []string{"a-private-key"}, KeepBack: []string{"ledger.csv"}}
	for name, c := range map[string]struct{ output, want string }{
		"colours":           {output: "\x1b[1;31mFAILED\x1b[0m\x1b[K\tcafé", want: "FAILED\tcafé"},
		"a coloured secret": {output: "a-\x1b[1mprivate\x1b[0m-key", want: "[secret]"},
		"other escapes":     {output: "\x1b[2J", want: "␛[2J"},
		"a diff of source":  {output: "diff --git a/main.go b/main.go\n" + hunk, want: "diff --git a/main.go b/main.go\n" + hunk},
		"a diff of a secret": {
			output: "diff --git a/secrets/db pass.txt b/secrets/db pass.txt\n" + hunk + "diff --git a/a b/a\n+shown\n",
			want:   "diff --git a/secrets/db pass.txt b/secrets/db pass.txt\n" + keptBack + "diff --git a/a b/a\n+shown\n",
		},
		"one with no prefix": {output: "diff --git .env .env\n" + hunk, want: "diff --git .env .env\n" + keptBack},
		"one that was renamed": {
			output: "diff --git a/ledger.csv b/old.csv\n" + hunk + "\ncommit 1234567\n",
			want:   "diff --git a/ledger.csv b/old.csv\n" + keptBack + "\ncommit 1234567\n",
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.T{TB: t}.Equal(readable(c.output, view), c.want) })
	}
}
