package survey

import (
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/internal/testkit"
)

func TestADesignFileIsOnlyNamedBesideABrief(t *testing.T) {
	leads := Leads{
		Rules:     []repo.Document{{Name: "AGENTS.md", Text: "Test it."}, {Name: "a_DESIGN.md", Text: "A queue."}},
		MoreRules: []string{"CONTRIBUTING.md"},
	}
	text := leads.WithoutDesigns().Text()
	testkit.T{TB: t}.Contains(text, "Test it.", "a_DESIGN.md, CONTRIBUTING.md")
	testkit.T{TB: t}.Lacks(text, "A queue.")
}
