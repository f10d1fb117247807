package clarify

import (
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/thought"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	newFile = "Thoughts/pause-webhooks_THOUGHT.md"
	oldFile = testkit.ThoughtFile
	// The scripted drafter proposes a new Guiding Policy for any change to the old file.
	change    = "Allow a loss in test mode"
	newPolicy = "except in test mode"
)

var newIdea = Input{Idea: "Pause webhooks"}

func newRunner(t *testing.T) *testkit.Runner {
	t.Helper()
	r := testkit.NewRunner(t, "clarify", Workflow)
	r.Header.Revision = Revisions(r.Model.Models()).Latest()
	return r
}

// printed is the result as another program would read it, so it shares no type with the code.
type printed struct {
	Thought   string
	Sections  []string
	Interview []printedExchange
}

type printedExchange struct{ Question, Answer string }

func resultOf(r *testkit.Runner, at testkit.Stop) printed {
	r.Helper()
	var got printed
	r.Result(at, &got)
	return got
}

func viewIDs(g *gates.Gate) []string {
	var ids []string
	for _, v := range g.Views {
		ids = append(ids, v.ID)
	}
	return ids
}

func TestAnIdeaBecomesALockedThoughtFile(t *testing.T) {
	r := newRunner(t)
	at := r.Start(newIdea)
	r.At(at, "question", "A", "B", "other", "skip")
	r.Contains(at.Shown(), "What should happen to events during a pause?", "Each event is sent once")
	at = r.Answer(at, "B")
	at = r.AnswerText(at, "other", "Remind them after a day.")
	for _, title := range []string{
		"Accept the Problem? · 1 of 7",
		"Accept the Guiding Policy? · 2 of 7",
		"Accept the Desired Outcome? · 3 of 7",
		"Accept the Desired Solution? · 4 of 7",
		"Accept the Scope? · 5 of 7",
		"Accept the Q&A? · 6 of 7",
		"Accept the Metrics? · 7 of 7",
	} {
		r.At(at, "section")
		r.Equal(testkit.ChoiceIDs(at.Gate)[:3], []string{"lock", "edit", "request-changes"})
		r.Equal(at.Gate.Title, title)
		r.Equal(r.Read(newFile), "")
		at = r.Answer(at, "lock")
	}
	r.Ended(at, gates.Done, "")
	r.Equal(resultOf(r, at), printed{
		Thought:  newFile,
		Sections: []string{"Problem", "Guiding Policy", "Desired Outcome", "Desired Solution", "Scope", "Q&A", "Metrics"},
		Interview: []printedExchange{
			{Question: "What should happen to events during a pause?", Answer: "They are dropped."},
			{Question: "What if a customer forgets to end a pause?", Answer: "Remind them after a day."},
		},
	})
	r.Equal(at.Outcome.Offers[0].Handoff, gates.Handoff{Workflow: "solution", File: newFile})
	r.Equal(r.Model.Count("^interview$|^drafts$"), 2)
	text := r.Read(newFile)
	r.Contains(text, "A: They are dropped.", "A: Remind them after a day.", "scripted")
	r.Equal(strings.Count(text, "<!-- locked: "+at.Session+" "), 4)
	_, err := thought.Parse(newFile, text)
	r.Must(err)
}

func TestAcceptAllTakesTheRestAsItIsShown(t *testing.T) {
	r := newRunner(t)
	at := r.AnswerText(r.Until(r.Start(newIdea), "section"), "edit", "Shops lose events.")
	r.At(at, "section", "lock", "edit", "request-changes", "accept-all", "edit-in-place")
	r.Equal(at.Gate.Choices[3].Label, "Accept all: this and the 5 sections after it")
	at = r.Answer(at, "accept-all")
	r.Ended(at, gates.Done, "")
	r.Equal(len(resultOf(r, at).Sections), 7)
	r.Contains(r.Read(newFile), "Shops lose events.", "A pause at one shop never delays another.", "OMTM: support tickets")
	r.Equal(strings.Count(r.Read(newFile), "<!-- locked: "), 4)
}

func TestTheLastSectionHasNoAcceptAll(t *testing.T) {
	r := newRunner(t)
	r.At(r.Until(r.Start(newIdea), "7 of 7"), "section", "lock", "edit", "request-changes", "edit-in-place")
}

func TestAcceptAllTouchesOnlyTheSectionsThatWerePicked(t *testing.T) {
	r := newRunner(t)
	at := r.Answer(r.Start(Input{From: oldFile, Idea: change}), "guiding-policy", "metrics")
	r.Equal(resultOf(r, r.Answer(at, "accept-all")).Sections, []string{"Guiding Policy", "Metrics"})
}

func TestASkippedQuestionStaysOpen(t *testing.T) {
	r := newRunner(t)
	at := r.Finish(r.Answer(r.Start(newIdea), "skip"))
	r.Equal(resultOf(r, at).Interview[0].Answer, "")
	r.Contains(r.Read(newFile), "Q: What should happen to events during a pause?\n\nQ: What if")
}

func TestAnEditThatLeavesAFieldInvalidComesBackWithItsText(t *testing.T) {
	r := newRunner(t)
	at := r.Until(r.Start(newIdea), "Accept the Metrics")
	at = r.AnswerText(at, "edit", "Fewer tickets")
	r.At(at, "section")
	r.Contains(at.Shown(), "Not accepted", "no OMTM line")
	r.Equal(at.Gate.Choices[1].Text, "Fewer tickets")
	at = r.AnswerText(at, "edit", "OMTM: tickets a month\n\n# Not a heading")
	r.Ended(at, gates.Done, "")
	r.Contains(thought.Body(r.Read(newFile), "Metrics"), "OMTM: tickets a month", "Not a heading")
}

func TestARedraftSparesSettledSectionsAndTheOperatorsAnswers(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("/redraft$", "A shop that takes its server down", "Another problem")
	at := r.Until(r.Start(newIdea), "Accept the Guiding Policy")
	at = r.AnswerText(at, "request-changes", "Be stricter.")
	r.Contains(r.Model.Prompt("section/guiding-policy/1/redraft"), "Be stricter.", "These are settled, and cannot change: Problem.")
	r.Equal(viewIDs(at.Gate), []string{"guiding-policy", "changes", "file"})
	r.Finish(at)
	r.Contains(r.Read(newFile), "a model would act on your note", "A: They are kept, and sent when the pause ends.")
	r.Lacks(r.Read(newFile), "Another problem", "Who may pause an endpoint?")
}

func TestTheQAIsDraftedOnlyWhenItIsSentBack(t *testing.T) {
	r := newRunner(t)
	at := r.Until(r.Start(newIdea), "Accept the Q&A")
	r.Finish(r.AnswerText(at, "request-changes", "Say who may pause."))
	r.Contains(thought.Body(r.Read(newFile), "Q&A"),
		"Q: Who may pause an endpoint?\nA: Anyone who can edit it.", "during a pause? [✓]\nA: They are kept, and sent when the pause ends.")
}

func TestDraftsThatMakeNoCompleteFileGoBackToTheModel(t *testing.T) {
	for name, c := range map[string]struct{ field, fault string }{
		"no problem": {field: "problem", fault: "the file has an empty problem"},
		"no metrics": {field: "metrics", fault: "the file with your drafts"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.Model.Swaps("^drafts$", `"`+c.field+`":"[^"]*"`, `"`+c.field+`":""`)
			r.Until(r.Start(newIdea), "Accept the Problem")
			r.Contains(r.Model.Prompt("drafts/repair/1"), "That reply cannot be used:\n\n- "+c.fault)
		})
	}
}

func TestARevisionTouchesOnlyTheSectionsThatAreLocked(t *testing.T) {
	r := newRunner(t)
	before := r.Read(oldFile)
	at := r.Start(Input{From: oldFile, Idea: change})
	r.At(at, "section-pick", "problem", "guiding-policy", "desired-outcome", "desired-solution", "scope", "q-and-a", "metrics")
	ticked := slices.DeleteFunc(slices.Clone(at.Gate.Choices), func(c gates.Choice) bool { return !c.Selected })
	r.Equal(ticked, []gates.Choice{{ID: "guiding-policy", Label: "Guiding Policy", Next: "A change is proposed.", Selected: true}})
	at = r.Answer(at, "guiding-policy", "scope")
	r.At(at, "section", "lock", "edit", "request-changes", "keep", "accept-all", "edit-in-place")
	r.Equal(viewIDs(at.Gate), []string{"dropped", "guiding-policy", "against", "file"})
	at = r.Answer(r.Answer(at, "lock"), "keep")
	r.Equal(resultOf(r, at).Sections, []string{"Guiding Policy"})
	above, _, _ := strings.Cut(before, "## Guiding Policy")
	_, below, _ := strings.Cut(before, "## Desired Outcome")
	r.Contains(r.Read(oldFile), above, newPolicy, below)
}

func TestPickingNoSectionChangesNothing(t *testing.T) {
	r := newRunner(t)
	before := r.Read(oldFile)
	at := r.Answer(r.Start(Input{From: oldFile, Idea: change}))
	r.Equal(at.Outcome.Message, "Nothing was changed. "+oldFile+" is ready for `gatehouse solution`.")
	r.Equal(r.Read(oldFile), before)
}

func TestABlankFileNeedsNoModelAndItsLockedFieldsAreAskedInAnyCase(t *testing.T) {
	r := newRunner(t)
	blank := Input{Idea: "Pause webhooks", Blank: true}
	r.Equal(r.Start(blank).Files, []string{newFile})
	r.Equal(r.Start(blank).Files, []string{"Thoughts/pause-webhooks-2_THOUGHT.md"})
	r.Equal(r.Model.Count(""), 0)
	at := r.Answer(r.Start(Input{From: newFile}))
	r.At(at, "section", "lock", "edit", "request-changes", "accept-all", "edit-in-place")
	r.Equal(resultOf(r, r.Finish(at)).Sections, []string{"Guiding Policy", "Desired Outcome", "Desired Solution", "Metrics"})
}

func TestAnEditToTheFileDuringTheSessionIsAskedAbout(t *testing.T) {
	for choice, interviews := range map[string]int{"continue": 1, "restart": 2} {
		t.Run(choice, func(t *testing.T) {
			r := newRunner(t)
			at := r.Start(Input{From: oldFile, Idea: change})
			r.Write(oldFile, r.Read(oldFile)+"\nA line of my own.\n")
			at = r.Answer(at, "guiding-policy")
			r.Overtaken(at, "input-changed", "restart", "continue")
			r.Contains(at.Shown(), "+A line of my own.")
			at = r.Answer(at, choice)
			r.At(at, "section-pick")
			r.Finish(r.Answer(at, "guiding-policy"))
			r.Contains(r.Read(oldFile), newPolicy, "A line of my own.")
			r.Equal(r.Model.Count("^interview$"), interviews)
		})
	}
}

func TestASessionOfALaterRevisionIsRefused(t *testing.T) {
	r := newRunner(t)
	r.Header.Revision = Revisions(r.Model.Models()).Latest() + 1
	r.Ended(r.Start(newIdea), gates.Failed, "journal_too_new")
}

func TestEveryRequestAndCommentReachesEveryLaterDraft(t *testing.T) {
	r := newRunner(t)
	at := r.Give(r.Start(newIdea), gates.Answer{Choices: []string{"A"}, Comments: []gates.Comment{{Text: "Shops are small."}}})
	at = r.AnswerText(r.Until(at, "Accept the Problem"), "request-changes", "Never say customer.")
	at = r.AnswerText(at, "request-changes", "Be short.")
	r.AnswerText(r.Until(at, "Accept the Scope"), "request-changes", "Add a limit.")
	r.Contains(r.Model.Prompt("scope/1/redraft"), "Shops are small.", "Of Problem: Never say customer.", "Of Problem: Be short.", "Add a limit.")
}

func TestASectionIsEditedInPlace(t *testing.T) {
	r := newRunner(t)
	at := r.Until(r.Start(newIdea), "Accept the Metrics")
	choice, _ := at.Gate.Editing()
	r.Equal(choice.Text, at.Gate.Views[0].Text)
	for _, faulty := range []string{"Fewer tickets", choice.Text + "\n\n## More", choice.Text + "\n\n```"} {
		r.Equal(r.AnswerText(at, choice.ID, faulty).Untaken, true)
	}
	r.Ended(r.AnswerText(at, choice.ID, choice.Text+", if a << b"), gates.Done, "")
	r.Equal(thought.Body(r.Read(newFile), "Metrics"),
		"OMTM: support tickets a month about events lost in maintenance\nSecondary: pauses a month, if a << b")
}

func TestTheDrafterIsShownTheTextItself(t *testing.T) {
	const text = "a << b | 2*3 in __init__ of List<T>"
	r := newRunner(t)
	r.Model.Swaps("^interview$", `"learned":"`, `"learned":"Learned `+text+` `)
	r.Model.Swaps("^drafts$", `"problem":"`, `"problem":"Drafted `+text+` `)
	at := r.AnswerText(r.Start(Input{Idea: "Idea " + text}), "other", "Answer "+text)
	r.AnswerText(r.Until(at, "section"), "request-changes", "Shorter.")
	r.Contains(r.Model.Prompt("/redraft$"), "Learned "+text, "Drafted "+text, "A: Answer "+text, "# Idea\n\nIdea "+text)
	r.Lacks(r.Model.Prompt("/redraft$"), "&lt;")
}
