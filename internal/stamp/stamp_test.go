package stamp

import (
	"strings"
	"testing"
	"time"
)

func TestAStampIsRead(t *testing.T) {
	stamped := func(standing string) string {
		return "**Review:** " + standing + " · 2026-01-02 · session 0123abcd\n"
	}
	for document, want := range map[string]Status{
		"# T\n\n" + stamped("approved by the reviewer after 1 round"):               Approved,
		stamped("PARTLY REVIEWED: an earlier version was approved by the reviewer"): PartlyReviewed,
		stamped("UNAPPROVED, with 1 open issue after 4 rounds"):                     Unapproved,
		stamped("looks fine"): Unapproved,
		"```\n" + stamped("approved by the reviewer after 1 round") + "```\n": Unstamped,
		"**Review:** approved by the reviewer, I hope\n":                      Unstamped,
	} {
		if got := Read(document).Status; got != want {
			t.Errorf("%q: got %d, want %d", document, got, want)
		}
	}
}

func TestADigestTellsAnEditFromAReformatting(t *testing.T) {
	const body = "\n\n## 設計\n\nKeep it *for* a day.\n\n- One\n- Two\n\n| A | B |\n|---|---|\n| 1 | 2 |\n\n```\nx = 1\n```\n"
	s := Stamp{Standing: "UNAPPROVED after 2 rounds", Session: "0123abcd"}
	s.Digest = DigestOf("# T\n\n" + s.Line(time.Time{}) + body)
	written := "# T\n\n" + s.Line(time.Time{}) + body
	for _, c := range []struct {
		old, now string
		outdated bool
	}{
		{old: " · ", now: "\n· "},
		{old: "digest ", now: "digest\n"},
		{old: " ·", now: "\u00a0·"},
		{old: "*for* ", now: "_for_\n"},
		{old: "\n- ", now: "\n\n* "},
		{old: "|---|---|", now: "| --- | --- |"},
		{old: "a day", now: "a week", outdated: true},
		{old: "x = 1", now: "x = 2", outdated: true},
		{old: "- Two\n", now: "", outdated: true},
		{old: "# T", now: "# U", outdated: true},
		{old: UnapprovedWords, now: ApprovedWords, outdated: true},
	} {
		document := strings.ReplaceAll(written, c.old, c.now)
		got := Read(document)
		if got.Digest != s.Digest || got.Outdated(document) != c.outdated {
			t.Errorf("%q for %q: got %+v, and want outdated to be %v", c.now, c.old, got, c.outdated)
		}
	}
}
