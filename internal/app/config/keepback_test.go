package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func TestAPatternIsAddedAndNothingElseChanges(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"an empty file":       {before: "", after: "keep_back = [\"*.sql\"]\n"},
		"no last line end":    {before: "rigor = 'light' # [ours]", after: "rigor = 'light' # [ours]\nkeep_back = [\"*.sql\"]\n"},
		"an empty list":       {before: "keep_back = []\n", after: "keep_back = [\"*.sql\"]\n"},
		"a list on one line":  {before: "lenses = ['a']\nkeep_back = ['[ab]']\n", after: "lenses = ['a']\nkeep_back = ['[ab]', \"*.sql\"]\n"},
		"a list of lines":     {before: "keep_back = [\n  'a', # why\n]\n", after: "keep_back = [\n  'a', # why\n  \"*.sql\",\n]\n"},
		"there already":       {before: "keep_back = ['*.sql']\n", after: "keep_back = ['*.sql']\n"},
		"Windows' line ends":  {before: "rigor = 'light'\r\n", after: "rigor = 'light'\r\nkeep_back = [\"*.sql\"]\r\n"},
		"UTF-16":              {before: "\xff\xfe#\x00\n\x00", after: "\xff\xfe" + strings.Join(strings.Split("#\nkeep_back = [\"*.sql\"]\n", ""), "\x00") + "\x00"},
		"a table":             {before: "# Ours\n[search]\nurl = 'x'\n", after: "keep_back = [\"*.sql\"]\n\n# Ours\n[search]\nurl = 'x'\n"},
		"a table after a BOM": {before: "\ufeff[search]\nurl = 'x'\n", after: "\ufeffkeep_back = [\"*.sql\"]\n\n[search]\nurl = 'x'\n"},
	} {
		t.Run(name, func(t *testing.T) {
			is := testkit.T{TB: t}
			path := UserPath(account(is, c.before))
			changed, err := AddKeepBack(path, 0o600, []string{"*.sql"})
			is.Must(err)
			is.Equal(changed, c.after != c.before)
			text, err := os.ReadFile(path)
			is.Must(err)
			is.Equal(string(text), c.after)
		})
	}
}

func TestAddingAPatternKeepsALinkAndAMode(t *testing.T) {
	is := testkit.T{TB: t}
	target := UserPath(account(is, ""))
	link := filepath.Join(t.TempDir(), "config.toml")
	is.Must(os.Symlink(target, link))
	_, err := AddKeepBack(link, 0o644, []string{"a"})
	is.Must(err)
	info, err := os.Stat(target)
	is.Must(err)
	is.Equal(info.Size(), int64(len("keep_back = [\"a\"]\n")))
	is.Equal(info.Mode().Perm(), os.FileMode(0o600))

	is.Must(os.Chmod(target, 0o400))
	_, err = AddKeepBack(link, 0o644, []string{"b"})
	refused(is, err, "write_failed", "read-only")
}

func TestABadPatternIsRefusedInEitherConfig(t *testing.T) {
	is := testkit.T{TB: t}
	top := t.TempDir()
	for text, says := range map[string]string{
		"keep_back = ['!.env']": `"!.env" in keep_back: a pattern can only keep more back`,
		"keep_back = '*.sql'":   "keep_back",
	} {
		_, err := LoadUser(account(is, text))
		refused(is, err, "bad_config", says)
		is.Must(os.WriteFile(filepath.Join(top, ProjectFile), []byte(text), 0o644))
		_, err = LoadProject(top)
		refused(is, err, "bad_config", says)
	}
}
