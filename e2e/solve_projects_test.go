package e2e

// These run solve on ordinary projects, with their real tools. The replies are scripted.

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

// An ordinary project has a failing test, because its source subtracts where it should add.
type ordinary struct {
	files  map[string]string
	source string
	// tools are the programs that it needs, and prepare what its owner has run before.
	tools           []string
	prepare, verify string
	// slow is true for one that only the soak runs.
	slow bool
}

var ordinaryProjects = map[string]ordinary{
	"pytest, with an editable install in .venv": {
		files: map[string]string{
			".gitignore":           "__pycache__/\n.venv/\n",
			"src/calc/__init__.py": "def add(a, b):\n    return a - b\n",
			"tests/test_calc.py":   "from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n",
		},
		source: "src/calc/__init__.py",
		tools:  []string{"/usr/bin/pytest-3"},
		prepare: `/usr/bin/python3 -m venv --without-pip --system-site-packages .venv &&
			for site in .venv/lib/*/site-packages; do echo "$PWD/src" > "$site/calc.pth"; done`,
		verify: ".venv/bin/python -m pytest -q",
	},
	"Node, with a cache in node_modules": {
		files: map[string]string{
			".gitignore":                  "node_modules/\n",
			"calc.js":                     "exports.add = (a, b) => a - b;\n",
			"calc.test.js":                "require('runner')(require('./calc').add(2, 3), 5);\n",
			"node_modules/runner/.temp/x": "",
			"node_modules/runner/index.js": "require('fs').writeFileSync(__dirname + '/.temp/' + process.pid + Date.now(), 'cache');\n" +
				"module.exports = require('assert').strictEqual;\n",
		},
		source: "calc.js",
		tools:  []string{"node"},
		verify: "node --test calc.test.js",
	},
	"C, built in the tree": {
		files: map[string]string{
			".gitignore": "*.o\n/calc_test\n.env\n",
			".env":       "TOKEN=hunter2\n",
			"Makefile":   "include .env\ntest: calc_test\n\t./calc_test\ncalc_test: calc_test.o calc.o\n",
			"calc.c":     "int add(int a, int b) { return a - b; }\n",
			"calc_test.c": "int add(int a, int b);\n" +
				"int main(void) { return add(2, 3) != 5; }\n",
		},
		source: "calc.c",
		tools:  []string{"make", "cc", "as", "ld"},
		verify: "make test",
	},
	"a Go module": {
		files: map[string]string{
			"go.mod":  "module calc\n\ngo 1.21\n",
			"calc.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n",
			"calc_test.go": "package calc\n\nimport \"testing\"\n\n" +
				"func TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fail()\n\t}\n}\n",
		},
		source: "calc.go",
		tools:  []string{"go"},
		verify: "go test ./...",
		slow:   true, // it compiles the standard library into two empty caches
	},
}

// withTools adds programs to the PATH of a sandboxed world. Only REQUIRE_SANDBOX makes the lack of one a failure.
func (w *world) withTools(names []string) {
	w.Helper()
	bin := filepath.Join(w.Home, "tools")
	w.Must(os.Mkdir(bin, 0o755))
	folders := []string{binDir, binDir + "/box", bin}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil && os.Getenv("REQUIRE_SANDBOX") == "" {
			w.Skip(err)
		}
		w.Must(err)
		path, err = filepath.EvalSymlinks(path)
		w.Must(err)
		w.Must(os.Symlink(path, filepath.Join(bin, filepath.Base(name))))
		// The sandbox shows the system's folders, those on the PATH, and Go's own if it is named.
		if !strings.HasPrefix(path, "/usr/") {
			folders = append(folders, filepath.Dir(path))
		}
		if name == "go" {
			w.env = append(w.env, "GOROOT="+filepath.Dir(filepath.Dir(path)))
		}
	}
	w.env = append(w.env, "PATH="+strings.Join(folders, ":"))
}

func (w *world) shell(line string) outcome {
	w.Helper()
	return w.finished(w.program("sh", "-c", line))
}

func TestSolveMendsOrdinaryProjects(t *testing.T) {
	t.Parallel()
	for name, project := range ordinaryProjects {
		t.Run(name, func(t *testing.T) {
			if project.slow && !soaking() {
				t.Skip("the soak runs it")
			}
			w := newWorld(t)
			w.sandboxed()
			w.withTools(project.tools)
			w.Must(os.RemoveAll(w.Dir))
			for file, text := range project.files {
				w.Write(file, text)
			}
			w.CommitAll()
			w.Equal(w.shell(project.prepare).exit, 0)
			// This leaves the caches and the build outputs, as the owner's own runs would have.
			w.Equal(w.shell(project.verify).exit != 0, true)
			want := w.Files()
			want[project.source] = strings.Replace(want[project.source], "a - b", "a + b", 1)

			w.Model.Swaps("/draft/", `"verification":"(\\.|[^"\\])*"`, `"verification":"`+project.verify+`"`)
			w.acts(
				toolCall("edit", map[string]string{"path": project.source, "old": "a - b", "new": "a * b"}),
				toolCall("run", map[string]string{"command": project.verify}),
			)
			w.Model.On("/attempt/2/act/1$", func(c *testkit.Call) {
				c.Tools = numberCalls(toolCall("edit", map[string]string{"path": project.source, "old": "a - b", "new": "a + b"}))
			})
			o := w.solve("--verify", project.verify)
			w.ended(o, 0, "done", "")
			w.Contains(o.Summary, "Attempts: 2")
			w.Equal(w.Files(), want)
			w.Equal(w.shell(project.verify).exit, 0)
		})
	}
}
