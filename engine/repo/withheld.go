package repo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gatehouse/internal/secret"
)

// Withheld is what a view keeps from the models for being secret. It holds no secret itself.
type Withheld struct {
	KeptBack []KeptFile `json:"kept_back"`
	Blanked  []Blanked  `json:"blanked"`
	// Ignored names the files and folders that git ignores, none of which is shown either.
	Ignored []string `json:"ignored"`
}

// A KeptFile is a file that is kept back, with the reason.
type KeptFile struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Blanked is the place of a secret in a file that is on show.
type Blanked struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Kind string `json:"kind"`
}

// Withheld reads every file that git does not ignore.
func (v View) Withheld(ctx context.Context) (Withheld, error) {
	files, err := v.listFiles(ctx, []string{"."}, "--others")
	if err != nil {
		return Withheld{}, err
	}
	ignored, err := v.listFiles(ctx, []string{"."}, "--ignored")
	if err != nil {
		return Withheld{}, err
	}
	untracked, err := v.names(ctx, "", "ls-files", "-z", "--exclude-standard", "--others", "--ignored", "--directory")
	if err != nil {
		return Withheld{}, err
	}
	ignored = slices.Sorted(slices.Values(append(ignored, untracked...)))

	w := Withheld{KeptBack: []KeptFile{}, Blanked: []Blanked{}, Ignored: []string{}}
	for _, name := range files {
		if _, isIgnored := slices.BinarySearch(ignored, name); !isIgnored {
			w.add(v, name)
		}
		if ctx.Err() != nil {
			return Withheld{}, ctx.Err()
		}
	}
	for _, name := range ignored {
		w.addIgnored(v, name)
	}
	slices.SortFunc(w.KeptBack, func(a, b KeptFile) int { return strings.Compare(a.Path, b.Path) })
	return w, nil
}

func (w *Withheld) add(v View, name string) {
	shown := v.Blank(name)
	if why := v.whyKeptBack(name); why != "" {
		w.KeptBack = append(w.KeptBack, KeptFile{Path: shown, Why: why})
		return
	}
	// After any other error the text is empty: a binary or missing file has nothing to blank.
	_, text, err := v.content(name)
	if errors.As(err, &keyFileError{}) {
		w.KeptBack = append(w.KeptBack, KeptFile{Path: shown, Why: "it holds a private key"})
	}
	for _, f := range secret.Find(text, v.Keys) {
		w.Blanked = append(w.Blanked, Blanked{Path: shown, Line: f.Line, Kind: f.Kind})
	}
}

// addIgnored lists a file of secrets as that, since it is kept from solve's commands too.
func (w *Withheld) addIgnored(v View, name string) {
	isFolder := strings.HasSuffix(name, "/")
	why := v.whyKeptBack(name)
	switch {
	case under(name, ".gatehouse"): // it is ours, and not the operator's
	case why != "" && !isFolder:
		w.KeptBack = append(w.KeptBack, KeptFile{Path: v.Blank(name), Why: why})
	default:
		w.Ignored = append(w.Ignored, v.Blank(name))
	}
}
