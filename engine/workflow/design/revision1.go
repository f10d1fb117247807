package design

import (
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// revision1 is the workflow of gatehouse 0.1.0.
func revision1() revision {
	return revision{
		Policy:     policy.First(),
		steps:      (*session).design,
		minWindow:  4000,
		maxStalled: 3,
		maxPRs:     200,
		alike:      shareMostWords,
		read: reader{
			decisions: designdoc.Document.Decisions,
			prs:       designdoc.Document.PRs,
			questions: designdoc.Document.Questions,
		},
		write: scribe{
			begin:     func(title string) designdoc.Document { return designdoc.Document("# " + markdown.Inline(title) + "\n") },
			adopt:     adoptAsItIs,
			apply:     replaceWhole,
			forModels: (*designtext.Authorship).Unescaped,
			forFile:   asItIs,
		},
		suspects:    ledger.contested,
		kinshipNote: "A model reviewed its own kind",
	}
}

func adoptAsItIs(a *designtext.Authorship, draft designdoc.Document) designdoc.Document {
	a.Typed("", draft)
	return draft
}

// replaceWhole escapes the writer's words as they go in, and replaces whole sections and lists.
func replaceWhole(r redraft, doc designdoc.Document) (designdoc.Document, agent.Faults) {
	for _, title := range r.Remove {
		doc = doc.Without(title)
	}
	for _, s := range r.Sections {
		doc = doc.With(s.Title, markdown.Body(s.Body))
	}
	if len(r.Decisions) > 0 {
		doc = doc.With(designdoc.KeyDecisions, decisionsText(r.Decisions, markdown.Inline))
	}
	if len(r.Questions) > 0 {
		doc = doc.With(designdoc.OpenQuestions, designdoc.QuestionsText(r.Questions))
	}
	if len(r.PRs) > 0 {
		doc = doc.With(designdoc.PRPlan, designdoc.PlanText(r.PRs))
	}
	return doc, nil
}

// shareMostWords reports whether each text has three quarters of its longer words in the other.
func shareMostWords(a, b string) bool {
	if gates.Letters(a) == gates.Letters(b) {
		return true
	}
	first := longWords(a)
	second := longWords(b)
	shared := 0
	for word := range first {
		if second[word] {
			shared++
		}
	}
	return shared > 0 && 4*shared >= 3*max(len(first), len(second))
}

func longWords(text string) map[string]bool {
	set := map[string]bool{}
	for field := range strings.FieldsSeq(text) {
		if word := gates.Letters(field); len(word) > 3 {
			set[word] = true
		}
	}
	return set
}
