package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/internal/testkit"
)

// storyScripts holds what `make fixtures` records. Each name starts with its workflow's. A story
// costs the square of its gates to test, so two short ones are better than one long one.
var storyScripts = map[string]func(*recorder){
	"solution-standard":  solutionStandard,
	"solution-thorough":  solutionThorough,
	"solution-light":     solutionLight,
	"solution-findings":  solutionFindings,
	"solution-amended":   solutionAmended,
	"solution-edits":     solutionEdits,
	"solution-clarify":   solutionToClarify,
	"solution-detail":    solutionToDetail,
	"solution-again":     solutionAgain,
	"solution-by-hand":   solutionByHand,
	"solution-rivals":    solutionRivals,
	"solution-import":    solutionImport,
	"solution-one-piece": solutionInOnePiece,
	"clarify-by-hand":    clarifyByHand,
	"detail-findings":    detailFindings,
	"design-draft":       designFromDraft,
	"review-rounds":      reviewRounds,
	"solve-obvious":      solveObvious,
	"solve-private":      solvePrivate,
	"clarify-idea":       clarifyIdea,
	"clarify-file":       clarifyFile,
	"detail-task":        detailTask,
	"detail-files":       detailFiles,
	"design-council":     designToCouncil,
	"design-stalled":     designStalled,
	"design-budget":      designBudget,
	"council-steered":    councilSteered,
	"council-challenged": councilChallenged,
	"review-checked":     reviewChecked,
	"solve-approvals":    solveApprovals,
	"solve-escalation":   solveEscalation,
	"solve-edits":        solveEdits,
}

// What follows is the language of those scripts.

func (r *recorder) starts(args ...string) {
	r.Helper()
	r.record(move{Args: append(args, "--base-url", serviceMark+"/v1", "--routine-model", "small", "--capable-model", "large")})
}

func (r *recorder) current() int { return slices.Index(r.sessions, r.shown.Session) + 1 }

// answers gives an answer to the open gate, which must be of that kind.
func (r *recorder) answers(kind string, answer ...string) {
	r.Helper()
	if r.shown.Gate.Kind != kind {
		r.Fatalf("after %d moves there is no %s gate: %s", len(r.story.Moves), kind, r.shown.brief())
	}
	r.record(move{Session: r.current(), Args: append([]string{"answer", sessionMark, "--gate", gateMark}, answer...)})
}

// rewrites answers with a choice that offers a text to edit, and replaces the first old in that.
func (r *recorder) rewrites(kind, choice, old, replacement string) {
	r.Helper()
	for _, c := range r.shown.Gate.Choices {
		if c.ID == choice && strings.Contains(c.Text, old) {
			r.answers(kind, choice, "--text", strings.Replace(c.Text, old, replacement, 1))
			return
		}
	}
	r.Fatalf("after %d moves no %s choice offers %q: %s\n%q", len(r.story.Moves), choice, old, r.shown.brief(), r.shown.Gate.Choices)
}

func (r *recorder) resumes() {
	r.Helper()
	r.record(move{Session: r.current(), Args: []string{"resume", sessionMark}})
}

// followsHandOff resumes the session that the last one made ready.
func (r *recorder) followsHandOff() {
	r.Helper()
	r.record(move{Session: slices.Index(r.sessions, r.shown.Next) + 1, Args: []string{"resume", sessionMark}})
}

// rewindsTo goes back to the first gate of a kind.
func (r *recorder) rewindsTo(kind string) {
	r.Helper()
	i := slices.IndexFunc(r.story.Records, func(e entry) bool { return e.Data.Gate.Kind == kind })
	key := r.story.Records[i].Key
	r.record(move{Session: r.current(), BackTo: key, Args: []string{"rewind", sessionMark, "--gate", gateMark}})
}

func (r *recorder) edits(path, old, replacement string) {
	r.next.Edits = append(r.next.Edits, handEdit{Path: path, Old: old, New: replacement})
}

func (r *recorder) ends(status string) {
	r.Helper()
	if r.shown.Status != status {
		r.Fatalf("after %d moves the session is not %s: %s", len(r.story.Moves), status, r.shown.brief())
	}
}

// sets replaces one value in a step's reply. A path is like "steps.0.files", and the value is JSON.
func (r *recorder) sets(step, path, value string) {
	r.model.On(step, func(c *testkit.Call) {
		var reply any
		if err := json.Unmarshal([]byte(c.Reply), &reply); err != nil {
			r.Errorf("%s: %v", c.Step, err)
			return
		}
		data, err := json.Marshal(withValue(reply, strings.Split(path, "."), json.RawMessage(value)))
		if err != nil {
			r.Errorf("%s: %v", c.Step, err)
		}
		c.Reply = string(data)
	})
}

func withValue(node any, path []string, value json.RawMessage) any {
	if len(path) == 0 {
		return value
	}
	switch node := node.(type) {
	case map[string]any:
		node[path[0]] = withValue(node[path[0]], path[1:], value)
	case []any:
		i, _ := strconv.Atoi(path[0]) // a script's own path
		node[i] = withValue(node[i], path[1:], value)
	}
	return node
}

// needsRepair spoils the first reply of a step whose key ends so.
func (r *recorder) needsRepair(step string) {
	r.model.Says(step+"$", "A scripted reply that is no JSON.")
}

// uses has a model call tools in the turns that match.
func (r *recorder) uses(turns string, calls ...llm.ToolCall) {
	r.model.On(turns, func(c *testkit.Call) { callTools(c, calls) })
}

func callTools(c *testkit.Call, calls []llm.ToolCall) {
	c.Reply = "Scripted use of the tools."
	c.Tools = slices.Clone(calls)
	for i := range c.Tools {
		c.Tools[i].ID = fmt.Sprint("call_", i+1)
	}
}

func toolCall(name string, arguments map[string]string) llm.ToolCall {
	data, _ := json.Marshal(arguments) // plain data
	return llm.ToolCall{Name: name, Arguments: string(data)}
}

func reading(path string) llm.ToolCall { return toolCall("read", map[string]string{"path": path}) }

// looks has a model call tools in place of its reply, in the requests that match and offer them.
func (r *recorder) looks(requests string, calls ...llm.ToolCall) {
	pattern := regexp.MustCompile(requests)
	r.model.On("", func(c *testkit.Call) {
		if pattern.MatchString(c.Step) && c.Offered != nil {
			callTools(c, calls)
		}
	})
}

func (r *recorder) looksUntilOutOfTurns(step string) {
	r.looks(step+`(/turn/\d+)?$`, reading("schema.sql"))
}

// callsInATurn is the released limit on the tools that one turn may use.
const callsInATurn = 40

func (r *recorder) looksUntilOutOfCalls(step string) {
	r.looks(step+"$", slices.Repeat([]llm.ToolCall{reading("schema.sql")}, callsInATurn+1)...)
}
