package solve

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/repo"
	"gatehouse/internal/workflow/shared/survey"
)

// findLeads returns what code can tell the first planner, so that no turn goes on finding it. Later ones have the reading.
func (s *session) findLeads(key string) (string, error) {
	if !s.rev.handsOnReading || s.caller.Repo == nil || key != firstDraftKey {
		return "", nil
	}
	found, err := engine.Guarded(s.run, key+"/leads", func(ctx context.Context) (leads, error) {
		likely, err := survey.FindLeads(ctx, s.caller, s.input.Objective)
		if s.buildsSlice() {
			likely = likely.WithoutDesigns()
		}
		return leads{Leads: likely, Named: s.linesNamedIn(s.failure)}, err
	})
	return prompt("leads", struct{ Likely, Named string }{
		Likely: found.Text(),
		Named:  survey.Show(s.caller, found.Named),
	}), err
}

type leads struct {
	survey.Leads
	// Named has the lines around the places that the failure names.
	Named []repo.Passage `json:"named"`
}

// placeInOutput matches a compiler's or a test's "a.go:12", and a line of a Python traceback.
var placeInOutput = regexp.MustCompile(`([\w./-]+\.[a-zA-Z]+)(?::|", line )(\d{1,7})`)

// linesNamedIn passes over places that are not on show, such as those in a library.
func (s *session) linesNamedIn(output string) []repo.Passage {
	const (
		mostPlaces = 12
		around     = 15
	)
	var cited [][]repo.Passage
	for _, match := range placeInOutput.FindAllStringSubmatch(strings.ReplaceAll(output, s.run.Dir()+"/", ""), mostPlaces) {
		line, _ := strconv.Atoi(match[2]) // it is a few digits
		place := repo.Passage{Path: match[1], From: max(line-around, 1), To: line + around}
		if passages, err := s.caller.Passages(place.String()); err == nil {
			cited = append(cited, passages)
		}
	}
	return survey.Excerpts(cited, survey.Room(s.caller)/4)
}
