package solution

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/markdown"
)

// The second session reads back what the first wrote: its design, and the answers in the thought file.
func TestModelsAreShownTheTextItself(t *testing.T) {
	const awkward = "when a << b, Vec<T> is x[i](y z)"
	for name, begin := range map[string]func(*testing.T, ...feature) *sample{"revision 1": newSample1, "revision 2": newSample} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, rivals, flaw, slicing, guesses, repository, openQuestion)
			var pairs []string
			for _, field := range []string{"choice", "rationale", "description", "issue", "how", "name", "question", "says"} {
				opening := `"` + field + `":"`
				pairs = append(pairs, opening, opening+awkward+" ")
			}
			s.Model.On("", func(c *testkit.Call) { c.Reply = strings.NewReplacer(pairs...).Replace(c.Reply) })

			at := s.startUntil("design-approval")
			comment := gates.Comment{Quote: markdown.Inline(awkward), Text: "Mind this."}
			s.Finish(s.Give(at, gates.Answer{Choices: []string{"request-changes"}, Comments: []gates.Comment{comment}}))
			s.Contains(s.Read(designFile), "a &lt;")
			s.Contains(s.Read(thoughtFile), "a &lt;")
			s.startUntil("design-approval")

			s.Contains(s.Model.Prompt("/checker/"), awkward)
			for _, call := range s.Model.Made("") {
				if before, _, found := strings.Cut(call.Prompt(), "&lt;"); found {
					t.Fatalf("%s is shown an escape after %q", call.Step, before[len(before)-200:])
				}
			}
		})
	}
}
