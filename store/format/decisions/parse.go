package decisions

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// Parse reads the text of the named file. Its error is a *markdown.Invalid.
func Parse(name, text string) (File, error) {
	damaged := func(offset int, why string) (File, error) {
		offset = max(min(offset, len(text)), 0)
		problem := markdown.Problem{
			Line:    1 + strings.Count(text[:offset], "\n"),
			Code:    "decisions_damaged",
			Message: why + "; the file was left as it is, so mend it or move it away",
		}
		return File{}, &markdown.Invalid{Name: name, Problems: []markdown.Problem{problem}}
	}
	var f File
	if err := json.Unmarshal([]byte(text), &f); err != nil {
		return damaged(explain(err))
	}
	if f.Assumptions == nil && f.Decisions == nil {
		return damaged(0, wrongShape)
	}
	f.normalise()
	if id, why := f.fault(); why != "" {
		return damaged(strings.LastIndex(text, `"`+id+`"`), why)
	}
	f.readMembers(text)
	return f, nil
}

const wrongShape = "this is not an object with assumptions and decisions"

// explain says where and why the text could not be decoded.
func explain(err error) (offset int, why string) {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return int(syntax.Offset) - 1, "this is not valid JSON (" + err.Error() + ")"
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return int(wrong.Offset), wrong.Field + " cannot be a JSON " + wrong.Value
	}
	return 0, wrongShape
}

// normalise evens out how other tools spell ids and statuses.
func (f *File) normalise() {
	f.Criteria = slices.DeleteFunc(f.Criteria, func(c string) bool { return blank(&c) })
	for i := range f.Assumptions {
		a := &f.Assumptions[i]
		a.ID = strings.ToUpper(strings.TrimSpace(a.ID))
		a.Status = strings.ToLower(strings.TrimSpace(a.Status))
		if blank(a.Override) {
			a.Override = nil
		}
		if a.Status == Promoted && a.Override == nil {
			a.Status = Accepted // promoted, and then kept
		}
	}
	for i := range f.Decisions {
		d := &f.Decisions[i]
		d.ID = strings.ToUpper(strings.TrimSpace(d.ID))
	}
}

// fault names the first entry that cannot be used, and says why.
func (f *File) fault() (id, why string) {
	const badID = "the id %q is empty or used twice"
	seen := map[string]bool{}
	for _, a := range f.Assumptions {
		switch {
		case a.ID == "" || seen[a.ID]:
			return a.ID, fmt.Sprintf(badID, a.ID)
		case a.Status != Accepted && a.Status != Promoted:
			return a.ID, fmt.Sprintf("the status of %s is %q, and must be accepted or promoted", a.ID, a.Status)
		}
		seen[a.ID] = true
	}
	for _, d := range f.Decisions {
		switch {
		case d.ID == "" || seen[d.ID]:
			return d.ID, fmt.Sprintf(badID, d.ID)
		case d.Words() == "":
			return d.ID, fmt.Sprintf("%s has no answer: chosen is %q, which is none of its options and has no user_input", d.ID, d.Chosen)
		}
		seen[d.ID] = true
	}
	return "", ""
}
