package render

import (
	"testing"

	"gatehouse/gates"
)

func TestDiffs(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		prose    bool
		comments []gates.Comment
		want     []string
	}{
		"no change": {want: []string{"Nothing has changed."}},
		"code is shown line for line": {
			text: "--- a/x.go\n+++ b/x.go\n@@ -1 +1 @@\n a := 1\n-b := 2\n+b := 3\n\\ No newline at end of file\n@@ -9 +9 @@\n+c()\n",
			want: []string{"x.go", "  a := 1", "- b := 2", "+ b := 3", "  ⋯", "+ c()"},
		},
		"files stand apart": {
			text: "--- a/x\n+++ b/x\n@@\n+1\n--- a/y\n+++ b/y\n@@\n+2\n",
			want: []string{"x", "+ 1", "", "y", "+ 2"},
		},
		"lines that only look like a file's header": {
			text: "--- a comment\n+++ a counter\n done\n",
			want: []string{"- -- a comment", "+ ++ a counter", "  done"},
		},
		"a reworded paragraph is shown once": {
			text:  " ## Retries\n \n-It waits 60 seconds each time.\n+It waits 30 seconds each time.\n",
			prose: true,
			want:  []string{"  Retries", "~ It waits [-60-] {+30+} seconds each time."},
		},
		"a new paragraph before a reworded one": {
			text:  "-It waits a while.\n+Billing comes later.\n+It waits a minute.\n",
			prose: true,
			want:  []string{"+ Billing comes later.", "", "~ It waits a [-while.-] {+minute.+}"},
		},
		"unlike paragraphs are not merged": {
			text:  "-It waits a while.\n+Billing comes later.\n",
			prose: true,
			want:  []string{"- It waits a while.", "", "+ Billing comes later."},
		},
		"a script without spaces": {
			text:  "-三回試す\n+五回試す\n",
			prose: true,
			want:  []string{"~ [-三-]{+五+}回試す"},
		},
		"comments go under what they changed, or on top": {
			text: " Kept words.\n-Old words.\n+New words.\n",
			comments: []gates.Comment{
				{Quote: "**old** words", Text: "Reword."},
				{Quote: "Kept words.", Text: "Drop."},
				{Text: "Shorter."},
			},
			want: []string{
				"▐ you said of “Kept words.”, which is unchanged: Drop.",
				"▐ you said: Shorter.",
				"",
				"  Kept words.",
				"- Old words.",
				"▐ you said: Reword.",
				"+ New words.",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := gates.View{Kind: gates.DiffView, Text: c.text, Prose: c.prose, Comments: c.comments}
			shows(t, Theme{}.View(v, 60), c.want...)
		})
	}
}
