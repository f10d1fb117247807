package repo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gatehouse/internal/secret"
)

// A Survey is what a view withholds for being secret. It holds no secret itself.
type Survey struct {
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

// Survey reads every file that git does not ignore.
func (v View) Survey(ctx context.Context) (Survey, error) {
	files, err := v.listFiles(ctx, []string{"."}, "--others")
	if err != nil {
		return Survey{}, err
	}
	ignored, err := v.listFiles(ctx, []string{"."}, "--ignored")
	if err != nil {
		return Survey{}, err
	}
	untracked, err := v.names(ctx, "", "ls-files", "-z", "--exclude-standard", "--others", "--ignored", "--directory")
	if err != nil {
		return Survey{}, err
	}
	ignored = slices.Sorted(slices.Values(append(ignored, untracked...)))

	s := Survey{KeptBack: []KeptFile{}, Blanked: []Blanked{}, Ignored: []string{}}
	for _, name := range files {
		if _, isIgnored := slices.BinarySearch(ignored, name); !isIgnored {
			s.add(v, name)
		}
		if ctx.Err() != nil {
			return Survey{}, ctx.Err()
		}
	}
	for _, name := range ignored {
		s.addIgnored(v, name)
	}
	slices.SortFunc(s.KeptBack, func(a, b KeptFile) int { return strings.Compare(a.Path, b.Path) })
	return s, nil
}

func (s *Survey) add(v View, name string) {
	shown := v.Blank(name)
	if why := v.whyKeptBack(name); why != "" {
		s.KeptBack = append(s.KeptBack, KeptFile{Path: shown, Why: why})
		return
	}
	// After any other error the text is empty: a binary or missing file has nothing to blank.
	_, text, err := v.content(name)
	if errors.As(err, &keyFileError{}) {
		s.KeptBack = append(s.KeptBack, KeptFile{Path: shown, Why: "it holds a private key"})
	}
	for _, f := range secret.Find(text, v.Keys) {
		s.Blanked = append(s.Blanked, Blanked{Path: shown, Line: f.Line, Kind: f.Kind})
	}
}

// addIgnored lists a file of secrets as that, since it is kept from solve's commands too.
func (s *Survey) addIgnored(v View, name string) {
	isFolder := strings.HasSuffix(name, "/")
	why := v.whyKeptBack(name)
	switch {
	case under(name, ".gatehouse"): // it is ours, and not the operator's
	case why != "" && !isFolder:
		s.KeptBack = append(s.KeptBack, KeptFile{Path: v.Blank(name), Why: why})
	default:
		s.Ignored = append(s.Ignored, v.Blank(name))
	}
}
