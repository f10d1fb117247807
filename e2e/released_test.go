package e2e

// These tests hold today's build to the sessions that a released build recorded. A story is one
// operator's commands from start to finish. Each case cuts a story's journals at one record, puts
// the files back as they were then, resumes, and plays the rest against the recorded replies.
//
//	go test ./e2e -run 'TestReleased/solve'               one workflow
//	go test ./e2e -run 'TestReleased/design-council/open' one story, at its open gates
//
// SOAK=1 cuts after every record. EXACT=1 also compares every new record, prompts and gates
// included, which suits a change that is meant to alter nothing. RELEASED=PATH runs another binary.
//
// A recording is never rewritten. If a case fails, the change breaks sessions that people have on
// disk, and belongs in a new revision of its workflow.

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

func TestReleased(t *testing.T) {
	t.Parallel()
	for _, folder := range storyFolders(t) {
		version := filepath.Base(filepath.Dir(folder))
		t.Run(filepath.Base(folder)+"@"+version, func(t *testing.T) {
			t.Parallel()
			story := loadStory(t, folder)
			for _, c := range story.cuts(os.Getenv("SOAK") != "") {
				t.Run(c.name, func(t *testing.T) {
					t.Parallel()
					newReplay(t, story, c.after).finish()
				})
			}
		})
	}
}

// A replay is the rest of a story, from one cut.
type replay struct {
	*site
	story *story
	// cut is how many of the story's records were there at the start.
	cut   int
	tape  *tape
	shown report
}

func newReplay(t *testing.T, s *story, cut int) *replay {
	tape := newTape(s, cut)
	binary := cmp.Or(os.Getenv("RELEASED"), filepath.Join(binDir, "quick", "gatehouse"))
	r := &replay{site: newSite(t, binary, tape), story: s, cut: cut, tape: tape}
	r.restore(s, cut)
	if s.SearchReply != "" {
		r.offerSearch(s.SearchReply)
	}
	return r
}

func (r *replay) finish() {
	for n, m := range r.story.Moves {
		switch {
		case m.Records < r.cut:
			continue
		case m.start >= r.cut:
			r.tape.turnTo(n)
			r.shown = r.play(m, r.shown)
		case m.Records == r.cut && m.Ends.Gate == "":
			continue // the next move takes it from here
		default:
			r.tape.turnTo(n)
			r.resume(m)
		}
		r.checkMove(n, m)
	}
	r.same("the files", r.story.golden(r, goldenFiles), r.changedFiles(r.story.disk(0)))
	r.checkJournals()
}

// resume takes up the move that the cut fell in.
func (r *replay) resume(m move) {
	last := r.story.Records[r.cut-1]
	session := last.Session
	if m.Ends.Session <= len(r.sessions) {
		session = m.Ends.Session
	}
	args := []string{"resume", r.sessions[session-1]}
	if slices.Contains(m.Args, "--pause") && !r.story.pausedBetween(m.start, r.cut) {
		args = append(args, "--pause") // a wish to pause dies with its process
	}
	r.shown = r.gatehouse(args...)
	if last.Type == "gate" && r.shown.Gate.ID != last.Data.Gate.ID {
		r.Fatalf("the open gate %s had the id %s, and resuming gave:\n%s", last.Key, last.Data.Gate.ID, r.shown.brief())
	}
}

func (r *replay) checkMove(n int, m move) {
	where := fmt.Sprintf("move %d (%s)", n+1, strings.Join(m.Args, " "))
	if faults := r.tape.faults(); len(faults) > 0 {
		r.Fatalf("%s did not make the recorded calls:\n%s\n%s", where, strings.Join(faults, "\n"), r.shown.brief())
	}
	if got := r.ending(r.shown); got != m.Ends {
		r.Fatalf("%s\ngot  %+v\nwant %+v\n%s", where, got, m.Ends, r.shown.brief())
	}
	if m.Ends.Gate == "" {
		r.same("the JSON of "+where, r.story.golden(r, goldenReport(n)), r.mask(r.shown.printed))
	}
}

func (r *replay) checkJournals() {
	describe := func(e entry) string { return e.name() + "\n" }
	if os.Getenv("EXACT") != "" {
		describe = func(e entry) string { return e.name() + "\n" + e.readable(r) }
	}
	list := func(entries []entry, sessions []string) string {
		var all []string
		for _, e := range entries {
			all = append(all, maskVarying(r.portable(describe(e)), sessions))
		}
		slices.Sort(all) // parallel calls land in any order
		return strings.Join(all, "")
	}
	r.same("the journals", list(r.story.Records, r.story.sessionIDs()), list(r.journals(), r.sessions))
}

// discoveryHash covers the mark on a locked section, and that holds a date and a session's id.
var discoveryHash = regexp.MustCompile(`(hash[":* \\]+)[0-9a-f]{12}`)

func (r *replay) same(what, released, today string) {
	if r.story.locksSections() {
		released = discoveryHash.ReplaceAllString(released, "$1<digest>")
		today = discoveryHash.ReplaceAllString(today, "$1<digest>")
	}
	if released != today {
		r.Fatalf("%s changed:\n%s", what, udiff.Unified("released", "today", released, today))
	}
}
