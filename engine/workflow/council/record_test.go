package council

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

func TestARecordGivesUpItsNumberToOneThatWasWrittenFirst(t *testing.T) {
	const ours = "-read-from-postgres-a-status-shows-within-a-second.md"
	r := newRunner(t)
	at := r.convene()

	// The number is picked, and then the write fails for want of its lock.
	r.Write(".gatehouse/locks", "in the way")
	at = r.AnswerText(at, "A", "It is simpler.")
	r.Ended(at, gates.Failed, "write_failed")
	r.Must(os.Remove(filepath.Join(r.Dir, ".gatehouse/locks")))

	r.Write("docs/decisions/0001-a-rival.md", "x")
	r.Equal(r.Resume(at).Files, []string{"docs/decisions/0002" + ours})
}

// decide gives a decision, and returns the text of its record.
func (r *runner) decide(at testkit.Stop, letter string) string {
	r.Helper()
	return r.Read(r.AnswerText(at, letter, "It is simpler.").Files[0])
}

func TestARecordsTitleNamesTheDecision(t *testing.T) {
	r := newRunner(t)
	r.input.Approaches[1] = "Keep a cache, e.g. Redis. It expires in a second."
	r.Contains(r.decide(r.convene(), "B"), "\n# Keep a cache, e.g. Redis: A status shows within a second\n")

	r.input.Title = "Where statuses are read"
	at := r.AnswerText(r.convene(), "A", "It is simpler.")
	r.Equal(at.Files, []string{"docs/decisions/0002-where-statuses-are-read-read-from-postgres.md"})
	r.Contains(r.Read(at.Files[0]), "\n# Where statuses are read: Read from Postgres\n")
}

func TestTheOperatorsOwnDecisionIsRecordedWhole(t *testing.T) {
	r := newRunner(t)
	long := strings.Repeat("and then some more ", 30) + "to the end"
	approach := "A replica\n\n- one to a region\n- " + long
	reason := "it gives both:\n\n1. headroom\n2. " + long
	at := r.AnswerText(r.AnswerText(r.convene(), "other", approach), "other", reason)
	r.Contains(r.Read(at.Files[0]), "\n# A replica: A status", "> - one to a region\n> - "+long, "> 1. headroom\n> 2. "+long,
		"the council did not weigh it")
	var got struct {
		Decision struct{ Approach, Rationale string }
	}
	r.Result(at, &got)
	r.Equal(got.Decision.Approach, approach)
	r.Equal(got.Decision.Rationale, reason)
}

func TestARecordClaimsOnlyWhatItGot(t *testing.T) {
	pausedAfterRound1 := func(r *runner) testkit.Stop {
		at := r.paused(r.Start(r.input), gates.Answer{Choices: []string{"start"}})
		return r.paused(at, gates.Answer{Choices: []string{"continue"}})
	}
	for name, c := range map[string]struct {
		debate      func(*runner) testkit.Stop
		says, lacks string
	}{
		"a member that never answered": {
			debate: func(r *runner) testkit.Stop {
				r.Model.Says("member/risk-security", "no")
				return r.convene()
			},
			says: "risk-security lens was absent, and took no position", lacks: "maintainability, risk-security",
		},
		"a member that fell silent": {
			debate: func(r *runner) testkit.Stop {
				r.Model.Says("round/2/member/risk-security", "no")
				return r.convene()
			},
			says: "its case is from an earlier round", lacks: "took no position",
		},
		"a seat that was dropped": {
			debate: func(r *runner) testkit.Stop {
				at := r.Answer(r.Answer(pausedAfterRound1(r), "seats"), "performance", "maintainability")
				return r.Answer(at, "continue")
			},
			says: "dropped the risk-security lens", lacks: "maintainability, risk-security",
		},
		"a debate that was cut short": {
			debate: func(r *runner) testkit.Stop {
				return r.Answer(r.AnswerText(pausedAfterRound1(r), "rounds", "1"), "continue")
			},
			says: "the operator ended the debate early", lacks: "round cap",
		},
		"no challenge": {
			debate: func(r *runner) testkit.Stop {
				r.converges("2")
				return r.convene()
			},
			says: "No model outside the council challenged", lacks: "stood up",
		},
		"a challenge with no verdict": {
			debate: func(r *runner) testkit.Stop {
				r.converges("1")
				r.Model.Says("/challenge", "nonsense")
				return r.convene()
			},
			says: "was not confirmed by its challenge", lacks: "stood up",
		},
		"no repository": {
			debate: func(r *runner) testkit.Stop {
				r.input.NoRepo = true
				return r.convene()
			},
			says: "No member saw the code", lacks: "does not bear out",
		},
		"an approach that only its author weighed": {
			debate: func(r *runner) testkit.Stop {
				r.input.Rounds = 1
				r.proposesPush()
				return r.convene()
			},
			says: "The performance lens proposed it in round 1, and no other member weighed it.", lacks: "early",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			record := r.decide(c.debate(r), "A")
			r.Contains(record, c.says)
			r.Lacks(record, c.lacks)
		})
	}
}

func TestAPlanLosesNoLine(t *testing.T) {
	for name, plan := range map[string]string{
		"no last line end": "# Plan\n\n<!-- mine -->\n\n## Decision: an earlier one\n\n| a | b |\n|---|---|  ",
		"mixed line ends":  "\xEF\xBB\xBF---\r\nx: 1\n---\r\n\r\n```\r\n# code\r\n```\r\n\r\n\r\n",
		"UTF-16":           "\xFF\xFE#\x00 \x00P\x00\r\x00\n\x00",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.input.Plan = "PLAN.md"
			r.Write("PLAN.md", "# It is rewritten while the council sits\n")
			at := r.convene()
			r.Write("PLAN.md", plan)
			saved := r.decide(at, "A")
			r.Equal(saved[:len(plan)], plan)
			file, err := store.DecodeText("PLAN.md", []byte(saved))
			r.Must(err)
			r.Contains(file.Text, "\n\n## Decision: Read from Postgres: A status")
		})
	}
}

func TestEachEndingSaysWhatComesNext(t *testing.T) {
	r := newRunner(t)
	decision := r.convene()
	at := r.Answer(decision, "undecided")
	r.Contains(at.Outcome.Message, "To decide later", "`gatehouse rewind "+at.Session+"`")
	calls := r.Model.Count("")
	at = r.AnswerText(r.Rewind(decision), "A", "It is simpler.")
	r.Equal(r.Model.Count(""), calls)
	r.Equal(at.Outcome.Offers[0].Handoff, gates.Handoff{
		Workflow: "design",
		Title:    r.input.Outcome,
		Text:     "A status shows within a second. The approach has been decided: Read from Postgres",
		Context:  at.Files[0],
	})

	r.input.Delegated = true
	r.Equal(len(r.AnswerText(r.convene(), "A", "It is simpler.").Outcome.Offers), 0)
}

func TestALongApproachEndsAtAClauseInTheTitle(t *testing.T) {
	r := newRunner(t)
	r.input.Approaches[1] = "Query a replica: one helper, which both builders share, sends each read of a status there"
	r.Contains(r.decide(r.convene(), "B"), "\n# Query a replica: A status shows within a second\n")
}

func TestACouncilThatAStalemateCalledNeitherWarnsOfItsQuestionNorRepeatsIt(t *testing.T) {
	r := newRunner(t)
	r.input.Delegated = true
	r.input.Title = "Whether to read from Postgres"
	r.input.Outcome = r.input.Title
	r.Lacks(r.Start(r.input).Shown(), "names an approach")
	r.Contains(r.decide(r.convene(), "A"), "\n# Read from Postgres\n")
}
