package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/engine/workflow/solution"
	"gatehouse/gates"
	"gatehouse/record"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// spareApproved keeps a rewind from undoing what another session's approved design rests on.
// It is given a file's real path, its text, and the text that the rewind would leave.
func (s *Session) spareApproved(path, now, undone string) error {
	if inForce, ok := design.Chosen(now); ok && !survives(inForce, now, undone) {
		alternative, _ := inForce.Parse() // its faults are for check to report
		if alternative.Session != s.id {
			return restsOn(inForce.N, alternative.Session)
		}
	}
	designPath := filepath.FromSlash(solution.Input{Thought: filepath.ToSlash(path)}.DesignPath())
	r, err := record.Read(designPath)
	if err != nil || r.Session == s.id {
		return nil //nolint:nilerr // with no design in force, nothing rests on the file
	}
	pointer := "[[" + strings.TrimSuffix(filepath.Base(designPath), ".md")
	losesPointer := strings.Contains(now, pointer) && !strings.Contains(undone, pointer)
	if losesPointer || losesRequirements(r, now, undone) {
		return restsOn(r.Block.N, r.Session)
	}
	return nil
}

func restsOn(n int, session string) error {
	if session == "" {
		return fmt.Errorf("the approved Alternative %d rests on what this session wrote there", n)
	}
	return fmt.Errorf("the approved Alternative %d, of session %s, rests on what this session wrote there", n, session)
}

// survives reports whether a design file would still have the same Alternative in force, under a summary that is no less true.
func survives(inForce design.Block, now, undone string) bool {
	after, ok := design.Chosen(undone)
	if !ok || strings.TrimSpace(after.Text) != strings.TrimSpace(inForce.Text) {
		return false
	}
	return design.SummaryDrift(undone, after) == 0 || design.SummaryDrift(now, inForce) > 0
}

// losesRequirements reports whether a thought file would lose something that the record was approved for.
func losesRequirements(r record.Record, now, undone string) bool {
	if approvedFor(r, now) {
		return !approvedFor(r, undone)
	}
	if approvedFor(r, undone) {
		return false
	}
	// The file has been edited since the approval, and the operator may yet take that edit back.
	lettersNow := gates.Letters(markdown.Inline(now))
	lettersUndone := gates.Letters(markdown.Inline(undone))
	return slices.ContainsFunc(r.Coverage, func(c design.Coverage) bool {
		covered := gates.Letters(c.Text)
		return strings.Contains(lettersNow, covered) && !strings.Contains(lettersUndone, covered)
	})
}

func approvedFor(r record.Record, text string) bool {
	t, err := thought.Parse("", text)
	if err != nil || t.Hash != r.Hash {
		return false
	}
	return r.Digest == "" || r.Digest == t.Digest()
}
