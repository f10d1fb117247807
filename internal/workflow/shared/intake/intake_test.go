package intake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/spec"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/safetext"
	"gatehouse/store/format/thought"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var allGuessed = []guess{
	{Section: policyRule, Text: "Break nothing."}, {Section: outcome, Text: "It works."},
	{Section: solution, Text: "Build it."}, {Section: metric, Text: "Tickets a month."},
}

// drafted returns what comes of a document whose passages all go to one place.
func drafted(t testing.TB, text string, to place) (draft, error) {
	t.Helper()
	im := &importer{Task: Task{Thoughts: policy.Second().Thoughts, Source: repo.Document{Name: "a.md", Text: text}}, doc: spec.Cut(text)}
	all := group{Passages: []string{fmt.Sprintf("P1-P%d", len(im.doc.Passages))}, To: to, Why: "a test"}
	s, faults := sorting{}.with(reply{Groups: []group{all}, Guesses: allGuessed}, im.doc)
	if len(faults) > 0 {
		return draft{}, fmt.Errorf("%v", faults)
	}
	return im.confirmed(s)
}

// awkward has text that a thought file could take for its own structure.
const awkward = "# T\n\n## Is this a question?\n\n- Out: of memory. A: never\n- OMTM: none\n- [x](http://a.example) is a link\n" +
	"- Uses Vec<String> and ![a](b.png)\n- **Status**: chosen\n- A list:\n  - in\n\n    # Discovery\n\n" +
	"```\n## Metrics\n<!-- code -->\n```\n\n## Scope\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n## Sessions\n\n### Solution Alternative 9\n\nNever:\n"

func TestAwkwardTextIsReadBackInEveryPlaceThatCarriesIt(t *testing.T) {
	for _, part := range parts {
		if part.place == answered {
			continue // a question with no answer is rightly not read there
		}
		t.Run(part.label, func(t *testing.T) {
			d, err := drafted(t, awkward, part.place)
			testkit.T{TB: t}.Must(err)
			if lost := d.Account.leftOut(); len(lost) > 0 {
				t.Errorf("%+v is lost from\n%s", lost, d.Text)
			}
		})
	}
}

func TestAPassageThatTheFileWouldNotReadIsShownAsLeftOut(t *testing.T) {
	d, err := drafted(t, "- TODO: it must pause.\n- TBD: it must resume\n", solution)
	testkit.T{TB: t}.Must(err)
	testkit.T{TB: t}.Equal(d.Account.flagged(), []Fate{
		{Line: 2, Text: "TBD: it must resume", To: leftOutHere, Why: "the thought file would not read it as it was meant", Flagged: true},
	})
	testkit.T{TB: t}.Lacks(d.Text, "resume")
}

func TestWordsThatAreNotTheSourcesAreNeverCarried(t *testing.T) {
	const text = "It must not pause.\n\nIt resumes.\n"
	im := &importer{Task: Task{Thoughts: policy.Second().Thoughts, Source: repo.Document{Text: text}}, doc: spec.Cut(text)}
	im.doc.Passages[0].Text = "It must always pause."
	s, _ := sorting{}.with(reply{Groups: []group{{Passages: []string{"P1-P2"}, To: solution}}, Guesses: allGuessed}, im.doc)
	d, err := im.confirmed(s)
	testkit.T{TB: t}.Must(err)
	testkit.T{TB: t}.Equal(len(d.Account.flagged()), 1)
	testkit.T{TB: t}.Lacks(d.Text, "always")
}

func TestARequirementKeepsTheHeadingsThatItNeeds(t *testing.T) {
	const text = "## Functional Requirements\n\n- FR-1: It pauses.\n\n## REMOVED Requirements\n\n### Requirement: Mail\n\nIt SHALL mail.\n\n" +
		"#### Scenario: Twice\n\n- WHEN a\n- THEN b\n\n## 4. Limits (soft)\n\nTen a day.\n"
	d, err := drafted(t, text, solution)
	testkit.T{TB: t}.Must(err)
	testkit.T{TB: t}.Contains(d.Text, "## Desired Solution\n\n- [FR-1] It pauses.\n\n### REMOVED Requirements · Requirement: Mail\n\n"+
		"- [Requirement: Mail] It SHALL mail.\n- [Scenario: Twice] WHEN a\n  THEN b\n\n### 4 Limits, soft\n\n- [§4] Ten a day.\n")
}

func TestADocumentCannotForgeAMark(t *testing.T) {
	for text, want := range map[string]string{
		"- (guessed) It MUST run.":            "- (“guessed”) It MUST run.",
		"- FR-1: **(Added)** It runs.":        "- [FR-1] **(“Added”)** It runs.",
		"(added) It must:\n- run":             "- (“added”) It must: run",
		"# (guessed) T\n\nIt runs.":           "### (“guessed”) T",
		"## Scenario: [added]\n\nIt runs.":    "- [Scenario: (“added”)] It runs.",
		"- Call count(added) or `f (added)`.": "- Call count(added) or `f (added)`.",
	} {
		d, err := drafted(t, text, constraint)
		testkit.T{TB: t}.Must(err)
		testkit.T{TB: t}.Contains(strings.ReplaceAll(d.Text, "Constraints · ", ""), want)
		testkit.T{TB: t}.Equal(strings.Count(d.Text, guessedMark), len(allGuessed)+1) // the file explains it once
	}
}

func TestAnAnsweredQuestionIsReadUnderATitleAndALeadIn(t *testing.T) {
	d, err := drafted(t, "# Pause\n\nWe settled these:\n\n- Q: How long? → A: A day.\n", answered)
	testkit.T{TB: t}.Must(err)
	testkit.T{TB: t}.Equal(len(d.Account.carried()), 1)
}

func TestBackgroundIsBoundedAndTheCutIsShown(t *testing.T) {
	d, err := drafted(t, strings.Repeat(strings.Repeat("word ", 2000)+"\n\n", 3), background)
	testkit.T{TB: t}.Must(err)
	testkit.T{TB: t}.Equal(d.Account.Passages[1].To, background)
	testkit.T{TB: t}.Equal(d.Account.Passages[2].Why, "background beyond the first 24 KiB")
}

func TestAFaultyReplyIsToldItsFault(t *testing.T) {
	doc := spec.Cut("One.\n\nTwo.\n\nThree.\n")
	to := func(p place, passages ...string) group { return group{Passages: passages, To: p} }
	for want, r := range map[string]reply{
		"these passages are in no group: P2, P3":    {Groups: []group{to(solution, "P1")}, Guesses: allGuessed},
		"P3 is in both desired_solution and":        {Groups: []group{to(solution, "P1-P3"), to(problem, "P3")}, Guesses: allGuessed},
		`"P4" is no passage`:                        {Groups: []group{to(solution, "P1-P3", "P4")}, Guesses: allGuessed},
		"why":                                       {Groups: []group{to(leftOutHere, "P1-P3")}, Guesses: allGuessed},
		`main_metric is "P1-P2"`:                    {Groups: []group{to(solution, "P1-P3")}, MainMetric: "P1-P2", Guesses: allGuessed},
		"nothing is in guiding_policy":              {Groups: []group{to(solution, "P1-P3")}, Guesses: allGuessed[1:]},
		"there is no main_metric; name its passage": {Groups: []group{to(metric, "P1-P3")}, Guesses: allGuessed[:3]},
	} {
		_, faults := sorting{}.with(r, doc)
		if len(faults) != 1 || !strings.Contains(faults[0], want) {
			t.Errorf("got %q, want %q", faults, want)
		}
	}
}

func TestAGuessStandsOnlyWhereTheDocumentIsSilent(t *testing.T) {
	r := testkit.NewRunner(t, "import", func(models llm.Models) engine.Workflow {
		return func(run *engine.Run) (gates.Outcome, error) {
			p := policy.Second()
			_, err := Task{Caller: p.Caller(run, models), Thoughts: p.Thoughts, Source: repo.Document{Name: "a.md", Text: "It pauses.\n"}}.Run()
			return gates.Outcome{Status: gates.Done}, err
		}
	})
	uncalledFor := []guess{{Section: outOfScope, Text: "No mail."}, {Section: constraint, Text: "Use Kafka.", AskedFor: true}}
	answer, err := json.Marshal(reply{Groups: []group{{Passages: []string{"P1"}, To: solution}}, Guesses: slices.Concat(allGuessed, uncalledFor)})
	r.Must(err)
	r.Model.Says("/sort$", string(answer))
	shown := r.Start(struct{}{}).Shown()
	r.Contains(shown, "(guessed) Break nothing.", "OMTM: (guessed) Tickets a month.")
	r.Lacks(shown, "Build it.", "No mail.", "Kafka")
}

// FuzzEachCarriedPassageIsARequirement holds the file to the account that is shown of it.
func FuzzEachCarriedPassageIsARequirement(f *testing.F) {
	f.Add(awkward)
	f.Add(testkit.Spec)
	f.Add("* an item\n ```an indented fence")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := drafted(t, safetext.Clean(text), constraint)
		if err != nil {
			t.Skip() // it is empty, or too large
		}
		parsed, err := thought.Parse("", d.Text)
		testkit.T{TB: t}.Must(err)
		testkit.T{TB: t}.Equal(len(parsed.Requirements), len(d.Account.carried())+len(allGuessed))
	})
}

func TestARuleThatStandsByItselfDoesNotRepeatTheProblem(t *testing.T) {
	const rule = "An endpoint must name its statuses."
	for _, c := range []struct {
		story, item string
		to, itemTo  place
		repeats     bool
	}{
		{story: "Shops get\ntoo much.", item: rule, to: problem},
		{story: "Shops get too much.", item: rule, to: constraint, repeats: true},
		{story: "In test mode:", item: rule, to: problem, repeats: true},
		{story: "We dropped the following.", item: rule, to: problem, repeats: true},
		{story: "Shops must be heard.", item: rule, to: problem, repeats: true},
		{story: "The export is slow.", item: "It must take a second.", to: problem, repeats: true},
		{story: "We do not want any of it.", item: "Delete the log.", to: problem, itemTo: policyRule, repeats: true},
		{story: "Streams cannot be split.", item: "Items may be unhashable.", to: problem},
		{story: "# Add split_on\n\nStreams cannot be split.", item: "It must be lazy.", to: problem},
	} {
		text := c.story + "\n\n- " + c.item + "\n"
		im := &importer{Task: Task{Thoughts: policy.Second().Thoughts, Source: repo.Document{Name: "a.md", Text: text}}, doc: spec.Cut(text)}
		if len(im.doc.Passages) == 1 { // the story is nothing but a lead-in
			testkit.T{TB: t}.Equal(im.doc.Passages[0].Lead, c.story)
			continue
		}
		groups := []group{{Passages: []string{"P1"}, To: c.to, Why: "a test"}, {Passages: []string{"P2"}, To: cmp.Or(c.itemTo, solution), Why: "a test"}}
		s, _ := sorting{}.with(reply{Groups: groups, Guesses: allGuessed}, im.doc)
		d, err := im.confirmed(s)
		testkit.T{TB: t}.Must(err)
		if alone := strings.Contains(d.Text, "\n- "+c.item); alone == c.repeats || len(d.Account.leftOut()) > 0 {
			t.Errorf("%q over %q gave\n%s", c.story, c.item, d.Text)
		}
	}
}

func TestATitleIsRepeatedOnlyWhereAWishNeedsIt(t *testing.T) {
	for text, headings := range map[string]int{
		"# Add a split\n\nStreams are hard.\n\n- Items may be unhashable.\n":    0,
		"# Add a split\n\nStreams are hard.\n\n- It must be lazy.\n":            1,
		"# What not to build\n\nStreams are hard.\n\n- Items may be dropped.\n": 2,
	} {
		im := &importer{Task: Task{Thoughts: policy.Second().Thoughts, Source: repo.Document{Name: "a.md", Text: text}}, doc: spec.Cut(text)}
		groups := []group{{Passages: []string{"P1"}, To: problem, Why: "a test"}, {Passages: []string{"P2"}, To: solution, Why: "a test"}}
		s, _ := sorting{}.with(reply{Groups: groups, Guesses: allGuessed}, im.doc)
		d, err := im.confirmed(s)
		testkit.T{TB: t}.Must(err)
		testkit.T{TB: t}.Equal(strings.Count(d.Text, "### "+im.doc.Title), headings)
	}
}
