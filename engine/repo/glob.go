package repo

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Web frameworks put brackets and braces in the names of files.
var literalBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// Glob returns, sorted, the files on show whose whole paths match a pattern. Only *, ? and **
// are special, so app/[id]/*.tsx means the folder of that name.
func (v View) Glob(ctx context.Context, pattern string) ([]string, error) {
	pattern = path.Clean(pattern)
	if _, err := v.resolve(pattern); err != nil {
		return nil, err
	}
	files, err := v.unignored(ctx, ".")
	if err != nil {
		return nil, err
	}
	pattern = literalBrackets.Replace(pattern)
	files = slices.DeleteFunc(files, func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })
	return v.readable(ctx, files)
}
