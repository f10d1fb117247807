package design

import (
	"gatehouse/internal/designtext"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/safetext"
	"gatehouse/store/format/designdoc"
)

// revision2 starts from a survey, keeps the document as it was written, and changes it passage by passage.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.surveys = true
	rev.reviserAlwaysLooks = true
	rev.reviserTurns = 2
	rev.rereviewTurns = 2
	rev.followsWindow = true
	rev.takesEdits = true
	rev.qualifies = true
	rev.suspects = ledger.contestedOrRuled
	rev.read = reader{decisions: designtext.Decisions, prs: designtext.PRs, questions: designtext.Questions}
	rev.write = scribe{
		asks:      []string{"edits", "acceptance"},
		begin:     func(title string) designdoc.Document { return designdoc.Document("# " + safetext.Line(title) + "\n") },
		adopt:     (*designtext.Authorship).Adopt,
		apply:     redraft.apply,
		forModels: asItIs,
		forFile:   (*designtext.Authorship).ForFile,
	}
	rev.kinshipNote = "Reviewer and writer are of the same model family, so they may miss the same things; --checker-model names another"
	return rev
}
