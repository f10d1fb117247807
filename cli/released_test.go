package cli

import (
	"os"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func TestEveryReleasedCommandAndFlagIsStillTaken(t *testing.T) {
	for _, release := range []string{"0.1.0", "0.2.0"} {
		t.Run(release, func(t *testing.T) { takesAllOf(t, "testdata/flags-"+release+".txt") })
	}
}

// Each line of the list is a command and its flags. Those that take a value end in "=".
func takesAllOf(t *testing.T, file string) {
	is := testkit.T{TB: t}
	list, err := os.ReadFile(file)
	is.Must(err)
	for line := range strings.Lines(string(list)) {
		path, _, _ := strings.Cut(strings.TrimSpace(line), " -")
		words := strings.Fields(path)[1:]
		cmd, unknown, err := new(invocation).rootCommand().Find(words)
		if err != nil || len(unknown) > 0 {
			t.Errorf("%s is gone: %v", path, err)
			continue
		}
		for _, spelling := range strings.Fields(strings.TrimPrefix(line, path)) {
			name, tookValue := strings.CutSuffix(strings.TrimLeft(spelling, "-"), "=")
			flag := cmd.Flag(name)
			if len(name) == 1 {
				flag = cmd.LocalFlags().ShorthandLookup(name)
			}
			if flag == nil || tookValue != (flag.NoOptDefVal == "") {
				t.Errorf("%s no longer takes %s", path, spelling)
			}
		}
	}
}
