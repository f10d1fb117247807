package clarify

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
	"gatehouse/store/format/thought"
)

const richScope = "In: retries.\n<!-- ask Kim\n\nfirst -->\n\n| Plan | Tries |\n|---|---|\n| Free | a << b |\n\n" +
	"```sh\n# a comment\nmake <all>\n```\n\n- Do we retry\n  a 410?\n\n### Out of scope\n\n- Billing"

// redrafts has the drafter return these sections, and no others.
func redrafts(r *testkit.Runner, step string, reply fields) {
	data, err := json.Marshal(struct {
		fields
		Removed []string `json:"removed"`
	}{fields: reply, Removed: append([]string{}, reply.Removed...)})
	r.Must(err)
	r.Model.Says(step, string(data))
}

func withRichScope(t *testing.T, reply fields) (*testkit.Runner, testkit.Stop) {
	t.Helper()
	r := newRunner(t)
	r.Write(oldFile, thought.WithSection(r.Read(oldFile), "Scope", richScope, ""))
	redrafts(r, "^drafts$", reply)
	return r, r.Start(Input{From: oldFile, Idea: change})
}

func TestWhatADraftLeavesOutIsPutBackAndWhatItRewordsIsShown(t *testing.T) {
	r, at := withRichScope(t, fields{Scope: "In: retries and pauses."})
	at = r.Answer(at, "scope")
	r.Contains(at.Shown(), "Drops 1 line of yours")
	r.Contains(at.Gate.Views[0].Text, "```\nIn: retries.\n```")
	at = r.Answer(at, "lock")
	r.Equal(thought.Body(r.Read(oldFile), "Scope"), strings.Replace(richScope, "retries.\n", "retries and pauses.\n\n", 1))
	r.Contains(at.Outcome.Summary, "In: retries.")
	r.Contains(string(at.Outcome.Result), `"dropped":[{"section":"Scope","lines":["In: retries."]}]`)
}

func TestLinesThatADraftCopiesAreNotEscaped(t *testing.T) {
	r, at := withRichScope(t, fields{Scope: richScope + "\n- Any <b>\n\n## Its own"})
	at = r.Answer(at, "scope")
	r.Lacks(at.Shown(), "of yours")
	r.Answer(at, "lock")
	r.Equal(thought.Body(r.Read(oldFile), "Scope"), richScope+"\n- Any &lt;b>\n\n**Its own**")
}

func TestABlockThatIsMeantToGoIsShownFirstAndThenGoes(t *testing.T) {
	r, at := withRichScope(t, fields{Scope: "In: retries.", Removed: []string{"| Plan | Tries |", "### Out of scope"}})
	at = r.Answer(at, "problem", "scope")
	r.Contains(at.Gate.Views[0].Text, "Accept all also drops", "| Free | a << b |", "- Billing")
	r.Answer(at, "accept-all")
	r.Lacks(r.Read(oldFile), "| Free", "Billing")
	r.Contains(r.Read(oldFile), "ask Kim", "make <all>", "a 410?")
}

func TestADraftThatWillNotBeWrittenIsInNoView(t *testing.T) {
	r, at := withRichScope(t, fields{Scope: "In: a draft that is not picked."})
	r.Lacks(r.Answer(at, "problem").Shown(), "not picked")
}

func TestAnEditMadeMeanwhileStandsAndIsNotMarkedAsAccepted(t *testing.T) {
	r := newRunner(t)
	at := r.Answer(r.Start(Input{From: oldFile, Idea: change}), "guiding-policy", "metrics")
	at = r.Answer(at, "lock")
	edited := thought.WithSection(r.Read(oldFile), "Guiding Policy", "Never lose an event.", "")
	r.Write(oldFile, edited)
	at = r.Answer(r.Answer(r.Answer(at, "keep"), "continue"), "keep")
	r.Equal(r.Read(oldFile), edited)
	r.Equal(resultOf(r, at).Sections, []string{})
	r.Contains(at.Outcome.Summary, "Not written", newPolicy)
}

func TestEveryLineOfAnIdeaReachesTheFile(t *testing.T) {
	r := newRunner(t)
	idea := "Pause webhooks\n\n# Discovery\n\n## Problem\n\n" + richScope + "\n\n<!-- never closed\n```\nnor this"
	text := r.Read(r.Finish(r.Start(Input{Idea: idea})).Files[0])
	written := gates.Letters(strings.ReplaceAll(text, "&lt;", ""))
	for line := range strings.Lines(idea) {
		r.Contains(written, gates.Letters(line))
	}
}

// A trial is one random file, drafter and operator.
type trial struct {
	*testkit.Runner
	random *rand.Rand
	// made counts the pieces of text, so that each has words of its own.
	made int
}

// pieces are what a section is made of. Only the first is plain prose.
var pieces = []string{
	"Prose @ says a << b.",
	"<!-- note @ -->",
	"<!-- note @\n\n## Scope @\nmore @ -->",
	"| Head @ | B |\n|---|---|\n| cell @ | <T> |",
	"```\n# Discovery @\n\n\tcode @\n```",
	"- Is @ still open?",
	"### Part @\n\nWithin @.  ",
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (t *trial) piece(form string) string {
	t.made++
	return strings.ReplaceAll(form, "@", fmt.Sprintf("n%dx", t.made))
}

func (t *trial) body() string {
	parts := []string{t.piece("OMTM: prose @ counts the events that are lost.")}
	for range t.random.IntN(5) {
		parts = append(parts, t.piece(pick(t.random, pieces...)))
	}
	return strings.Join(parts, "\n\n")
}

func (t *trial) file() string {
	text := "# Idea\n\n" + t.body() + "\n\n"
	for _, section := range thought.Sections {
		text += "## " + section.Name + pick(t.random, "\n\n", "\n", ": ") + t.body() + "\n\n"
		text += pick(t.random, "", "", "## "+section.Name+"\n\n"+t.body()+"\n\n", "## Notes\n\n"+t.body()+"\n\n")
		if section.Name == problemSection {
			text += "# Discovery\n\n"
		}
	}
	return text + "# Solution Design\n\n" + t.body()
}

// draft keeps some of a section's paragraphs, or leaves the section alone.
func (t *trial) draft(file, name string) string {
	kept := slices.DeleteFunc(strings.Split(thought.Body(file, name), "\n\n"), func(string) bool { return t.random.IntN(2) == 0 })
	return pick(t.random, "", strings.Join(append([]string{t.piece("OMTM: a drafted measure, @.")}, kept...), "\n\n"))
}

func (t *trial) text() string {
	file, err := store.DecodeText(oldFile, []byte(t.Read(oldFile)))
	t.Must(err)
	return file.Text
}

func (t *trial) answer(at testkit.Stop) gates.Answer {
	ids := testkit.ChoiceIDs(at.Gate)
	switch at.Gate.Kind {
	case "input-changed":
		return gates.Answer{Choices: []string{gates.Continue}}
	case "section-pick":
		return gates.Answer{Choices: slices.DeleteFunc(ids, func(string) bool { return t.random.IntN(3) == 0 })}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return id != lockSection && id != keepSection && id != acceptAll })
	return gates.Answer{Choices: []string{pick(t.random, ids...)}}
}

// shownDropped returns the words of the view that a gate opens on, if that lists dropped lines.
func shownDropped(g *gates.Gate) string {
	if g.Views[0].ID != "dropped" {
		return ""
	}
	return g.Views[0].Text
}

func TestNoLineOfTheOperatorsIsLostUnseen(t *testing.T) {
	savedAs := []string{"a\n", "a\r\n", "\xEF\xBB\xBFa\r\n", "\xFF\xFEa\x00\r\x00\n\x00", "\xFE\xFF\x00a\x00\n"}
	for seed := range 20 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			encoding, err := store.DecodeText("", []byte(savedAs[seed%len(savedAs)]))
			r := &trial{Runner: newRunner(t), random: rand.New(rand.NewPCG(uint64(seed), 0))}
			r.Must(err)
			r.run(encoding)
		})
	}
}

func (t *trial) run(encoding store.TextFile) {
	theirs := t.file()
	t.Write(oldFile, string(encoding.Encode(theirs)))
	redrafts(t.Runner, "^drafts$", fields{
		Problem: t.draft(theirs, "Problem"), Policy: t.draft(theirs, "Guiding Policy"), Outcome: t.draft(theirs, "Desired Outcome"),
		Solution: t.draft(theirs, "Desired Solution"), Scope: t.draft(theirs, "Scope"), Metrics: t.draft(theirs, "Metrics"),
	})
	// warned and seen hold what was on show at the gates where something was accepted.
	var warned, seen string
	var meanwhile []string
	at := t.Start(Input{From: oldFile, Idea: change})
	for at.Gate != nil {
		if at.Gate.Kind != "input-changed" && t.random.IntN(6) == 0 {
			lines := strings.Split(theirs, "\n")
			after := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "OMTM") && t.random.IntN(4) == 0 })
			meanwhile = append(meanwhile, t.piece("Typed meanwhile, @."))
			theirs = strings.Join(slices.Insert(lines, after+1, meanwhile[len(meanwhile)-1]), "\n")
			t.Write(oldFile, string(encoding.Encode(theirs)))
		}
		answer := t.answer(at)
		if at.Gate.Kind == "section" && answer.Choice() != keepSection {
			warned += shownDropped(at.Gate)
			seen += at.Shown()
		}
		at = t.Give(at, answer)
	}
	t.Ended(at, gates.Done, "")

	now := t.text()
	t.Equal(t.Read(oldFile), string(encoding.Encode(now)))
	t.Contains(now, meanwhile...)
	for line := range strings.SplitSeq(theirs, "\n") {
		if _, words, isInline := strings.Cut(line, ": OMTM"); isInline {
			line = words
		}
		if !strings.Contains(now, strings.TrimSpace(line)) {
			t.Contains(warned, line)
			t.Contains(at.Outcome.Summary, line)
		}
	}
	// A draft has a question or a table whole or not at all, so these may not go even with a warning.
	for line := range strings.SplitSeq(theirs, "\n") {
		if strings.HasPrefix(line, "- Is") || strings.HasPrefix(line, "|") {
			t.Contains(now, line)
		}
	}
	for _, name := range resultOf(t.Runner, at).Sections {
		t.Contains(seen, thought.Body(now, name))
	}
	t.Equal(strings.Count(now, "<!-- locked: "), countFixed(resultOf(t.Runner, at).Sections))
}

func countFixed(names []string) int {
	return len(slices.DeleteFunc(slices.Clone(thought.Sections), func(s thought.Section) bool {
		return !s.Locked || !slices.Contains(names, s.Name)
	}))
}

func TestASectionThatCannotBeAcceptedSaysSoBeforeItIsTried(t *testing.T) {
	r := newRunner(t)
	at := r.Answer(r.Start(Input{From: oldFile, Idea: change}), "metrics")
	r.Write(oldFile, thought.WithSection(r.Read(oldFile), "Metrics", "We count the events that are lost.", ""))
	at = r.Answer(r.Answer(at, "lock"), "continue")
	r.At(at, "section")
	r.Contains(fmt.Sprint(at.Gate.Facts), "OMTM")
	r.Contains(at.Gate.Choices[0].Label, "not complete")
}

func TestAFileThatAnEarlierSessionEscapedIsShownPlainAndKeptAsItIs(t *testing.T) {
	const escaped = "In: when a &lt;< b.\n\n\\# of tries &lt;!-- is ten"
	const plain = "In: when a << b.\n\n# of tries <!-- is ten"
	r := newRunner(t)
	r.Write(oldFile, thought.WithSection(r.Read(oldFile), "Scope", escaped, ""))
	redrafts(r, "^drafts$", fields{Scope: plain + "\n\nOut: billing."})
	at := r.Answer(r.Start(Input{From: oldFile, Idea: change}), "scope")
	for _, call := range r.Model.Made("") {
		r.Contains(call.Prompt(), plain)
		r.Lacks(call.Prompt(), "&lt;")
	}
	r.Lacks(at.Shown(), "of yours")
	r.Answer(at, "lock")
	r.Equal(thought.Body(r.Read(oldFile), "Scope"), escaped+"\n\nOut: billing.")
}
