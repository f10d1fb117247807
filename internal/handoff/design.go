// Package handoff owns the account of one slice of a design that is given to whoever builds it.
// It reads a design file of solution's or a design document, with no model and no session.
package handoff

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// A Source is a design's file, and the work tree that the design is to be built in.
type Source struct {
	// Path opens the file, and Name is what the operator would type for it.
	Path, Name string
	Tree       Tree
}

// A Design is one of either kind. Its strings are their author's words, with no escapes.
type Design struct {
	Source
	// Topic is the file's name without its ending, and Session is the one that made the design.
	Topic, Session string
	// Slices are as the design lists them. Those of a design document are its PRs.
	Slices []Slice
	Policy []string
	// Warnings say how the design falls short of one that was reviewed and approved.
	Warnings []string
	// Unread says why a design file's thought file could not be read.
	Unread error
	// Invalid says what is wrong with a design file's table of slices, if anything is.
	Invalid error

	// caveats are for the brief alone: the operator was there when they arose.
	caveats []string
	// acceptance is that of the design as a whole.
	acceptance string
	// noun is what the design calls a slice.
	noun    string
	content content
}

// A Slice is one piece of work.
type Slice struct {
	ID, Name, Description, Acceptance string
	DependsOn                         []string
	// Targets are the files and folders that it writes, from the top of the work tree.
	Targets []string

	// described is what the design says of its files, where that is more than a path.
	described []string
	// delivers holds ids of requirements.
	delivers []string
	// all is true for a slice that the whole design bears on.
	all bool
}

// Read fails unless the file is a design document, or has a chosen Alternative.
func Read(from Source) (Design, error) {
	f, err := store.ReadText(from.Path)
	if err != nil {
		return Design{}, err
	}
	if IsDocument(f.Text) {
		return readDocument(from, f.Text), nil
	}
	if !IsDesign(f.Text) {
		const message = "this is no design: it has neither an Alternative, which `gatehouse solution` writes, nor a PR Plan, which `gatehouse design` writes"
		return Design{}, &markdown.Invalid{Name: from.Path, Problems: []markdown.Problem{{Line: 1, Code: "no_chosen_design", Message: message}}}
	}
	return readRecord(from)
}

// IsDesign reports whether a text is a design of either kind.
func IsDesign(text string) bool { return IsDocument(text) || len(design.Blocks(text)) > 0 }

// Plan returns the order of the slices.
func (d Design) Plan() gates.Plan {
	plan := make(gates.Plan, len(d.Slices))
	for i, s := range d.Slices {
		plan[i] = gates.Node{ID: s.ID, Label: s.Name, After: s.DependsOn, Writes: s.Targets}
	}
	return plan
}

var (
	prID       = regexp.MustCompile(`(?i)^(?:pr[\s#_-]*|#)0*(\d+)$`)
	bareNumber = regexp.MustCompile(`^0*(\d+)$`)
)

// NamesPR reports whether an id is spelled as only a PR's is.
func NamesPR(id string) bool { return prID.MatchString(strings.TrimSpace(id)) }

// spellings returns the ids that what the operator typed may stand for, the likeliest first.
func spellings(typed string) []string {
	typed = strings.TrimSpace(typed)
	if m := prID.FindStringSubmatch(typed); m != nil {
		return []string{typed, "PR" + m[1]}
	}
	if m := bareNumber.FindStringSubmatch(typed); m != nil {
		return []string{typed, "PR" + m[1], "S" + m[1]}
	}
	return []string{typed}
}

// Find returns the slice with an id, in any letter case. A number alone will do, and so will "pr-2" for PR2.
func (d Design) Find(typed string) (Slice, error) {
	for _, id := range spellings(typed) {
		found := slices.DeleteFunc(slices.Clone(d.Slices), func(s Slice) bool { return !strings.EqualFold(s.ID, id) })
		switch {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return Slice{}, gates.Errorf("slices_invalid", "%s has more than one %s; give each its own number", d.Name, found[0].ID)
		}
	}
	ids := strings.Join(d.Plan().IDs(), ", ")
	if typed == "" {
		return Slice{}, gates.Errorf("bad_usage", "--slice is missing: give one of %s", ids)
	}
	return Slice{}, gates.Errorf("bad_usage", "--slice takes one of %s, not %q", ids, typed)
}

// Piece returns the slice that Find does, or all of the work if the design has no slices.
func (d Design) Piece(typed string) (Slice, error) {
	switch {
	case len(d.Slices) > 0:
		return d.Find(typed)
	case typed != "":
		const message = "%s is to be built in one piece, so it has no slices; leave out --slice (detail and solve take the file as --design)"
		return Slice{}, gates.Errorf("bad_usage", message, d.Name)
	}
	return Slice{Name: d.Topic, Acceptance: d.acceptance, all: true}, nil
}

// inOrder returns the slices in an order that they can be built in.
func (d Design) inOrder() []Slice {
	var ordered []Slice
	for _, n := range slices.Concat(d.Plan().Waves()...) {
		i := slices.IndexFunc(d.Slices, func(s Slice) bool { return s.ID == n.ID })
		ordered = append(ordered, d.Slices[i])
	}
	return ordered
}

// around returns the slices that s depends on, directly or not, and the others. Both are in order.
func (d Design) around(s Slice) (earlier, others []Slice) {
	before := d.Plan().Before()[s.ID]
	for _, other := range d.inOrder() {
		switch {
		case other.ID == s.ID:
		case before[other.ID]:
			earlier = append(earlier, other)
		default:
			others = append(others, other)
		}
	}
	return earlier, others
}

func (s Slice) label() string { return s.ID + " (" + strings.TrimRight(s.Name, ".") + ")" }
