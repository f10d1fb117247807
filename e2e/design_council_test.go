package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestDesignTakesItsPersonaAndWindowAndNamesItsDocument(t *testing.T) {
	w := newWorld(t)
	w.Write(".gatehouse.d/personas/design-doc-reviewer.md", "You review like an auditor.")
	w.Write("docs/design/rotate-secrets.md", "Somebody else's.")
	w.finish(w.begin("design", "Rotate secrets", "--window", "4000"))
	w.Contains(w.Model.Prompt("/review/compacted$"), "like an auditor")
	w.Equal(w.Read("docs/design/rotate-secrets.md"), "Somebody else's.")
	w.Contains(w.Read("docs/design/rotate-secrets-2.md"), "PARTLY REVIEWED")
}

func TestDesignLeavesTheOperatorsDraftAsItIs(t *testing.T) {
	const draft = "# Mine\n\n## Overview\n\nMy own   words.\n"
	w := newWorld(t)
	for name, saved := range map[string]string{
		"plain.md":   draft,
		"windows.md": "\uFEFF" + strings.ReplaceAll(draft, "\n", "\r\n"),
		"utf16.md":   "\xFF\xFE" + strings.Join(strings.Split(draft, ""), "\x00") + "\x00",
	} {
		w.Write(name, saved)
		w.finish(w.begin("design", "--from", name, "--out", "out/"+name))
		w.Equal(w.Read(name), saved)
		w.Contains(w.Read("out/"+name), "# Mine\n\n**Review:** ", "## Overview\n\nMy own   words.\n")
	}
}

func TestAStalemateGoesToACouncilAndComesBackUnanswered(t *testing.T) {
	w := newWorld(t)
	w.detectRaces()
	parent := w.begin("design", "Rotate secrets")
	child := w.answer(parent, "council")
	w.at(child, "council-opening")
	w.Equal(child.Workflow, "council")
	w.Equal(child.Parent, parent.Session)
	w.Equal(w.run("resume", parent.Session).Session, child.Session)

	back := w.answer(w.answer(child, "start"), "A", "--text", "backups travel")
	w.at(back, "stalemate", "reviewer", "writer", "other", "edit")
	w.Equal(back.Session, parent.Session)
	w.Contains(back.shown(), "backups travel")
	w.Contains(back.Gate.Choices[0].Label, "as you decided there")
	w.Contains(back.Gate.Choices[1].Next, "goes against your decision in docs/decisions/0001-")
	w.Contains(w.Model.Prompt("/member/"), "Rotating a webhook signing secret")

	// What the council spent is on the design's bill.
	w.Equal(back.Usage.Calls, w.Model.Count(""))
	w.Equal(w.log(back.Session).Usage.Calls, w.Model.Count(""))
}

func TestWhatIsDecidedInACouncilComesBackAsTheRuling(t *testing.T) {
	w := newWorld(t)
	council := w.answer(w.answer(w.begin("design", "Rotate secrets"), "council"), "start")
	back := w.answer(w.answer(council, "other", "--text", "Keep them in a vault"), "other", "--text", "we have one")
	w.at(back, "stalemate", "reviewer", "writer", "other", "adopt", "edit")
	w.finish(w.answer(back, "adopt"))
	w.Contains(w.Model.Prompt("round/2/revise/1$"), `"ruling": "Keep them in a vault (because we have one)`)
	w.Contains(w.Read("docs/decisions/0001-whether-to-encrypt-both-columns-as-part-of-this-work.md"),
		"# Whether to encrypt both columns as part of this work: Keep them in a vault\n")
}

func TestBadInputToDesignAndCouncilCostsNothing(t *testing.T) {
	w := newWorld(t)
	before := w.Disk()
	for words, args := range map[string][]string{
		"description is empty":  {"design", " "},
		"never overwritten":     {"design", "x", "--out", "README.md"},
		"is not a folder":       {"design", "x", "--out", "README.md/x.md"},
		"only inside":           {"design", "x", "--out", "../x.md"},
		"at least 4000 tokens":  {"design", "x", "--window", "32"},
		"was given 1":           {"council", "Fast", "--approach", "Cache"},
		"the same as another":   {"council", "Fast", "--approach", "Cache", "--approach", "cache."},
		"it is a folder":        slices.Concat(councilArgs, []string{"--plan", "tests"}),
		"only in a git reposit": {"solve", "Mend it"},
	} {
		o := w.begin(args...)
		w.Equal(o.exit, 2)
		w.Contains(o.Message, words)
	}
	w.Equal(w.Model.Count(""), 0)
	w.Unchanged(before)
}

var councilArgs = []string{"council", "A status shows within a second", "--approach", "Read from Postgres", "--approach", "Keep a cache"}

func (w *world) council(flags ...string) outcome {
	w.Helper()
	return w.begin(slices.Concat(councilArgs, flags)...)
}

func TestACouncilQuotesItsPriceAndDecliningIsNoFailure(t *testing.T) {
	w := newWorld(t)
	o := w.council("--price", "large=3,15", "--price", "small=1,1")
	w.Contains(o.shown(), "13 turns (3 seats, 3 rounds)", "Usual cost about ", " tokens · $")
	w.ended(w.answer(o, "rounds", "--text", "0"), 2, "waiting", "invalid_answer")
	w.ended(w.answer(o, "decline"), 0, "stopped", "")
	w.Equal(w.Model.Count(""), 0)
}

func TestACouncilTakesItsCapItsPlanAndAPauseFromFlags(t *testing.T) {
	w := newWorld(t)
	w.Write("PLAN.md", "# Plan\n")
	o := w.answer(w.council("--rounds", "1", "--plan", "PLAN.md"), "start", "--pause")
	w.at(o, "paused")
	o = w.answer(o, "continue")
	w.Contains(o.shown(), "No recommendation the rounds ran out")
	w.ended(w.answer(o, "B", "--text", "peaks hurt"), 0, "done", "")
	w.Contains(w.Read("PLAN.md"), "# Plan\n\n## Decision: Keep a cache: A status")
}
