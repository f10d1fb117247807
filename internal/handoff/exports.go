package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

var mermaidLabel = strings.NewReplacer("#", "#35;", `"`, "#quot;", "&lt;", "#lt;", "<", "#lt;", ">", "#gt;", "`", "'")

// Flowchart returns a plan that has no faults in Mermaid's language, with a comment for each note.
func Flowchart(plan gates.Plan, notes []string) string {
	var b strings.Builder
	b.WriteString("flowchart TD\n")
	for _, note := range notes {
		b.WriteString("    %% " + safetext.Line(note) + "\n")
	}
	// A slice's id is foreign text, so its node gets a name of ours.
	names := map[string]string{}
	for i, n := range slices.Concat(plan.Waves()...) {
		name := fmt.Sprintf("n%d", i+1)
		names[n.ID] = name
		fmt.Fprintf(&b, "    %s[\"%s\"]\n", name, mermaidLabel.Replace(safetext.Line(n.ID+": "+n.Label)))
		for _, id := range n.After {
			fmt.Fprintf(&b, "    %s --> %s\n", names[id], name)
		}
	}
	return b.String()
}

// Flowchart returns that of the design's slices.
func (d Design) Flowchart() string { return Flowchart(d.Plan(), slices.Concat(d.Warnings, d.caveats)) }

// Issues returns a file for each slice, by its path. An issue is the slice's brief, escaped for
// GitHub, and without the state of the work tree, which would soon be out of date.
func (d Design) Issues() map[string]string {
	files := map[string]string{}
	for i, s := range d.inOrder() {
		_, account, _ := strings.Cut(d.account(s, nil, codes(s.Targets)), "\n")
		var p markdown.Page
		p.Raw("# " + markdown.ExactLabel(d.Topic+" "+s.ID+": "+s.Name))
		p.Raw(markdown.ExactBody(account))
		p.Paragraph("Key: " + markdown.Code("gatehouse/"+cmp.Or(d.Session, d.Topic)+"/"+s.ID))
		path := fmt.Sprintf("issues/%s/%02d-%s.md", cmp.Or(markdown.Slug(d.Topic), "design"), i+1, markdown.Slug(s.ID+" "+s.Name))
		files[path] = p.File()
	}
	return files
}
