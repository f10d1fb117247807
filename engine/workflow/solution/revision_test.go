package solution

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

// trialRevision is made as a later revision would be: of the first, with other values and a step of its own.
func trialRevision() revision {
	rev := revision1()
	rev.Panel = func(verify.Rigor, verify.Class) []verify.Seat {
		return []verify.Seat{{Name: "capable-1", Tier: llm.Capable, Binding: true}}
	}
	rev.Agent.Look.Turns = 1
	rev.Agent.Look.ToolCalls = 1
	rev.variations = rev.variations[:1]
	rev.steps = func(s *session, last verdict) []step {
		if last == designChecked {
			return []step{s.listRisks, s.writeDraft, s.approveDesign}
		}
		return steps1(s, last)
	}
	return rev
}

type risks struct {
	Risks []string `json:"risks"`
}

func (s *session) listRisks() (verdict, error) {
	reply, err := judge(s, agent.Task[risks]{Key: s.round.key + "/risks", Role: "Risks", Tier: llm.Capable, Prompt: s.draft.text()})
	s.draft.ChangeLog = append(s.draft.ChangeLog, reply.Value.Risks...)
	return goOn, err
}

func withTrialRevision(models llm.Models) engine.Workflow {
	return append(Revisions(models), trialRevision().workflow(models)).Run
}

// keys returns the type and key of each of a session's records, sorted because parallel calls land in any order.
func (s *sample) keys(at testkit.Stop) []string {
	var keys []string
	for _, moment := range s.History(at) {
		keys = append(keys, moment.Type+" "+moment.Key)
	}
	slices.Sort(keys)
	return keys
}

// timeOrDigest matches a date, a time, the digest of a gate that an approval names, and
// the record's own digest, which covers the others.
var timeOrDigest = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:]+Z)?|\b[0-9a-f]{12}\b|\b[0-9a-f]{64}\b`)

// record returns the design file without what differs from run to run.
func (s *sample) record() string { return timeOrDigest.ReplaceAllString(s.Read(designFile), "…") }

func TestASessionOfRevision1FinishesUnchangedBesideOneOfALaterRevision(t *testing.T) {
	const risk = "Scripted: the outbox may grow."
	s := newSample1(t, rivals, twoSeats, repository)
	s.Model.Says("/risks", `{"risks":["`+risk+`"]}`)
	old := s.start()

	// The same session, finished in a copy of the project with no other revision about.
	alone := &sample{Runner: testkit.NewWorld(t).Runner("solution", Workflow), features: s.features}
	alone.Header.Revision = 1
	alone.mend()
	for _, name := range []string{thoughtFile, designFile, testkit.JournalOf(old.Session)} {
		alone.Write(name, s.Read(name))
	}
	alone.Finish(old)

	s.Workflow = withTrialRevision
	s.Header.Revision = Revisions(llm.Models{}).Latest() + 1
	s.input.Thought = "Other/webhook-retries_THOUGHT.md"
	s.input.Capable = 0
	s.Write(s.input.Thought, s.Read(thoughtFile))
	later := s.start()
	s.At(later, "design-approval")
	s.Contains(later.Shown(), risk)

	s.Finish(old)
	s.Equal(s.keys(old), alone.keys(old))
	s.Equal(s.record(), alone.record())
	s.Contains(strings.Join(s.keys(old), "\n"),
		"design/1/candidate/c1/look/1/tool/2", "design/1/candidate/c1/look/2", "final/check/1/checker/advisory-1")
	s.Lacks(s.Read(designFile), risk)

	s.Finish(later)
	keys := strings.Join(s.keys(later), "\n")
	s.Contains(keys, "design/1/risks", "design/1/candidate/c1/look/1/tool/1", "final/check/1/checker/capable-1")
	s.Lacks(keys, "/tool/2", "/look/2", "routine-1", "advisory-1")
	s.Contains(s.Read("Other/webhook-retries_DESIGN.md"), risk, "**Status:** chosen", "Final output: gate (--opus 1)")
}

func TestASessionCannotGoOnUnderAnotherRevision(t *testing.T) {
	s := newSample1(t)
	at := s.start()
	s.Workflow = trialRevision().workflow
	s.Ended(s.Resume(at), gates.Failed, "journal_diverged")
	s.Workflow = withTrialRevision
	s.At(s.Resume(at), "design-approval")
}

func TestASessionOfANewerRevisionIsRefused(t *testing.T) {
	s := newSample(t)
	s.Header.Revision = Revisions(llm.Models{}).Latest() + 1
	s.Ended(s.start(), gates.Failed, "journal_too_new")
	s.Equal(s.Model.Count(""), 0)
}

// renameChoice makes a session of the records, which end with a gate and its answer. It is
// as if that choice had once had an id that the code no longer knows.
func (s *sample) renameChoice(records []store.Record, choice string) testkit.Stop {
	s.Helper()
	id := store.NewID()
	journal, _, err := store.At(s.Dir).Create(id, records[0].Data)
	s.Must(err)
	defer journal.Close()
	rename := strings.NewReplacer(`"id":"`+choice+`"`, `"id":"retired"`, `"choices":["`+choice+`"]`, `"choices":["retired"]`)
	gateAt := len(records) - 2
	for i := 1; i < len(records); i++ {
		data := string(records[i].Data)
		if i >= gateAt {
			data = rename.Replace(data)
		}
		_, err := journal.Append(records[i].Type, records[i].Key, json.RawMessage(data))
		s.Must(err)
	}
	return testkit.Stop{State: gates.State{Session: id}}
}

func TestPromise1_AChoiceThatTheCodeDoesNotKnowIsNeverAnApproval(t *testing.T) {
	s := newSample(t, guesses)
	at := s.start()
	s.Edit(thoughtFile, "Thirty days", "Ninety days")
	s.Edit(designFile, "for 60 seconds", "for 5 minutes")
	at = s.Resume(at)
	choices := []string{"continue", "set-aside", "approve", "approve", "reject", "review", "A1", "other", "continue"}
	for _, choice := range choices {
		answer := gates.Answer{Choices: []string{choice}}
		if choice == "other" {
			answer.Text = "About 200 a second."
		}
		at = s.Give(at, answer)
	}
	s.Ended(at, gates.Done, "")
	calls := s.Model.Count("")
	files := s.Files()

	records, err := store.At(s.Dir).Read(at.Session)
	s.Must(err)
	answered := 0
	for i, record := range records {
		if record.Type != "answer" {
			continue
		}
		refused := s.Resume(s.renameChoice(records[:i+1], choices[answered]))
		s.Ended(refused, gates.Failed, "journal_diverged")
		s.Contains(refused.Err.Message, `"retired"`)
		answered++
	}
	s.Equal(answered, 9)
	s.Equal(s.Model.Count(""), calls)
	s.Equal(s.Files(), files)
}
