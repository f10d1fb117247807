package solve

import (
	"context"
	"math"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/internal/workflow/shared/survey"
)

// learnt is the part of a reply that hands on what its model read.
type learnt struct {
	Facts []survey.Fact `json:"facts,omitempty" jsonschema:"what you read that the work needs, the most needed first"`
	// Cited has the lines at each fact's places. Code fills it in.
	Cited [][]repo.Passage `json:"cited,omitempty"`
}

// settle confirms the facts' places, and keeps as much of each as a prompt could show.
func (l *learnt) settle(caller agent.Caller) {
	l.Cited = nil
	for _, confirmed := range survey.Confirm(caller, l.Facts) {
		var places []repo.Passage
		for _, place := range confirmed {
			places = append(places, survey.Excerpts([][]repo.Passage{{place}}, survey.Room(caller))...)
		}
		l.Cited = append(l.Cited, places)
	}
}

// A reading is all that the session's models have handed on, the latest first.
type reading struct {
	learnt
	// now is what became of the cited lines, when they were last looked for.
	now reread
}

// A reread is empty if every cited line is still where it was.
type reread struct {
	// Changed names the files in which some are not.
	Changed []string       `json:"changed,omitempty"`
	Lines   []repo.Passage `json:"lines,omitempty"`
}

func (r *reading) add(l learnt) {
	r.Facts = slices.Concat(l.Facts, r.Facts)
	r.Cited = slices.Concat(l.Cited, r.Cited)
}

// reread comes before each call that is shown the reading, since a step or the operator may have changed a file.
func (s *session) reread(key string) (err error) {
	if len(s.reading.Cited) == 0 {
		return nil
	}
	s.reading.now, err = engine.Guarded(s.run, key+"/reread", func(ctx context.Context) (reread, error) {
		return s.reading.compare(s.caller), ctx.Err()
	})
	return err
}

// compare looks for each cited passage in its file as that is now.
func (r *reading) compare(caller agent.Caller) reread {
	files := map[string][]string{}
	var changed []string
	var cited [][]repo.Passage
	for _, places := range r.Cited {
		var found []repo.Passage
		for _, was := range survey.Showable(caller, places) {
			if _, read := files[was.Path]; !read {
				files[was.Path] = wholeFile(caller, was.Path)
			}
			now := relocate(was, files[was.Path])
			found = append(found, now)
			if now.From != was.From || !slices.Equal(now.Lines, was.Lines) {
				changed = append(changed, was.Path)
			}
		}
		cited = append(cited, found)
	}
	if len(changed) == 0 {
		return reread{}
	}
	slices.Sort(changed)
	return reread{Changed: slices.Compact(changed), Lines: survey.Excerpts(cited, survey.Room(caller))}
}

// wholeFile returns no lines for a file that can no longer be read.
func wholeFile(caller agent.Caller, path string) []string {
	whole, err := caller.Passages(repo.Passage{Path: path, From: 1, To: math.MaxInt32}.String())
	if err != nil || whole[0].Path != path { // another file's path may end as this one's does
		return nil
	}
	return whole[0].Lines
}

// readSoFar is the reading as a prompt shows it, or "". It goes first, since it changes less often than the rest.
func (s *session) readSoFar() string {
	r := s.reading
	lines := r.now.Lines
	if len(r.now.Changed) == 0 {
		lines = survey.Excerpts(r.Cited, survey.Room(s.caller))
	}
	var facts []string
	for i, fact := range r.Facts {
		keptBack := len(survey.Showable(s.caller, r.Cited[i])) < len(r.Cited[i])
		if line := "- " + fact.Line(); !keptBack && !slices.Contains(facts, line) {
			facts = append(facts, line)
		}
	}
	if len(facts) == 0 {
		return ""
	}
	return prompt("reading", struct {
		Facts, Changed []string
		Lines          string
	}{Facts: facts, Changed: r.now.Changed, Lines: survey.Show(s.caller, lines)}) + "\n\n"
}
