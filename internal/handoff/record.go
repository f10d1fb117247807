package handoff

import (
	"slices"
	"strings"

	"gatehouse/internal/recordformat"
	"gatehouse/record"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// A chosen design is the Alternative in force in a design file.
type chosen struct {
	design.Alternative
	// requirements are the thought file's, or the record's copy if that cannot be read.
	requirements []thought.Requirement
}

func readRecord(from Source) (Design, error) {
	r, err := record.Read(from.Path)
	if err != nil {
		return Design{}, err
	}
	if problem, tooNew := recordformat.TooNew(r.Block); tooNew {
		return Design{}, &markdown.Invalid{Name: from.Path, Problems: []markdown.Problem{problem}}
	}
	c := chosen{Alternative: plain(r.Alternative), requirements: r.Thought.Requirements}
	if r.Unread != nil {
		for _, covered := range c.Coverage {
			c.requirements = append(c.requirements, requirementOf(covered))
		}
	}
	d := Design{Source: from, Topic: r.Topic, Session: r.Session, Policy: c.stated(isPolicy), Unread: r.Unread, noun: "slice", content: c}
	if len(c.TestPlan) > 0 {
		d.acceptance = "Each case of the design's test plan holds."
	}
	for _, s := range c.Slices {
		d.Slices = append(d.Slices, Slice{
			ID: s.ID, Name: s.Name, Description: s.Description, Acceptance: s.Acceptance,
			DependsOn: s.DependsOn, Targets: s.WriteTargets,
			delivers: s.Delivers, all: s.Type == "implementation_verification",
		})
	}
	problems, warnings := r.Audit()
	d.Warnings = drift(problems, r.Unread == nil)
	if i := slices.IndexFunc(problems, func(p markdown.Problem) bool { return p.Code == "slices_invalid" }); i >= 0 {
		d.Invalid = &markdown.Invalid{Name: from.Name, Problems: problems[i : i+1]}
	}
	d.caveats = c.caveats(warnings)
	return d, nil
}

func requirementOf(c design.Coverage) thought.Requirement {
	return thought.Requirement{ID: c.ID, Tier: c.Tier, Source: c.Source, Text: c.Text}
}

// drift says in a sentence or two how a design is not as it was approved.
func drift(problems []markdown.Problem, hasThought bool) []string {
	var warnings []string
	for _, p := range problems {
		what, _, _ := strings.Cut(p.Message, "; ")
		warning := "This design is not as approved: " + what + "."
		switch p.Code {
		case "draft_pending", "anchor_not_verbatim": // the first leaves it as it was, and the second follows from a change
			continue
		case "requirements_changed":
			if hasThought {
				warning = "The requirements have changed since this design was approved; `gatehouse check` says how."
			}
		}
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

const scriptedCaveat = "This design was made from scripted replies, as a demonstration. No model wrote or checked it."

// caveats are the reasons to trust a design less, although it was approved.
func (c chosen) caveats(warnings []markdown.Problem) []string {
	var lines []string
	for _, w := range warnings {
		if w.Code == "check_overridden" {
			lines = append(lines, "When it was approved, "+strings.TrimRight(w.Message, ".")+".")
		}
	}
	for _, e := range c.Verification {
		if strings.HasPrefix(e.Text, "These checks are about the earlier text") {
			lines = append(lines, "The requirements were edited after the checks, and the design was not reviewed against that edit.")
		}
	}
	if len(c.Verification) == 0 {
		lines = append(lines, "The design records no check, so nothing shows that it was reviewed.")
	}
	if c.Scripted {
		lines = append(lines, scriptedCaveat)
	}
	return lines
}

// plain undoes the escapes of either record format.
func plain(a design.Alternative) design.Alternative {
	if a.Format > 1 {
		return a.Plain()
	}
	return plainFormat1(a)
}
