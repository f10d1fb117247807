package record

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/recordformat"
	"gatehouse/internal/secret"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// An audit collects what is wrong with a record, and what merely deserves a look.
type audit struct {
	Record
	problems, warnings []markdown.Problem
}

// finding points at the first line of the Alternative that holds the words near.
func (a *audit) finding(code, near, format string, args ...any) markdown.Problem {
	return markdown.Problem{Line: a.Block.Line(near), Code: code, Message: fmt.Sprintf(format, args...)}
}

func (a *audit) fail(code, near, format string, args ...any) {
	a.problems = append(a.problems, a.finding(code, near, format, args...))
}

func (a *audit) warn(code, near, format string, args ...any) {
	a.warnings = append(a.warnings, a.finding(code, near, format, args...))
}

// Audit looks for drift since the approval. It is not a signature: whoever can edit
// the file can work out a new digest too.
func (r Record) Audit() (problems, warnings []markdown.Problem) {
	if problem, tooNew := recordformat.TooNew(r.Block); tooNew {
		return []markdown.Problem{problem}, nil
	}
	a := audit{Record: r}
	a.seal()
	a.summary()
	a.requirements()
	a.slices()
	a.problems = append(a.problems, pending(r.text)...)
	a.overrides()
	a.provenance()
	return a.problems, a.warnings
}

func (a *audit) seal() {
	recorded, now, extra := a.Block.Sealed()
	switch {
	case recorded == "" || len(a.Approvals) == 0:
		a.fail("approval_missing", "",
			"Alternative %d has no approval with a record_digest, so nothing shows what was approved; run `gatehouse solution` again",
			a.Block.N)
	case recorded != now:
		a.fail("design_edited", "record_digest",
			"Alternative %d has been edited since it was approved; undo the edit, or run `gatehouse solution` to approve a new one",
			a.Block.N)
	case extra != "":
		firstLine, _, _ := strings.Cut(extra, "\n")
		a.fail("design_edited", firstLine,
			`text has been added to Alternative %d since it was approved; move it under a "## " heading of its own`,
			a.Block.N)
	}
}

func (a *audit) summary() {
	if line := design.SummaryDrift(a.text, a.Block); line > 0 {
		a.problems = append(a.problems, markdown.Problem{
			Line:    line,
			Code:    "design_edited",
			Message: "the summary is not the description that was approved; undo the edit",
		})
	}
}

func (a *audit) requirements() {
	const (
		code = "requirements_changed"
		cure = "undo that, or run `gatehouse solution` again"
	)
	if a.Unread != nil {
		a.fail(code, "discovery_src_hash", "the thought file cannot be read: %v", a.Unread)
		return
	}
	switch {
	case a.requirementsDiffer():
		a.fail(code, "requirements_digest", "the requirements have changed since the approval%s; %s", a.lost(), cure)
	case a.Hash != a.Thought.Hash:
		a.fail(code, "discovery_src_hash",
			"a fixed requirement has been edited since the approval, if only in its layout or comments; %s", cure)
	}
	a.anchors()
}

// requirementsDiffer goes by the hash of the locked fields if the record has no digest.
func (a *audit) requirementsDiffer() bool {
	if a.Digest == "" {
		return a.Hash != a.Thought.Hash
	}
	return a.Digest != a.Thought.Digest()
}

// lost names the covered requirements that the thought file no longer has.
func (a *audit) lost() string {
	letters := gates.Letters(markdown.Inline(a.thoughtText))
	named := ""
	for _, c := range a.Coverage {
		isLost := func(piece string) bool { return !strings.Contains(letters, gates.Letters(piece)) }
		if slices.ContainsFunc(strings.Split(c.Text, secret.Mark), isLost) {
			named += fmt.Sprintf(`: %s no longer says "%s"`, c.Source, c.Text)
		}
	}
	return named
}

func (a *audit) anchors() {
	var texts []string
	for _, r := range a.Thought.Requirements {
		texts = append(texts, a.asRead(r.Text))
	}
	plain := a.Plain()
	for _, d := range slices.Concat(plain.Architecture, plain.UX) {
		holdsAnchor := func(text string) bool { return secret.Within(text, d.Anchor) }
		if d.Anchor != "" && !slices.ContainsFunc(texts, holdsAnchor) {
			a.fail("anchor_not_verbatim", `Anchor: "`+d.Anchor, "the anchor of %q is not in the thought file word for word", d.Area)
		}
	}
}

// asRead returns a requirement's words as they would be read back from the record.
func (a *audit) asRead(words string) string {
	if a.Format == 1 {
		return markdown.Inline(words)
	}
	return markdown.Unescape(markdown.Tidy(markdown.Exact(words)))
}

const slicesInvalid = "slices_invalid"

func (a *audit) slices() {
	for _, p := range a.tableFaults {
		p.Code = slicesInvalid
		a.problems = append(a.problems, p)
	}
	for _, fault := range a.Plan().Faults() {
		a.fail(slicesInvalid, "| ID |", "in the slice table, %s", fault)
	}
	for i, s := range a.Slices {
		wantedType := "implementation"
		if i == len(a.Slices)-1 {
			wantedType = "implementation_verification"
		}
		a.slice(s, wantedType)
	}
}

func (a *audit) slice(s design.Slice, wantedType string) {
	row := "| " + s.ID + " |"
	if s.Type != wantedType {
		a.fail(slicesInvalid, row, "slice %s has the type %q, and needs %s: a verification closes the table", s.ID, s.Type, wantedType)
	}
	if s.Model != "routine" && s.Model != "more_capable" {
		a.fail(slicesInvalid, row, "slice %s has the model %q, and needs routine or more_capable", s.ID, s.Model)
	}
	for _, target := range s.WriteTargets {
		if why := design.BadTarget(path.Clean(target)); why != "" {
			a.fail(slicesInvalid, row, "slice %s has the write target %q, which %s", s.ID, target, why)
		}
	}
}

// overrides warns of each place where the operator went on against a check.
func (a *audit) overrides() {
	for _, e := range a.Verification {
		if strings.Contains(e.Text, "— ESCALATE") {
			name, _, _ := strings.Cut(e.Text, ":")
			a.warn("check_overridden", e.Text, "the %s check did not pass, and the operator went on", strings.ToLower(name))
		}
	}
	for _, e := range a.AuditTrail {
		if !strings.HasPrefix(e.Text, "Re-clarification") {
			continue
		}
		for _, detail := range e.Details {
			if strings.Contains(detail, `" overrides the `) {
				a.warn("check_overridden", detail, "a fixed requirement was overridden: %s", detail)
			}
		}
	}
}

// provenance warns if no person is known to have approved, or no model wrote the design.
func (a *audit) provenance() {
	for _, approval := range a.Approvals {
		if approval.Via == gates.ViaHeadless {
			a.warn("headless_approval", approval.Seen,
				"the approval of the %s was headless, so nothing shows that a person saw it", strings.ToLower(approval.Of))
		}
	}
	if a.Scripted {
		a.warn("scripted", markdown.Scripted, "it was made from scripted replies")
	}
}
