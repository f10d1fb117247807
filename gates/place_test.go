package gates

import (
	"strings"
	"testing"
)

func TestACommentSaysWhichOfSeveralPassagesItIsAbout(t *testing.T) {
	table := Table("rows", "Rows", "ID")
	table.Add("Run the tests.", "S1")
	table.Add("Run the tests.", "S2")
	gate := Gate{Views: []View{
		Markdown("design", "Design", "## Reads\n\nRetry twice.\n\n## Writes\n- Log it.\n- Retry\n  twice.\n"),
		table,
	}}
	const second = "On “retry twice” (the 2nd passage that says so, under “Writes”): No."
	cases := []struct {
		name    string
		comment Comment
		want    string
	}{
		{name: "it does not say", comment: Comment{Quote: "retry twice"}, want: "On “retry twice”: No."},
		{name: "by nth", comment: Comment{Quote: "retry twice", Nth: 2}, want: second},
		{name: "by at", comment: Comment{Quote: "retry twice", At: 4}, want: second},
		{name: "the first", comment: Comment{Quote: "Retry", Nth: 1}, want: "On “Retry” (the 1st passage that says so, under “Reads”): No."},
		{name: "a row", comment: Comment{Quote: "the tests", At: 1}, want: "On “the tests” (the 2nd passage that says so): No."},
		{name: "there is only one", comment: Comment{Quote: "Log it", Nth: 1, At: 3}, want: "On “Log it”: No."},
		{name: "there are too few", comment: Comment{Quote: "Retry", Nth: 3}, want: `a comment has nth 3, and the view says "Retry" in 2 passages`},
	}
	for _, c := range cases {
		c.comment.Text = "No."
		err := gate.Place(&c.comment)
		got := c.comment.String()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestABriefCommentHasTheStartOfALongPassage(t *testing.T) {
	cases := []struct{ quote, want string }{
		{quote: "## A short one", want: "On “A short one”: No."},
		{quote: strings.Repeat("seventy ", 20), want: "On “" + strings.Repeat("seventy ", 6) + "seventy…”: No."},
		{quote: strings.Repeat("長", 100), want: "On “" + strings.Repeat("長", 60) + "…”: No."},
	}
	for _, c := range cases {
		if got := (Comment{Quote: c.quote, Text: "No."}).Brief(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
