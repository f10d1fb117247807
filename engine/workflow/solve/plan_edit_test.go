package solve

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestAPlanIsReadBackFromItsText(t *testing.T) {
	is := testkit.T{TB: t}
	planned := stepReply{
		Description:  `# Make a << b, 2*3 and <T> match \*`,
		Verification: "grep -q '^# `a`' x.txt | test a\\<b",
		ObviousFix:   "**Files:** are <b>bold</b>",
		Files:        []string{"a_b.go", "__init__.py"},
		Risk:         []int{2},
		Proxy:        true,
		Irreversible: "1. A table goes.",
	}
	p := newPlan(3, planReply{Summary: "[Shift] it", Steps: []stepReply{planned}})
	same, err := p.edited(strings.ReplaceAll(p.text(), "\n", "\r\n"))
	is.Must(err)
	is.Equal(same.summary, p.summary)
	is.Equal(same.steps[0].stepReply, planned)

	more, err := p.edited(p.text() + "\n\n## Step 2: Say a << b\nand so on.\n```\ncd x\nmake\n```\n**Obvious fix:** Use \\d\nhere.\n")
	is.Must(err)
	is.Equal(more.steps[1].stepReply, stepReply{
		Description: "Say a << b and so on.", Verification: "cd x\nmake", ObviousFix: `Use \d here.`, Files: []string{}, Risk: []int{},
	})
}

func TestFaultsOfAnEditedPlan(t *testing.T) {
	const whole = "## Step\nDo it\n```\ntrue\n```\n"
	for text, want := range map[string]string{
		"Only words":                      "line 1: a plan has 1 to 10 steps",
		strings.Repeat(whole, 11):         "line 1: a plan has 1 to 10 steps",
		whole + "## Step 2\nNo command":   "line 6: give this step the command",
		"## Step 1\n```\ntrue\n```":       "line 1: say under this heading",
		"## Step 1\nUnclosed\n```\ntrue ": "line 1: give this step the command",
	} {
		_, err := (&plan{}).edited(text)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTheOperatorCorrectsAPlanWithNoModel(t *testing.T) {
	w := newWorkshop(t)
	w.input.Confirm = true
	w.plans(stepReply{Description: "Guess", Verification: "false"}, stepReply{Description: "Finish", Verification: "cat goal.txt", ObviousFix: "Wait"})
	w.acts("1", reachesGoal)
	at := w.solve()
	choice, _ := at.Gate.Editing()
	w.Overtaken(w.AnswerText(at, "edit", "## Step 1\nNo check"), "plan-approval")

	text := strings.NewReplacer("Guess", "Say done\n\n**Obvious fix:** Replace the words", "false", "grep done goal.txt").Replace(choice.Text)
	at = w.AnswerText(at, "edit", text)
	w.At(at, "command-approval") // for the planner's command, and not for the operator's
	w.Contains(at.Gate.Views[0].Text, "cat goal.txt")
	at = w.Answer(at, "run")
	w.Ended(at, gates.Done, "")
	w.Equal(w.Model.Count("/draft/|/research"), 1)
	w.Contains(w.Model.Prompt("attempt/1/act/1"), "Replace the words", "I corrected plan 1 by hand")
	w.Contains(at.Outcome.Summary, "You edited plan 1 by hand.", "1.1 Say done")
}

func TestJoiningTwoStepsDoesNotMakeThePlannersCommandsTheOperators(t *testing.T) {
	w := newWorkshop(t)
	w.input.Confirm = true
	w.plans(stepReply{Description: "Start", Verification: logsItsRun, ObviousFix: "Edit"}, stepReply{Description: "Finish", Verification: "cat goal.txt"})
	at := w.solve()
	choice, _ := at.Gate.Editing()
	at = w.AnswerText(at, "edit", strings.Replace(choice.Text, "## Step 2", "", 1))
	w.Equal(w.Read("../log"), "")
	w.At(at, "command-approval")
}
