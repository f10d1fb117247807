package solution

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const (
	recommendedAnswer = "No. A disabled endpoint is shown on the dashboard, where the customer can turn it on again."
	secondAnswer      = "Yes, once, when the endpoint is disabled."
)

func soundQuestion(open, words string) question {
	return question{Open: open, Question: words, Why: "It is cheaper.", Options: []option{
		{Answer: "No.", Cost: "Nobody is told."},
		{Answer: "Yes.", Cost: "A mail service."},
	}}
}

var twoOpen = []string{"Mail them?", "Text them?"}

func TestQuestionFaults(t *testing.T) {
	sound := func() surveyed {
		return surveyed{Questions: []question{soundQuestion("Q1", "Mail?"), soundQuestion("Q2", "Text?")}}
	}
	runFaultCases(t, sound, func(v *surveyed) []string { return v.settleQuestions(twoOpen) }, []faultCase[surveyed]{
		{name: "sound", spoil: func(*surveyed) {}},
		{name: "one left out", spoil: func(v *surveyed) { v.Questions = v.Questions[:1] }, want: []string{"questions leaves out Q2"}},
		{
			name:  "one given twice",
			spoil: func(v *surveyed) { v.Questions = append(v.Questions, v.Questions[0]) },
			want:  []string{"questions lists Q1 more than once"},
		},
		{
			name:  "one option",
			spoil: func(v *surveyed) { v.Questions[0].Options = v.Questions[0].Options[:1] },
			want:  []string{`the question "Mail?" needs at least two options`},
		},
		{
			name:  "an empty option",
			spoil: func(v *surveyed) { v.Questions[0].Options[1] = option{} },
			want:  []string{`an option of the question "Mail?" has an empty answer`, `an option of the question "Mail?" has an empty cost`},
		},
		{
			name:  "no reason",
			spoil: func(v *surveyed) { v.Questions[1].Why = "" },
			want:  []string{`the question "Text?" has an empty why_the_first`},
		},
	})
}

func TestTheOperatorsQuestionsComeFirstAndTheSurveyorsAreFew(t *testing.T) {
	is := testkit.T{TB: t}
	wide := soundQuestion(none, "own 1")
	wide.Options = append(wide.Options, wide.Options[0], wide.Options[1], option{})
	v := surveyed{open: twoOpen, Questions: []question{
		wide, soundQuestion("Q2", "Text?"), soundQuestion(none, "own 2"), soundQuestion(none, "own 3"),
		soundQuestion(none, "own 4"), soundQuestion("Q1", "Mail?"),
	}}
	is.Equal(len(v.settleQuestions(twoOpen)), 0)
	var got []string
	for _, a := range v.recommendations() {
		got = append(got, strings.Join([]string{a.ID, a.Question, a.Text, a.asWritten}, "|"))
	}
	is.Equal(got, []string{"A1|Mail?|No.|Mail them?", "A2|Text?|No.|Text them?", "A3|own 1|No.|", "A4|own 2|No.|", "A5|own 3|No.|"})
	is.Equal(len(v.Questions[2].Options), 4)
}

func TestEachChoiceAtAQuestionGivesItsOwnAnswer(t *testing.T) {
	is := testkit.T{TB: t}
	a := assumption{Text: "No.", Options: []option{{Answer: "No."}, {Answer: "Once."}, {Answer: "Daily."}}}
	is.Equal(testkit.ChoiceIDs(new(questionGate(a, 1, 1))), []string{"keep", "other", "B", "C"})
	for choice, want := range map[string]string{"keep": "No.", "other": "My words.", "B": "Once.", "C": "Daily."} {
		r, err := a.ruled(gates.Answer{Choices: []string{choice}, Text: "My words."})
		is.Must(err)
		is.Equal(r.words(), want)
	}
	_, err := a.ruled(gates.Answer{Choices: []string{"D"}})
	is.Equal(err != nil, true)
}

func TestWithNothingToAskNoGateOpensBeforeTheDesign(t *testing.T) {
	s := newSample(t, repository)
	s.At(s.start(), "design-approval")
	s.Equal(s.Model.Count("^survey$"), 1)
}

func TestAnAnswerReachesEveryPromptAtOnceAndTheFileOnApproval(t *testing.T) {
	s := newSample(t, repository, openQuestion)
	s.Model.Swaps("^survey$", emailQuestion, "Is mail wanted?")
	hash := s.hash()
	at := s.start()
	s.At(at, "assumptions", "accept-all", "review")
	s.Contains(s.view(at, "assumptions"), emailQuestion, recommendedAnswer, secondAnswer, "A mail service")
	s.Contains(s.view(at, "design"), "A carrier's scan calls", "Prefer a duplicate to a loss.")
	s.Equal(s.Model.Count("^design/"), 0)

	at = s.Answer(s.Answer(at, "review"), "A1")
	s.At(at, "assumption", "keep", "other", "B")
	at = s.Answer(s.Answer(at, "B"), "re-roll")
	s.At(at, "design-approval")
	s.Lacks(s.Read(thoughtFile), secondAnswer, "origin:")

	at = s.Answer(at, "approve")
	s.At(at, "slice-approval")
	_, below, _ := strings.Cut(s.Read(thoughtFile), "Q: "+emailQuestion+"\n")
	answerLine, _, _ := strings.Cut(below, "\n")
	s.Contains(answerLine, secondAnswer, "SID:"+at.Session)

	s.Finish(at)
	s.Equal(strings.Count(s.Read(thoughtFile), emailQuestion), 1)
	s.Equal(strings.Count(s.Read(thoughtFile), secondAnswer), 1)
	s.Equal(s.hash(), hash)
	s.Contains(s.Read(designFile), secondAnswer+" (the operator's choice)")
	for _, c := range s.Model.Made("^design/") {
		s.Contains(material(c.Prompt(), "requirements"), secondAnswer)
		s.Lacks(c.Prompt(), recommendedAnswer)
	}

	s.mend()
	s.At(s.start(), "design-approval") // the next session has nothing to ask
}

func TestTheSurveyorsOwnQuestionGoesToTheEndOfTheQA(t *testing.T) {
	s := newSample(t, repository)
	s.Model.Swaps("^survey$", `"questions":\[\]`, `"questions":[{"open_question":"none","question":"Are old scans sent?",`+
		`"why_the_first":"It is less work.","options":[{"answer":"Only new ones.","cost":"A gap."},{"answer":"All.","cost":"A backfill."}]}]`)
	at := s.Answer(s.Answer(s.start(), "review"), "A1")
	s.Finish(s.AnswerText(at, "other", "Those of the last week."))
	s.Contains(s.given("/candidate/c1", "requirements"), "Those of the last week.")
	_, below, _ := strings.Cut(s.Read(thoughtFile), "whether delivered or not.")
	added, _, _ := strings.Cut(below, "## Metrics")
	s.Contains(added, "Are old scans sent?", "Those of the last week.")
}

func TestAStandaloneSessionUsesItsAnswersAndWritesNone(t *testing.T) {
	s := newSample(t, openQuestion)
	s.input.Surface = Standalone
	before := s.Files()
	s.Finish(s.start())
	s.Contains(s.given("/candidate/c1", "requirements"), recommendedAnswer)
	s.Equal(s.Files(), before)
}
