package e2e

// These tests hold today's build to the sessions that a released build recorded. A story is one
// operator's commands from start to finish. Each case cuts a story's journals at one record, puts
// the files back as they were then, resumes, and plays on against the recorded replies.
//
//	go test ./e2e -run 'TestReleased/solve'               one workflow
//	go test ./e2e -run 'TestReleased/design-council/open' one story, at its open gates
//
// In the first release, a cut at an open gate is played to the end of its story. Most other cuts are played
// to the next gate, where they must have come to the released calls, records and files, and another cut goes on.
// A later release's story gets fewer cuts, which between them still make every call and read every record.
//
// SOAK=1 cuts after every record, and plays each to the end. EXACT=1 also compares what the new records
// hold, prompts and gates included, which suits a change that is meant to alter nothing.
// RELEASED=PATH runs another binary.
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

	"gatehouse/internal/stamp"
	"gatehouse/internal/testkit"
)

func TestReleased(t *testing.T) {
	t.Parallel()
	for _, folder := range storyFolders(t) {
		version := filepath.Base(filepath.Dir(folder))
		t.Run(filepath.Base(folder)+"@"+version, func(t *testing.T) {
			t.Parallel()
			story := loadStory(t, folder)
			cuts := story.fewCuts()
			if filepath.Dir(folder) == firstRelease {
				cuts = story.usualCuts()
			}
			if soaking() {
				cuts = story.everyCut()
				t.Logf("%s: %d cuts in %d records", filepath.Base(folder), len(cuts), len(story.Records))
			}
			for _, c := range cuts {
				t.Run(c.name, func(t *testing.T) {
					t.Parallel()
					newReplay(t, story, c).run()
				})
			}
		})
	}
}

// A replay is the rest of a story, from one cut.
type replay struct {
	*site
	story *story
	cut   cut
	tape  *tape
	shown report
}

func newReplay(t *testing.T, s *story, c cut) *replay {
	tape := newTape(s, c.after)
	binary := cmp.Or(os.Getenv("RELEASED"), programPath("gatehouse"))
	r := &replay{site: newSite(t, binary, tape), story: s, cut: c, tape: tape}
	r.restore(s, c.after)
	if s.SearchReply != "" {
		r.offerSearch(s.SearchReply)
	}
	if s.Sandboxed {
		r.offerSandbox()
	}
	return r
}

func (r *replay) run() {
	start := r.story.disk(0)
	for n, m := range r.story.Moves {
		waits := m.Ends.Gate != ""
		if m.Records < r.cut.after || m.Records == r.cut.after && !waits {
			continue
		}
		if n == 0 {
			m.Edits = nil // a story's first disk has them already
		}
		r.tape.turnTo(n)
		if m.start < r.cut.after {
			r.resume(m)
		} else {
			r.shown = r.play(m, r.shown)
		}
		if r.startedALaterRevision() {
			r.Skip("a session that starts today has a later revision, so the recording ends here")
		}
		r.checkMove(n, m)
		if waits && !r.cut.toTheEnd {
			released := maskVarying(changedFiles(start, r.story.disk(m.Records)), r.story.sessionIDs())
			r.checkOutcome(released, m.Records)
			return
		}
	}
	r.checkOutcome(r.story.golden(r, goldenFiles), len(r.story.Records))
}

// resume takes up the move that the cut fell in.
func (r *replay) resume(m move) {
	last := r.story.Records[r.cut.after-1]
	session := last.Session
	if m.Ends.Session <= len(r.sessions) {
		session = m.Ends.Session
	}
	args := []string{"resume", r.sessions[session-1]}
	if slices.Contains(m.Args, "--pause") && !r.story.pausedBetween(m.start, r.cut.after) {
		args = append(args, "--pause") // a wish to pause dies with its process
	}
	r.shown = r.gatehouse(args...)
	if last.Type == "gate" && r.shown.Gate.ID != last.Data.Gate.ID {
		r.Fatalf("the open gate %s had the id %s, and resuming gave:\n%s", last.Key, last.Data.Gate.ID, r.shown.brief())
	}
}

// startedALaterRevision is for a story with several sessions. The cuts inside each of them still hold.
func (r *replay) startedALaterRevision() bool {
	for _, e := range r.story.Records[r.cut.after:] {
		if e.Type != "session" || e.Session > len(r.sessions) {
			continue
		}
		header, _, _ := strings.Cut(r.get(testkit.JournalOf(r.sessions[e.Session-1])), "\n")
		if max(parseEntry(r, e.Session, header).Data.Revision, 1) > max(e.Data.Revision, 1) {
			return true
		}
	}
	return false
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

// checkOutcome compares the files with the released ones, and the journals with the story's first records.
func (r *replay) checkOutcome(files string, records int) {
	r.same("the files", files, r.changedSince(r.story.disk(0)))
	released := r.listRecords(r.story.Records[:records], r.story.sessionIDs())
	r.same("the journals", released, r.listRecords(r.journals(), r.sessions))
}

// inexact matches what differs inside the records of two runs: durations, the month, the ids of gates, and
// the digests and patches of files that hold a date or a session's id.
var inexact = regexp.MustCompile(`("(?:ms|id|gate|before|after|seen|digest)": )(\d+|"[0-9a-f]{12}")|(?s:("undo": ).*)|[A-Z][a-z]+ 20\d\d\b`)

func (r *replay) listRecords(entries []entry, sessions []string) string {
	var all []string
	for _, e := range entries {
		text := e.name() + "\n"
		if os.Getenv("EXACT") != "" {
			data := maskVarying(r.portable(e.readable(r)), sessions)
			data = strings.Replace(data, " \"revision\": 1,\n", "", 1) // a header may leave it out
			text += inexact.ReplaceAllString(data, "$1$3<varies>\n")
		}
		// A write that was cut short may be begun again, and a rewind then records each try.
		mayRepeat := e.Type == "write" || e.Type == "undo"
		if !mayRepeat || !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	slices.Sort(all) // parallel calls land in any order
	return strings.Join(all, "")
}

// discoveryHash covers the mark on a locked section, and that holds a date and a session's id.
var discoveryHash = regexp.MustCompile(`(hash[":* \\]+)[0-9a-f]{12}`)

// undoneFolder is named for a snapshot, which covers the files that an earlier session dated and signed.
var undoneFolder = regexp.MustCompile(`/undone/[0-9a-f]+`)

// reviewDigest covers the date and the session of its Review line.
var reviewDigest = regexp.MustCompile(` · digest [0-9a-f]{12}`)

func (r *replay) same(what, released, today string) {
	released = reviewDigest.ReplaceAllString(released, " · digest <digest>")
	today = reviewDigest.ReplaceAllString(today, " · digest <digest>")
	if len(r.story.Sessions) > 1 {
		released = undoneFolder.ReplaceAllString(released, "/undone/<digest>")
		today = undoneFolder.ReplaceAllString(today, "/undone/<digest>")
	}
	if r.story.locksSections() {
		released = discoveryHash.ReplaceAllString(released, "$1<digest>")
		today = discoveryHash.ReplaceAllString(today, "$1<digest>")
	}
	if released != today {
		r.Fatalf("%s changed:\n%s", what, udiff.Unified("released", "today", released, today))
	}
}

// A replay masks the digest, so this holds the way in which it is made.
func TestReleasedReviewLinesStillFitTheirDocuments(t *testing.T) {
	t.Parallel()
	s := loadStory(t, filepath.Join(secondRelease, "design-draft"))
	document := s.disk(len(s.Records))["docs/rotation.md"].text
	line := stamp.Read(document)
	if line.Status != stamp.Approved || line.Outdated(document) || !line.Outdated(document+"\nAn edit.\n") {
		t.Fatalf("the Review line reads as %+v, in:\n%s", line, document)
	}
}
