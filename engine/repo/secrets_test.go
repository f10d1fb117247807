package repo

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// These are assembled, so that no scanner finds a secret in this file.
var (
	fakeToken      = "npm_" + strings.Repeat("Fake", 9)
	fakePrivateKey = "-----BEGIN EC " + "PRIVATE KEY-----\n" + strings.Repeat("Fake", 16) + "\n"
)

func TestASearchBlanksALineForWhatTheLineBeforeItSays(t *testing.T) {
	v := project(t, map[string]string{"a.py": "api_key =\n  '" + strings.Repeat("f1a2k3e4F5A6K7E8", 2) + "' # needle\n"})
	if got, err := v.Search(t.Context(), "needle", "."); got != "a.py:2: '[secret]' # needle\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTheOperatorsPatternsHoldForEveryTool(t *testing.T) {
	v := project(t, map[string]string{"data/customers.csv": "needle", "main.go": "needle"})
	v.KeepBack = []string{"data/"}
	listed, _ := v.List(t.Context(), ".")
	found, _ := v.Search(t.Context(), "needle", ".")
	_, err := v.Read(t.Context(), "data/customers.csv", 1)
	if listed != "main.go\n" || found != "main.go:1: needle\n" || err == nil {
		t.Errorf("got %q, %q, %v", listed, found, err)
	}
}

func TestNothingIsShownFromInsideARepositoryThatGitCannotRead(t *testing.T) {
	top := project(t, map[string]string{".gitignore": "local.txt\n", "app/local.txt": "needle"})
	git(t, top, "init", "-q")
	if err := os.WriteFile(filepath.Join(top.Root, ".git", "HEAD"), []byte("damaged"), 0o644); err != nil {
		t.Fatal(err)
	}
	v := View{Root: filepath.Join(top.Root, "app")}
	_, listErr := v.List(t.Context(), ".")
	_, searchErr := v.Search(t.Context(), "needle", ".")
	_, readErr := v.Read(t.Context(), "local.txt", 1)
	for _, err := range []error{listErr, searchErr, readErr} {
		if err == nil || !strings.Contains(err.Error(), "not a git repository") {
			t.Errorf("got %v, want git's words", err)
		}
	}
}

func TestADocumentIsJudgedByItsPathItsTargetAndItsText(t *testing.T) {
	v := project(t, map[string]string{
		".env": "A=1", "secrets/db.txt": "a", "a/b/dump.csv": "a", "key.txt": fakePrivateKey, "notes.md": "Use\n" + fakeToken,
	})
	v.KeepBack = []string{"/a/b/"}
	if err := os.Symlink(".env", filepath.Join(v.Root, "link.txt")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".env", "secrets/db.txt", "a/b/dump.csv", "key.txt", "link.txt"} {
		if _, _, err := v.Document(filepath.Join(v.Root, name)); err == nil || !strings.Contains(err.Error(), "never sent") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	document, warning, err := v.Document(filepath.Join(v.Root, "notes.md"))
	if document.Text != "Use\n[secret]" || !strings.Contains(warning, "on line 2") {
		t.Errorf("got %q, %q, %v", document.Text, warning, err)
	}
}

func TestASurveySaysWhatIsWithheldAndWhy(t *testing.T) {
	v := project(t, map[string]string{
		".gitignore": ".env\nbuild/\n", ".env": "", "build/out": fakeToken, ".gatehouse/.gitignore": "*\n",
		"a.dump": "", "key.txt": fakePrivateKey, "secrets.go": "package main\n// " + fakeToken,
	})
	v.KeepBack = []string{"*.dump"}
	want := Withheld{
		KeptBack: []KeptFile{
			{Path: ".env", Why: "it is named as a file of environment variables is"},
			{Path: "a.dump", Why: `it matches "*.dump" in keep_back`},
			{Path: "key.txt", Why: "it holds a private key"},
		},
		Blanked: []Blanked{{Path: "secrets.go", Line: 2, Kind: "npm-access-token"}},
		Ignored: []string{"build/"},
	}
	if got, err := v.Withheld(t.Context()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
