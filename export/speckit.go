package export

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gatehouse/gates"
	"gatehouse/internal/recordtitle"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

func (s source) speckit() map[string]string {
	// Each slice is a story, but for the verification that closes a table of several.
	stories := s.work()
	var closing design.Slice
	if last := len(stories) - 1; last > 0 {
		closing = stories[last]
		stories = stories[:last]
	}
	folder := s.featureFolder()
	return map[string]string{
		folder + "/spec.md":     s.featureSpec(stories),
		folder + "/plan.md":     s.implementationPlan(),
		folder + "/tasks.md":    s.tasks(stories, closing),
		".specify/feature.json": fmt.Sprintf("{\"feature_directory\":%q}\n", folder),
	}
}

func story(n int, sl design.Slice) string {
	return fmt.Sprintf("User Story %d - %s (Priority: P%d)", n+1, sl.Name, n+1)
}

func (s source) featureSpec(stories []design.Slice) string {
	p := s.page("Feature Specification: " + s.title())
	p.Paragraph(s.origin())
	p.Heading(2, "User Scenarios & Testing")
	for n, sl := range stories {
		p.Heading(3, story(n, sl))
		p.Paragraph(sl.Description)
		p.Labelled("Independent Test:", sl.Acceptance)
	}
	p.List(3, "Edge Cases", s.FailureAndRollback)
	var functional, success []string
	for n, c := range s.binding() {
		functional = append(functional, fmt.Sprintf("**FR-%03d**: System MUST meet this: %s", n+1, words(c)))
	}
	for n, text := range s.from("Metrics") {
		success = append(success, fmt.Sprintf("**SC-%03d**: %s", n+1, text))
	}
	p.List(2, "Requirements", functional)
	p.List(2, "Success Criteria", success)
	p.List(2, "Assumptions", slices.Concat(s.Assumptions, s.from("Scope, Out"), labelled("Known limit: ", s.KnownLimits)))
	return p.File()
}

func (s source) implementationPlan() string {
	p := s.page("Implementation Plan: " + s.title())
	p.Heading(2, "Summary")
	p.Raw(s.Description)
	p.Heading(2, "Technical Context")
	s.decisions(p)
	s.sketches(p)
	p.List(3, recordtitle.BehaviourChanges, s.BehaviourChanges)
	p.List(3, recordtitle.RejectedAlternatives, s.RejectedAlternatives)
	p.List(3, recordtitle.TestPlan, s.TestPlan)
	p.Heading(2, "Constitution Check")
	p.Paragraph("The design was checked against this Guiding Policy, and not against the project's constitution.")
	p.Items(s.from("Guiding Policy"))
	p.Heading(2, "Project Structure")
	p.Items(s.targets())
	p.Heading(2, "Complexity Tracking")
	p.Paragraph("The record notes no violation to justify.")
	return p.File()
}

func (s source) tasks(stories []design.Slice, closing design.Slice) string {
	tasks := taskList{ids: map[string]string{}, parallel: parallelIDs(s.Plan())}
	p := s.page("Tasks: " + s.title())
	phases := 0
	phase := func(title string) {
		phases++
		p.Heading(2, fmt.Sprintf("Phase %d: %s", phases, title))
	}
	for _, title := range []string{"Setup (Shared Infrastructure)", "Foundational (Blocking Prerequisites)"} {
		phase(title)
		p.Paragraph("None: each slice brings what it needs.")
	}
	for n, sl := range stories {
		phase(story(n, sl))
		p.Raw("**Goal**: " + markdown.Inline(sl.Name))
		p.Raw("**Independent Test**: " + markdown.Inline(cmp.Or(sl.Acceptance, sl.Description)))
		p.Raw(tasks.add(sl, fmt.Sprintf(" [US%d]", n+1)))
		p.Raw("**Checkpoint**: " + markdown.Inline(sl.ID+" works, and can be tried on its own."))
	}
	phase("Polish & Cross-Cutting Concerns")
	p.Paragraph(cmp.Or(closing.Description, "None."))
	p.Labelled("Acceptance:", closing.Acceptance)
	if closing.ID != "" {
		p.Raw(tasks.add(closing, ""))
	}
	p.Heading(2, "Dependencies & Execution Order")
	p.Items(waveLines(s.Plan()))
	p.Heading(2, "Parallel Example: User Story 1")
	p.Paragraph("A story is one task. Those marked [P] write different files and do not depend on each other, so they can be built side by side.")
	p.Heading(2, "Implementation Strategy")
	p.Paragraph(cmp.Or(s.SlicingRationale, "Build the slices in order."))
	p.Heading(2, "Notes")
	p.Paragraph(s.origin())
	return p.File()
}

func waveLines(plan gates.Plan) []string {
	var lines []string
	for i, wave := range plan.Waves() {
		lines = append(lines, fmt.Sprintf("Wave %d: %s", i+1, strings.Join(wave.IDs(), ", ")))
	}
	return lines
}

// parallelIDs returns the slices to mark [P]. An agent may start all of those at once, so none
// depends on another, and none writes a file that a slice in no order with it does.
func parallelIDs(plan gates.Plan) []string {
	before := plan.Before()
	var parallel []string
	for _, wave := range plan.Waves() {
		var free []string
		for _, n := range wave {
			waitsFor := func(id string) bool { return before[n.ID][id] }
			clashes := func(other gates.Node) bool {
				isOrdered := other.ID == n.ID || before[n.ID][other.ID] || before[other.ID][n.ID]
				return !isOrdered && shareAFile(n.Writes, other.Writes)
			}
			if !slices.ContainsFunc(parallel, waitsFor) && !slices.ContainsFunc(plan, clashes) {
				free = append(free, n.ID)
			}
		}
		if len(free) > 1 {
			parallel = append(parallel, free...)
		}
	}
	return parallel
}

func shareAFile(ours, theirs []string) bool {
	for _, a := range ours {
		if slices.ContainsFunc(theirs, func(b string) bool { return covers(a, b) || covers(b, a) }) {
			return true
		}
	}
	return false
}

// covers reports whether a write target is the other, a folder above it or a pattern for it.
func covers(target, other string) bool {
	target = path.Clean(markdown.Unescape(target))
	other = path.Clean(markdown.Unescape(other))
	matches, _ := doublestar.Match(target, other) // a bad pattern matches nothing
	return matches || strings.HasPrefix(other+"/", target+"/")
}

// A taskList numbers slices as tasks, in the order that they are added.
type taskList struct {
	// ids holds each task's id by that of its slice.
	ids      map[string]string
	parallel []string
}

// add returns the task's line.
func (t taskList) add(sl design.Slice, storyLabel string) string {
	id := fmt.Sprintf("T%03d", len(t.ids)+1)
	t.ids[sl.ID] = id
	line := "- [ ] " + id
	if slices.Contains(t.parallel, sl.ID) {
		line += " [P]"
	}
	line += storyLabel + " " + markdown.Inline(sl.Name+" ("+sl.ID+")")
	if len(sl.WriteTargets) > 0 {
		line += " in " + markdown.Inline(strings.Join(sl.WriteTargets, ", "))
	}
	var after []string
	for _, dependency := range sl.DependsOn {
		after = append(after, t.ids[dependency])
	}
	if len(after) > 0 {
		line += " (depends on " + strings.Join(after, ", ") + ")"
	}
	return line
}
