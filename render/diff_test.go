package render

import (
	"regexp"
	"slices"
	"strings"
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
		"a reworded paragraph stands under its old words": {
			text:  " ## Retries\n \n-It waits 60 seconds each time.\n+It waits 30 seconds each time.\n",
			prose: true,
			want:  []string{"  Retries", "- It waits 60 seconds each time.", "+ It waits 30 seconds each time."},
		},
		"a new paragraph before a reworded one": {
			text:  "-It waits a while.\n+Billing comes later.\n+It waits a minute.\n",
			prose: true,
			want:  []string{"+ Billing comes later.", "", "- It waits a while.", "+ It waits a minute."},
		},
		"unlike paragraphs are not merged": {
			text:  "-It waits a while.\n+Billing comes later.\n",
			prose: true,
			want:  []string{"- It waits a while.", "", "+ Billing comes later."},
		},
		"old words far from a change are left out": {
			text:  "-a b c d e f g h i j k l 60 m n o p q r s t u v w\n+a b c d e f g h i j k l 30 m n o p q r s t u v w\n",
			prose: true,
			want:  []string{"- … i j k l 60 m n o p …", "+ a b c d e f g h i j k l 30 m n o p q r s t u v w"},
		},
		"prose reads without its marks and escapes": {
			text:  " **Why:** `a` &lt;b>\n+### New\n+- *One* 3~5 __init__.py 2*3*4 \\d+\\.\n",
			prose: true,
			want:  []string{"  Why: `a` <b>", "", "+ New", "+ • One 3~5 __init__.py 2*3*4 \\d+\\."},
		},
		"a change of marks alone is shown as written": {
			text:  "-Use *this* one.\n+Use this one.\n",
			prose: true,
			want:  []string{"- Use *this* one.", "+ Use this one."},
		},
		"code in prose keeps its marks and its indent": {
			text:  " ```sh\n # *a* &lt;b\n-ls *x*\n+  ls *x*\n ```\n **After**\n",
			prose: true,
			want:  []string{"  ```sh", "  # *a* &lt;b", "- ls *x*", "+   ls *x*", "  ```", "", "  After"},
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

var underlined = regexp.MustCompile(`\x1b\[1;4;[\d;]+m([^\x1b]*)`)

func TestChangedWordsAreUnderlinedOrBracketed(t *testing.T) {
	for _, c := range []struct {
		text, plain string
		marked      []string
	}{
		{text: "-**Wait** 60 seconds.\n+**Wait** 30 seconds.\n", marked: []string{"60", "30"}, plain: "~ Wait [-60-] {+30+} seconds."},
		{text: "-a b c d e\n+a x y b c e\n", marked: []string{"d", "x y"}, plain: "~ a {+x y+} b c [-d-] e"},
		{text: "-三回試す\n+五回試す\n", marked: []string{"三", "五"}, plain: "~ [-三-]{+五+}回試す"},
	} {
		v := gates.View{Kind: gates.DiffView, Prose: true, Text: c.text}
		var marked []string
		for _, m := range underlined.FindAllStringSubmatch(strings.Join(Theme{}.View(v, 60), "\n"), -1) {
			marked = append(marked, m[1])
		}
		if !slices.Equal(marked, c.marked) {
			t.Errorf("%q underlines %q, want %q", c.text, marked, c.marked)
		}
		if got := Plain(v); got != c.plain {
			t.Errorf("got %q, want %q", got, c.plain)
		}
		for _, b := range Blocks(v, 60) {
			if !strings.Contains(gates.Letters(v.Words()), gates.Letters(b.Quote)) {
				t.Errorf("a comment on %q would be refused", b.Quote)
			}
		}
	}
}
