package app

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/engine/workflow/detail"
)

// DefaultSpecialist studies a task that names no other.
const DefaultSpecialist = "code-architect"

// specialist returns the one that was asked for, or else the first that a hint names.
func (d *draft) specialist(asked string, hints ...string) (name, brief string, err error) {
	if strings.HasSuffix(asked, ".md") {
		brief, err = d.readPrompt(d.app.file(asked))
		return strings.TrimSuffix(filepath.Base(asked), ".md"), brief, err
	}
	known := d.specialists()
	isKnown := func(name string) bool { return slices.Contains(known, name) }
	name = asked
	if name == "" {
		name = DefaultSpecialist
		if i := slices.IndexFunc(hints, isKnown); i >= 0 {
			name = hints[i]
		}
	}
	if !isKnown(name) {
		return "", "", badUsage("there is no specialist %q; use one of %s, or add %s/specialists/%s.md",
			name, strings.Join(known, ", "), promptFolder, name)
	}
	brief, err = d.projectPrompt("specialists", name)
	return name, cmp.Or(brief, detail.Specialists()[name]), err
}

// specialists returns the names of the built-in ones and the project's own, sorted.
func (d *draft) specialists() []string {
	names := slices.Collect(maps.Keys(detail.Specialists()))
	own, _ := os.ReadDir(filepath.Join(d.dir, promptFolder, "specialists")) // most projects have none
	for _, entry := range own {
		if name, ok := strings.CutSuffix(entry.Name(), ".md"); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
