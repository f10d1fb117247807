package design

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/safetext"
)

// Mermaid reads HTML and markdown in a label, and takes a character by its number.
var graphLabel = strings.NewReplacer(
	"#", "#35;", `"`, "#34;", "<", "#60;", ">", "#62;", "&", "#38;", "`", "#96;",
	"*", "#42;", "_", "#95;", "~", "#126;", `\`, "#92;", "$", "#36;", "%", "#37;", "[", "#91;",
)

// graph returns the slices as a Mermaid flowchart in a fence. It leaves out an arrow that
// others imply, or the closing slice alone would have one from every slice.
func graph(all []Slice) string {
	lines := []string{"```mermaid", "flowchart TD"}
	nodes := map[string]string{} // a slice's id is foreign text, so its node gets a name of ours
	after := map[string][]string{}
	for i, s := range all {
		nodes[s.ID] = fmt.Sprintf("n%d", i+1)
		after[s.ID] = s.DependsOn
		lines = append(lines, fmt.Sprintf(`    %s["%s"]`, nodes[s.ID], graphLabel.Replace(safetext.Line(s.ID+nameSeparator+s.Name))))
	}
	for _, s := range all {
		implied := ancestors(after, s.DependsOn)
		for _, id := range s.DependsOn {
			if node, known := nodes[id]; known && !implied[id] {
				lines = append(lines, "    "+node+" --> "+nodes[s.ID])
			}
		}
	}
	return strings.Join(append(lines, "```"), "\n")
}

// ancestors returns the slices that any of the given ones waits for, however indirectly.
func ancestors(after map[string][]string, ids []string) map[string]bool {
	found := map[string]bool{}
	queue := slices.Clone(ids)
	for i := 0; i < len(queue); i++ {
		for _, earlier := range after[queue[i]] {
			if !found[earlier] {
				found[earlier] = true
				queue = append(queue, earlier)
			}
		}
	}
	return found
}
