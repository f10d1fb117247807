package testkit

import (
	"net/http"
	"regexp"
	"strings"

	"gatehouse/engine/llm"
)

// offersALook is how a prompt says that its model may use the tools before it replies.
const offersALook = "You may look at the repository before you reply"

var (
	laterRequest = regexp.MustCompile(`/(turn|repair)/\d+$`)
	sharedStart  = regexp.MustCompile(`(?s)^.*?<material name="repository">.*?</material>`)
)

// Acts reports whether the call is a turn of work with tools, which has no reply to give.
func (c *Call) Acts() bool { return strings.Contains(c.Step, "/act/") }

func (c *Call) opens() bool { return !laterRequest.MatchString(c.Step) && !c.Acts() }

// Reads has every model that may look read a file in its first turn.
func (s *Service) Reads(path string) {
	s.On("", func(c *Call) {
		if c.opens() && strings.Contains(c.Prompt(), offersALook) {
			c.Tools = append(c.Tools, llm.ToolCall{ID: "read", Name: "read", Arguments: `{"path":"` + path + `"}`})
		}
	})
}

// NeedsTheStrictSchema plays a small model, which only talks unless its request has one.
func (s *Service) NeedsTheStrictSchema() {
	s.On("", func(c *Call) {
		if c.Format == nil && c.Tools == nil && !c.Acts() {
			c.Reply = "Let me think about that."
		}
	})
}

// RefusesTools fails one step's request with an error that mentions a tool.
func (s *Service) RefusesTools(step string) {
	s.On("", func(c *Call) {
		if c.Step == step {
			c.Status = http.StatusBadRequest
			c.Reply = "the tool call could not be parsed"
		}
	})
}

// Looked returns the key of each task that was offered a look, with how long a one, such as "2 turns".
func (s *Service) Looked() map[string]string {
	terms := regexp.MustCompile(offersALook + `\. You have (\d+ turns?)`)
	looked := map[string]string{}
	for _, c := range s.Made("") {
		if found := terms.FindStringSubmatch(c.Prompt()); found != nil && c.opens() {
			looked[c.Step] = found[1]
		}
	}
	return looked
}

// AskedWell fails unless no call so far only said that it was done, no schema had a field that
// services refuse, and every task began with the same tools and the same start.
func (r *Runner) AskedWell() {
	r.Helper()
	calls := r.Model.Made("")
	start := sharedStart.FindString(calls[0].Prompt())
	r.Contains(start, "repository")
	r.Contains(string(calls[0].Offered), "find_symbol")
	for _, c := range calls {
		r.Lacks(c.Step, "/look/")
		r.Lacks(c.Prompt(), "say only: done", `"reasoning":{`)
		r.Lacks(string(c.Format), `"reasoning"`)
		r.Equal(sharedStart.FindString(c.Prompt()), start)
		if c.Reply == "done" {
			r.Fatalf("%s only said that it was done", c.Step)
		}
		if c.opens() {
			r.Equal(string(c.Offered), string(calls[0].Offered))
		}
	}
}
