package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/key"

	"gatehouse/gates"
)

// helpView spells out the question, which a small screen shortens, and the keys.
func helpView(g gates.Gate) gates.View {
	var b strings.Builder
	if len(g.Choices) > 0 {
		writeQuestion(&b, g)
		writeKeys(&b, "Keys for answering", answeringKeys())
	}
	writeKeys(&b, "Keys for reading", readingKeys())
	return gates.Markdown("help", "Help", b.String())
}

func writeQuestion(b *strings.Builder, g gates.Gate) {
	fmt.Fprintf(b, "## %s\n\n%s\n\n", g.Title, g.Why)
	for _, fact := range g.Facts {
		fmt.Fprintf(b, "- %s: %s\n", fact.Label, fact.Value)
	}
	b.WriteString("\n## Choices\n\n")
	for i, choice := range g.Choices {
		fmt.Fprintf(b, "%d. **%s.** %s", i+1, strings.TrimRight(choice.Label, "."), choice.Next)
		if choice.Estimate != nil {
			fmt.Fprintf(b, " It takes %s.", choice.Estimate)
		}
		b.WriteString("\n")
	}
}

func writeKeys(b *strings.Builder, title string, bindings []key.Binding) {
	fmt.Fprintf(b, "\n## %s\n\n", title)
	for _, binding := range bindings {
		help := binding.Help()
		fmt.Fprintf(b, "- `%s` %s\n", strings.ReplaceAll(help.Key, " ", "` or `"), help.Desc)
	}
}
