// Package record owns what can be done with a design file and no model or session:
// reading its chosen Alternative, viewing it, and auditing it.
package record

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gatehouse/gates"
	"gatehouse/store"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// A Record is the chosen Alternative of a design file, with its thought file.
type Record struct {
	design.Alternative
	Block design.Block
	// Topic is the name that the two files share.
	Topic   string
	Thought thought.Thought
	// Unread says why there is no Thought.
	Unread error

	text, thoughtText string
	tableFaults       []markdown.Problem
}

// Read fails unless the file has a chosen Alternative.
func Read(path string) (Record, error) {
	f, err := store.ReadText(path)
	if err != nil {
		return Record{}, err
	}
	block, ok := design.Chosen(f.Text)
	if !ok {
		return Record{}, &markdown.Invalid{Name: path, Problems: []markdown.Problem{whyUnchosen(f.Text)}}
	}
	alternative, tableFaults := block.Parse()
	r := Record{Alternative: alternative, Block: block, Topic: topic(path), text: f.Text, tableFaults: tableFaults}
	r.readThought(r.thoughtPath(filepath.Dir(path)))
	return r, nil
}

// thoughtPath follows the Parent line. That cannot spell every name, so the design file's own name is a guide too.
func (r Record) thoughtPath(dir string) string {
	usual := r.Topic + "_THOUGHT"
	stems := []string{filepath.Base(cmp.Or(design.Parent(r.text), usual)), usual}
	if strings.Contains(r.text, "Parent: [["+r.Topic+"]]") {
		stems = []string{r.Topic}
	}
	for _, stem := range stems {
		for _, extension := range []string{".md", ".markdown", ".txt", ".MD", ""} {
			path := filepath.Join(dir, stem+extension)
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				return path
			}
		}
	}
	return filepath.Join(dir, stems[0]+".md")
}

func whyUnchosen(text string) markdown.Problem {
	if drafts := pending(text); len(drafts) > 0 {
		return drafts[0]
	}
	return markdown.Problem{
		Line:    1,
		Code:    "no_chosen_design",
		Message: "no Alternative has been chosen here; `gatehouse solution` makes one",
	}
}

func topic(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if design.Named(path) {
		return name[:len(name)-len("_DESIGN")] // in any letter case
	}
	return name
}

// readThought keeps a failure in Unread, because a record is of use without its thought file.
func (r *Record) readThought(path string) {
	f, err := store.ReadText(path)
	if err != nil {
		r.Unread = err
		return
	}
	r.thoughtText = f.Text
	r.Thought, r.Unread = thought.Parse(path, f.Text)
}

func pending(text string) []markdown.Problem {
	const message = "Alternative %d is a draft that still waits for approval; resume its session, or delete the block"
	var drafts []markdown.Problem
	for _, b := range design.Blocks(text) {
		if b.Pending() {
			drafts = append(drafts, markdown.Problem{Line: b.Line(""), Code: "draft_pending", Message: fmt.Sprintf(message, b.N)})
		}
	}
	return drafts
}

// Plan returns the order of the slices.
func (r Record) Plan() gates.Plan { return plan(r.Slices) }

func plan(all []design.Slice) gates.Plan {
	p := make(gates.Plan, len(all))
	for i, s := range all {
		p[i] = gates.Node{ID: s.ID, Label: s.Name, After: s.DependsOn, Writes: s.WriteTargets}
	}
	return p
}

// Offers returns the hand-offs for the slices that can start at once.
func Offers(file string, all []design.Slice) []gates.Offer {
	const most = 6
	var offers []gates.Offer
	for _, s := range all {
		if len(s.DependsOn) > 0 || len(offers) >= most {
			continue
		}
		detail := gates.Offer{
			Label:   fmt.Sprintf("Work out %s in detail: %s", s.ID, s.Name),
			Handoff: gates.Handoff{Workflow: "detail", File: file, Slice: s.ID},
		}
		build := gates.Offer{
			Label:   fmt.Sprintf("Have %s built: %s", s.ID, s.Name),
			Handoff: gates.Handoff{Workflow: "solve", File: file, Slice: s.ID},
		}
		offers = append(offers, detail, build)
	}
	return offers
}
