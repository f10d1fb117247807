package agent_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const fine = `{"verdict":"fine"}`

// A consulting is a workflow of one judgment that looks and replies in one conversation.
type consulting struct {
	*testkit.Runner
	reading agent.Reading
	window  int
	task    agent.Task[opinion]
}

func newConsulting(t *testing.T) *consulting {
	w := &consulting{
		reading: agent.Reading{Turns: 2, Calls: 3, Bytes: 50_000},
		task:    agent.Task[opinion]{Key: "opinion", Role: "Reviewer", Shared: "The sources.", Looks: true},
	}
	w.Runner = testkit.NewRunner(t, "toy", w.workflow)
	w.Write("long.txt", strings.Repeat(strings.Repeat("x", 195)+"\n", 20))
	return w
}

func (w *consulting) workflow(models llm.Models) engine.Workflow {
	models.Window = w.window
	return func(run *engine.Run) (gates.Outcome, error) {
		caller := agent.Caller{Run: run, Models: models, Policy: agent.Policy{Repairs: 2, Reading: w.reading}}
		grounded, err := caller.Ground(agent.Grounding{})
		if err != nil {
			return gates.Outcome{}, err
		}
		if _, err := agent.Do(caller, w.task); err != nil {
			return gates.Outcome{}, err
		}
		_, err = engine.Ask(run, "gate", gates.Gate{Kind: "approval", Why: caller.Sight(grounded), Choices: []gates.Choice{{ID: "approve"}}})
		return gates.Outcome{Status: gates.Done}, err
	}
}

// plays gives each request the next move, and fine once they are used up.
func (w *consulting) plays(moves ...func(*testkit.Call)) {
	w.Model.On("", func(c *testkit.Call) {
		c.Reply = fine
		if n := w.Model.Count(""); n <= len(moves) {
			moves[n-1](c)
		}
	})
}

func reads(n int) func(*testkit.Call) {
	return func(c *testkit.Call) {
		c.Reply = ""
		for i := range n {
			c.Tools = append(c.Tools, llm.ToolCall{ID: fmt.Sprint("call", i), Name: "read", Arguments: `{"path":"long.txt"}`})
		}
	}
}

func says(text string) func(*testkit.Call) { return func(c *testkit.Call) { c.Reply = text } }

func refuses(message string) func(*testkit.Call) {
	return func(c *testkit.Call) {
		c.Status = http.StatusBadRequest
		c.Reply = message
	}
}

// finish runs to the gate, and then to the end by replay. It returns each request's key, and
// whether it had the tools or the strict schema.
func (w *consulting) finish() []string {
	w.Helper()
	at := w.Start(nil)
	w.At(at, "approval")
	w.window = 0 // replay must not depend on it
	w.Ended(w.Answer(at, "approve"), gates.Done, "")
	var requests []string
	for _, c := range w.Model.Made("") {
		w.Equal(c.Offered == nil, c.Format != nil)
		manner := " with tools"
		if c.Format != nil {
			manner = " strictly"
		}
		requests = append(requests, c.Step+manner)
	}
	return requests
}

func TestAModelRepliesInTheConversationInWhichItLooked(t *testing.T) {
	w := newConsulting(t)
	w.plays(reads(2))
	w.Equal(w.finish(), []string{"opinion with tools", "opinion/turn/2 with tools"})
	calls := w.Model.Made("")
	w.Equal(strings.HasPrefix(calls[1].Prompt(), calls[0].Prompt()), true)
	w.Contains(calls[0].Prompt(), "You have 2 turns with the tools, of up to 3 calls each, and 100 KB", `"verdict"`)
	w.Contains(calls[1].Prompt(), "[Left: 1 turn with the tools, and 9")
}

func TestATaskThatNeedsNoLookStartsAsTheOthersDo(t *testing.T) {
	w := newConsulting(t)
	w.task.Looks = false
	w.plays()
	w.Equal(w.finish(), []string{"opinion with tools"})
	w.Contains(w.Model.Prompt(""), "no turn for the tools")
}

func TestEveryLimitIsAnnouncedWhereItCuts(t *testing.T) {
	w := newConsulting(t)
	w.reading = agent.Reading{Turns: 2, Calls: 4, Bytes: 3000}
	w.plays(reads(5))
	w.finish()
	w.Contains(w.Model.Prompt(""),
		"[cut", "[not run: you have read all that this step allows]", "[not run: that is more calls than one turn allows]", "Reply now")
}

func TestTheBudgetFollowsTheWindow(t *testing.T) {
	w := newConsulting(t)
	w.window = 8000
	w.plays()
	w.finish()
	w.Contains(w.Model.Prompt(""), "and 16 KB of results")
}

func TestAModelThatCannotReplyAmongToolsGetsTheStrictSchema(t *testing.T) {
	for name, c := range map[string]struct {
		moves []func(*testkit.Call)
		want  []string
		reads int
	}{
		"it talks": {
			moves: []func(*testkit.Call){reads(1), says("done")},
			want:  []string{"opinion with tools", "opinion/turn/2 with tools", "opinion/repair/1 strictly"},
			reads: 1,
		},
		"it never stops looking": {
			moves: []func(*testkit.Call){reads(1), reads(1), reads(1)},
			want:  []string{"opinion with tools", "opinion/turn/2 with tools", "opinion/turn/3 with tools", "opinion/turn/4 strictly"},
			reads: 2,
		},
		"it has no tools": {
			moves: []func(*testkit.Call){refuses("this model does not support tools")},
			want:  []string{"opinion with tools", "opinion/turn/2 strictly"},
		},
		"what it read overflows": {
			moves: []func(*testkit.Call){reads(2), refuses("maximum context length exceeded")},
			want:  []string{"opinion with tools", "opinion/turn/2 with tools", "opinion/turn/3 strictly"},
			reads: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newConsulting(t)
			w.plays(c.moves...)
			w.Equal(w.finish(), c.want)
			w.Equal(strings.Count(w.Model.Prompt(""), `<material name="read long.txt`), c.reads)
		})
	}
}

func TestASmallModelWithNothingToReadGetsTheStrictSchemaAtOnce(t *testing.T) {
	w := newConsulting(t)
	w.window = 8000
	w.task.Looks = false
	w.plays()
	w.Equal(w.finish(), []string{"opinion strictly"})
}

func TestAFaultThatCodeFindsIsMendedInTheSameConversation(t *testing.T) {
	w := newConsulting(t)
	w.task.Check = func(o *opinion) []string {
		if o.Verdict != "fine" {
			return []string{"the verdict is rash"}
		}
		return nil
	}
	w.plays(says(`{"verdict":"rash"}`), reads(1))
	w.Equal(w.finish(), []string{"opinion with tools", "opinion/repair/1 with tools", "opinion/turn/3 with tools"})
	w.Contains(w.Model.Prompt(""), "the verdict is rash", `<material name="read long.txt`)
}

func TestNonsenseIsNeverAReply(t *testing.T) {
	w := newConsulting(t)
	w.Model.Says("", "Looks good to me.")
	failed := w.Start(nil)
	w.Ended(failed, gates.Failed, "invalid_reply")
	w.Contains(failed.Err.Message, "no usable reply in 3 tries")

	w.Model.Says("", fine)
	w.At(w.Resume(failed), "approval")
}

func TestTheRecordNamesARoleThatWasRefusedTheTools(t *testing.T) {
	w := newConsulting(t)
	w.plays(refuses("invalid tool_choice"))
	w.Contains(w.Start(nil).Gate.Why, "refused the tools to these, which could not look for themselves: Reviewer")
}
