package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"gatehouse/gates"
	"gatehouse/internal/app/project"
	"gatehouse/internal/secret"
	"gatehouse/store"
)

const keepBackKey = "keep_back"

func checkKeepBack(path string, patterns []string) error {
	for _, pattern := range patterns {
		if err := secret.CheckPattern(pattern); err != nil {
			return gates.Errorf("bad_config", "%s: %q in %s: %v", path, pattern, keepBackKey, err)
		}
	}
	return nil
}

// AddKeepBack adds patterns to the config at path, unless it has them, and changes nothing
// else in it. If there is no such file, it makes one with the mode.
func AddKeepBack(path string, mode fs.FileMode, patterns []string) (changed bool, err error) {
	path = project.RealPath(path) // the file may be a link into the user's dotfiles, which must stay one
	old, err := store.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text := old.Text
	for _, pattern := range patterns {
		if text, err = withPattern(text, pattern); err != nil {
			return false, gates.Errorf("bad_config", "%s: %v", path, err)
		}
	}
	if text == old.Text {
		return false, nil
	}
	if err := replaceFile(path, mode, old.Encode(text)); err != nil {
		return false, gates.Errorf("write_failed", "cannot save %s: %v", path, err)
	}
	return true, nil
}

// replaceFile keeps the mode of a file that exists.
func replaceFile(path string, mode fs.FileMode, data []byte) error {
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return store.WriteFile(path, data, mode)
}

// withPattern edits the text, since an encoder would drop its comments. It takes the first
// edit that reads back as the old settings with the pattern added.
func withPattern(text, pattern string) (string, error) {
	want := map[string]any{}
	if _, err := toml.Decode(text, &want); err != nil {
		return "", err
	}
	patterns, _ := want[keepBackKey].([]any) // most configs have none
	if slices.Contains(patterns, any(pattern)) {
		return text, nil
	}
	want[keepBackKey] = append(patterns, pattern)
	quoted, err := toml.Marshal(pattern)
	if err != nil {
		return "", err
	}
	for _, edited := range possibleEdits(text, string(bytes.TrimSpace(quoted))) {
		var got map[string]any
		if _, err := toml.Decode(edited, &got); err == nil && reflect.DeepEqual(got, want) {
			return edited, nil
		}
	}
	return "", errors.New("there is no place to add to " + keepBackKey + "; add the pattern in an editor")
}

// possibleEdits returns the text with the item before each bracket that may close the list,
// and then with a new list at each place where the settings outside any table may end.
func possibleEdits(text, item string) []string {
	var edits []string
	insert := func(at int, addition string) { edits = append(edits, text[:at]+addition+text[at:]) }
	for at, r := range text {
		if r != ']' {
			continue
		}
		if lineStart := strings.LastIndex(text[:at], "\n") + 1; strings.TrimSpace(text[lineStart:at]) == "" {
			insert(lineStart, "  "+item+",\n")
		}
		insert(at, ", "+item)
		insert(at, item)
	}
	setting := keepBackKey + " = [" + item + "]\n"
	// The comments just above a table are about it.
	for _, table := range regexp.MustCompile(`(?m)(?:^[ \t]*#.*\n)*^[ \t]*\[`).FindAllStringIndex(text, -1) {
		insert(table[0], setting+"\n")
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		setting = "\n" + setting
	}
	insert(len(text), setting)
	return edits
}
