package repo

import "context"

// Whole returns the path and all the lines of a file on show, with its secrets blanked.
// The file may be named by the end of its path, if no other on show ends so.
func (v View) Whole(ctx context.Context, name string) (path string, lines []string, err error) {
	c := confirmer{view: v, files: map[string][]string{}}
	path, err = c.complete(ctx, name)
	if err != nil {
		return "", nil, err
	}
	lines, err = c.lines(ctx, path)
	return path, lines, err
}
