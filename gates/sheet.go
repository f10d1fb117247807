package gates

// A Sheet marks a view as a plan of slices that the operator can edit as a table. The plan
// itself is the Text of the gate's Editing choice.
type Sheet struct {
	Requirements []Requirement `json:"requirements"`
}

// A Requirement is something that a slice can deliver.
type Requirement struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Owed is true if the plan delivers it, or did before it was edited. Others, such as
	// a statement of the problem, may need no slice.
	Owed bool `json:"owed,omitempty"`
}

// SheetWork is what an edit of a Sheet keeps besides its text.
type SheetWork struct {
	// Undo holds the earlier versions, oldest first.
	Undo []Version `json:"undo,omitempty"`
	// Redo holds the versions that were undone, the next one last. Before says what led to each.
	Redo []Version `json:"redo,omitempty"`
	// Typing is nil unless a field is half typed. Then are the fields that are asked for after it.
	Typing *Typing  `json:"typing,omitempty"`
	Then   []Typing `json:"then,omitempty"`
	// Refused are the texts that the plan would not take, and that were left in their fields.
	Refused []Typing `json:"refused,omitempty"`
}

// HalfTyped returns the words of each field that are not in the plan.
func (w SheetWork) HalfTyped() []string {
	var all []string
	for _, refused := range w.Refused {
		all = append(all, refused.Text)
	}
	if w.Typing != nil && w.Typing.Text != "" {
		all = append(all, w.Typing.Text)
	}
	return all
}

// A Version is a text as it was before something was done to it.
type Version struct {
	Text string `json:"text"`
	// Before says what was done.
	Before string `json:"before"`
}

// Typing is words for a field of a slice, which are not yet in the plan.
type Typing struct {
	Slice string `json:"slice"`
	Field string `json:"field"`
	Text  string `json:"text"`
	// Completes is true if the field is asked for as part of the addition or split just made.
	Completes bool `json:"completes,omitempty"`
}
