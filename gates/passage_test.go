package gates_test

import (
	"strings"
	"testing"

	"gatehouse/gates"
)

func TestApplyingAPassage(t *testing.T) {
	// The place of the passage is between ‹ and ›.
	for name, c := range map[string]struct{ marked, typed, want string }{
		"new words":                   {marked: "a\n\n‹b›\n\nc\n", typed: "\nx\n", want: "a\n\nx\n\nc\n"},
		"a piece of a long block":     {marked: "a\n‹\nb\n›\nc", typed: "\nx\n", want: "a\n\nx\n\nc"},
		"adding":                      {marked: "a‹›\n\nc", typed: "x", want: "a\n\nx\n\nc"},
		"adding under a heading":      {marked: "# a‹›\nc", typed: "x", want: "# a\n\nx\n\nc"},
		"adding at the end":           {marked: "a‹›\n", typed: "x", want: "a\n\nx\n"},
		"adding to an empty document": {marked: "‹›", typed: "x", want: "x"},
		"adding nothing":              {marked: "a‹›\n\nc", typed: " ", want: "a\n\nc"},
		"deleting":                    {marked: "a\n\n‹b›\n\n    c", want: "a\n\n    c"},
		"deleting the first":          {marked: "‹a›\n\nb", want: "b"},
		"deleting the last":           {marked: "a\n\n‹b›\n", want: "a\n"},
		"deleting the first item":     {marked: "a\n\n‹- b›\n- c", want: "a\n\n- c"},
		"deleting a middle item":      {marked: "- a\n‹- b›\n- c", want: "- a\n- c"},
		"deleting the last item":      {marked: "- a\n‹- b›\n\nc", want: "- a\n\nc"},
		"deleting what parts two":     {marked: "a\n‹# b›\nc", want: "a\n\nc"},
		"a gap with spaces in it":     {marked: "- a  \n‹- b›\n \nc", want: "- a  \n \nc"},
	} {
		before, rest, _ := strings.Cut(c.marked, "‹")
		old, after, _ := strings.Cut(rest, "›")
		p := gates.Passage{Start: len(before), End: len(before + old), Text: c.typed}
		if got := p.Apply(before + old + after); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAPassageBeyondTheDocumentIsAddedToIt(t *testing.T) {
	if got := (gates.Passage{Start: 7, End: 9, Text: "x"}).Apply("a"); got != "a\n\nx" {
		t.Errorf("got %q", got)
	}
}
