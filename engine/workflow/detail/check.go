package detail

import (
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
	"gatehouse/store/format/stage1"
)

const (
	checkName      = "Blueprint"
	checkedAgainst = "the operator's answers, each of which is final, and the acceptance criteria"
	blueprintPart  = "blueprint"
	// mendsUnasked is how many the author makes before the operator is asked.
	mendsUnasked = 1
)

func (s *session) panel() []verify.Seat { return s.revision.Panel(s.input.Rigor, verify.GateClass) }

// checkedBlueprint has the blueprint drafted, and then hunted for faults and mended.
func (s *session) checkedBlueprint() (checked, error) {
	s.stage(stageBlueprint)
	a := s.newAuthor()
	if err := a.gatherExcerpts(); err != nil {
		return checked{}, err
	}
	if err := a.firstDraft(); err != nil {
		return checked{}, err
	}
	s.stage(stageCheck)
	check := a.check()
	takeEdit := func(key string, edit gates.Answer) (review.Subject, error) {
		err := a.takeEdit(key, edit)
		a.listRequired(check.Required) // the edit may have changed the criteria
		return a.subject(), err
	}
	outcome, err := check.Run(s.caller, a.subject(), review.Baseline{}, review.Author{
		Mend:   a.mend,
		Always: true,
		Next:   "The author changes what the findings are about, and a checker looks at the change.",
		Hand:   &review.HandEdit{Check: a.checkEdit, Take: takeEdit},
	})
	if err != nil {
		return checked{}, err
	}
	if len(outcome.Report.Decisions) > 0 { // an escalation shows them
		s.criteriaSeen = true
	}
	return a.withRecord(s.ledger.Fill(outcome.Report)), nil
}

func (a *author) check() review.Check {
	brief := struct {
		Unforeseen         []string
		HasDesign, HasRepo bool
	}{Unforeseen: unforeseen(a.basis.answers), HasDesign: a.input.Design != "", HasRepo: a.caller.Repo != nil}
	job := func(name string, look review.Look) review.Job {
		text := prompt(name, brief)
		return review.Job{Brief: text, Claims: strings.Count(text, "\n- "), Look: look}
	}
	check := review.Check{
		Key:          "blueprint/check",
		Name:         checkName,
		Class:        verify.GateClass,
		Against:      checkedAgainst,
		Panel:        a.panel(),
		Ledger:       &a.ledger,
		Parts:        []string{blueprintPart},
		Shared:       a.shared(),
		Lean:         a.lean,
		Notes:        a.operatorsWords,
		Requirements: job("check_answers", review.Look{}),
		Code:         job("check_code", a.effort().hunt),
		Recheck:      a.effort().recheck,
		Required:     map[string]string{},
		Mends:        mendsUnasked,
		SpareMend:    true,
	}
	a.listRequired(check.Required)
	return check
}

// listRequired fills in the words behind each id that a finding may cite.
func (a *author) listRequired(words map[string]string) {
	clear(words)
	for i, criterion := range a.latest.Criteria {
		words[stage1.CriterionID(i)] = criterion
	}
	for _, r := range a.basis.answers {
		words[r.ID] = r.Title + ": " + r.words()
	}
}

// unforeseen returns the ids of the answers that the research did not propose.
func unforeseen(answers []resolution) []string {
	var ids []string
	for _, r := range answers {
		if r.Instead != "" || r.Note != "" {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func (a *author) subject() review.Subject {
	text := a.latest.workingCopy()
	return review.Subject{
		Shown:  "# The work in hand\n\n" + agent.Material(blueprintPart, text),
		Text:   text,
		Author: a.model,
		Views:  func() []gates.View { return a.workViews(text) },
	}
}
