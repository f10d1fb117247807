package export

import (
	"fmt"
	"strings"

	"gatehouse/safetext"
)

var mermaidLabel = strings.NewReplacer("#", "#35;", `"`, "#quot;", "&lt;", "#lt;", "<", "#lt;", ">", "#gt;", "`", "'")

func (s source) mermaid() map[string]string {
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	if s.Scripted {
		b.WriteString("    %% Made from scripted replies.\n")
	}
	if caveat := s.caveat(); caveat != "" {
		b.WriteString("    %% " + safetext.Line(caveat) + "\n")
	}
	// A slice's id is foreign text, so its node gets a name of ours.
	nodes := map[string]string{}
	for i, sl := range s.work() {
		node := fmt.Sprintf("n%d", i+1)
		nodes[sl.ID] = node
		fmt.Fprintf(&b, "    %s[\"%s\"]\n", node, mermaidLabel.Replace(safetext.Line(sl.ID+": "+sl.Name)))
		for _, id := range sl.DependsOn {
			fmt.Fprintf(&b, "    %s --> %s\n", nodes[id], node)
		}
	}
	return printed(b.String())
}
