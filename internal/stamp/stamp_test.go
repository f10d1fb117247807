package stamp

import "testing"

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
