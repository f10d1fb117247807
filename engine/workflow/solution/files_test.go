package solution

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestE10_ALaterRunSupersedesAndStartsFromTheLast(t *testing.T) {
	s := newSample(t, slicing)
	s.Finish(s.start())
	s.Model.Swaps("/elaborate", "Every event is stored", "Each event is kept")
	at := s.start()
	s.Contains(s.Model.Prompt("/candidate/c1"), "### Solution Alternative 1")
	s.Contains(s.Read(designFile), "**Status:** chosen", "**Status:** pending-approval", "Description\n\nEvery event is stored")
	second := s.finish(at)
	s.Equal(second.N, 2)
	s.Equal(second.Superseded, true)
	s.Contains(s.Read(designFile), "superseded by Alternative 2", "## Agreed Solution Description\n\nEach event is kept")

	s.input.Fresh = true
	s.Equal(s.finish(s.start()).N, 3)
	s.Lacks(s.Model.Prompt("/candidate/c1"), "Solution Alternative")
	s.Equal(strings.Count(s.Read(designFile), "**Status:** chosen"), 1)
	s.Equal(strings.Count(s.Read(designFile), "\n| ID |"), 1)
	s.Equal(strings.Count(s.Read(thoughtFile), "[[webhook-retries_DESIGN]]"), 1)
}

func TestE10_AnInlineAlternativeCounts(t *testing.T) {
	s := newSample(t)
	s.Edit(thoughtFile, "# Solution Design\n",
		"# Solution Design\n\n### Solution Alternative 4\n**Status:** chosen\n\nRetry in the request.\n")
	got := s.finish(s.start())
	s.Equal(got.N, 5)
	s.Equal(got.Superseded, true)
	s.Contains(s.Read(thoughtFile),
		"- [[webhook-retries_DESIGN]]\n\n### Solution Alternative 4\n**Status:** superseded by Alternative 5\n\nRetry in the request.\n")
}

func TestPromise5_AThoughtFileKeepsItsBytesAndMode(t *testing.T) {
	s := newSample(t, guesses)
	original := "\ufeff" + strings.ReplaceAll(s.Read(thoughtFile), "\n", "\r\n")
	s.Write(thoughtFile, original)
	s.Must(os.Chmod(filepath.Join(s.Dir, thoughtFile), 0o640))
	s.Finish(s.start())

	text := s.Read(thoughtFile)
	s.Contains(text, "origin: solution-design", "_DESIGN]]")
	var theirs strings.Builder
	for _, paragraph := range strings.SplitAfter(text, "\r\n\r\n") {
		ours := strings.Contains(paragraph, "origin: solution-design") || strings.Contains(paragraph, "_DESIGN]]")
		if !ours {
			theirs.WriteString(paragraph)
		}
	}
	s.Equal(theirs.String(), original)
	s.Equal(strings.Count(text, "\n"), strings.Count(text, "\r\n"))
	info, err := os.Stat(filepath.Join(s.Dir, thoughtFile))
	s.Must(err)
	s.Equal(info.Mode().Perm(), os.FileMode(0o640))
}

func TestPromise5_AHandWrittenSummaryIsKept(t *testing.T) {
	s := newSample(t)
	s.Finish(s.start())
	s.Edit(designFile, "A shop that was down", "In my own words, a shop that was down")
	s.Finish(s.start())
	s.Contains(s.Read(designFile), "#### Replaced Summary", "In my own words")
}

func TestADraftIsRenumberedWhenARivalSessionOvertakesIt(t *testing.T) {
	s := newSample(t, guesses)
	slow := s.start()
	s.Equal(s.finish(s.start()).N, 2)
	at := s.Answer(slow, "approve")
	s.Overtaken(at, "input-changed") // the rival added answers to the Q&A
	s.Equal(s.finish(s.Answer(at, "continue")).N, 3)
	s.Contains(s.Read(designFile), "superseded by Alternative 3")
	s.Lacks(s.Read(designFile), "### Solution Alternative 1\n", "pending-approval")
}
