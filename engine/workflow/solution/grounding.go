package solution

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	designfile "gatehouse/store/format/design"
)

// hidden keeps the design file from the models: a re-roll must not find the draft
// there, nor a checker the producer's earlier words.
func (s *session) hidden() string { return strings.TrimSuffix(s.input.DesignPath(), "md") }

// settleDesign returns a design's faults, and fills in the lines that it cites. Those that
// the given designs cite stay as they were found then.
func (s *session) settleDesign(d *design, list checklist, given ...design) agent.Faults {
	faults := d.faults(list)
	known := map[string]string{}
	for _, g := range given {
		maps.Copy(known, g.Lines)
	}
	d.Lines = map[string]string{}
	for _, dec := range d.decisions() {
		if dec.file() == "" {
			continue
		}
		if line, found := known[dec.File]; found {
			d.Lines[dec.File] = line
			continue
		}
		line, err := s.caller.Cite(dec.File)
		if err != nil {
			faults.Addf("the decision %q has the file_anchor %q, but %v", dec.Area, dec.File, err)
		}
		d.Lines[dec.File] = line
	}
	return faults
}

// realTargets puts the files that a pattern stands for in its place, and refuses a folder.
func (s *session) realTargets(sl *slice) agent.Faults {
	var faults agent.Faults
	targets := []string{}
	for _, target := range sl.WriteTargets {
		files, err := s.filesAt(target)
		if err != nil {
			faults.Addf("slice %s has the write target %q, but %v", sl.ID, target, err)
		}
		for _, file := range files {
			if !slices.Contains(targets, file) {
				targets = append(targets, file)
			}
		}
	}
	sl.WriteTargets = targets
	return faults
}

var errFolder = errors.New("that is a folder; name the files in it")

func (s *session) filesAt(given string) ([]string, error) {
	view := s.caller.Repo
	target := path.Clean(given)
	isPattern := strings.ContainsAny(target, "*?")
	switch {
	case designfile.BadTarget(target) != "": // the slice's own check says why
		return []string{target}, nil
	case strings.HasSuffix(given, "/"):
		return nil, errFolder
	case view == nil && isPattern:
		return nil, errors.New("no repository is on show, so a pattern names no file")
	case view == nil:
		return []string{target}, nil
	case isPattern:
		files, err := view.Glob(context.Background(), target)
		if err == nil && len(files) == 0 {
			err = errors.New("no file matches it; give a new file its whole name")
		}
		return files, err
	}
	if info, err := os.Lstat(filepath.Join(view.Root, target)); err == nil && info.IsDir() {
		return nil, errFolder
	}
	return []string{target}, nil
}

// existingTargets also refuses a target that a link takes out of the project.
func (s *session) existingTargets(all []slice) (existing []string, faults agent.Faults) {
	project := s.caller.Project(s.input.Grounding)
	for _, sl := range all {
		for _, target := range sl.WriteTargets {
			exists, err := project.Exists(target)
			if err != nil {
				faults.Addf("slice %s: %v", sl.ID, err)
				continue
			}
			if exists {
				existing = append(existing, target)
			}
		}
	}
	return existing, faults
}
