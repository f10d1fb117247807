package design

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/internal/designtext"
	"gatehouse/safetext"
	"gatehouse/store/format/designdoc"
)

// changes are the part that all the writer's replies have. What they leave out of the
// document stays as it is.
type changes struct {
	Sections  []section            `json:"sections" jsonschema:"not Key Decisions, Open Questions or PR Plan, which have fields of their own"`
	Decisions []keyDecision        `json:"key_decisions"`
	Questions []designdoc.Question `json:"open_questions"`
	PRs       []designdoc.PR       `json:"pr_plan"`
	Summary   string               `json:"summary" jsonschema:"a note for the reviewer, in two or three sentences"`
}

type section struct {
	Title string `json:"title"`
	Body  string `json:"body" jsonschema:"the whole section, in markdown; a subheading starts with ###"`
}

type keyDecision struct {
	Decision  string `json:"decision"`
	Rationale string `json:"rationale"`
}

// decisionsText puts each decision on one line with oneLine.
func decisionsText(decisions []keyDecision, oneLine func(string) string) string {
	var b strings.Builder
	for i, d := range decisions {
		line := "**" + strings.Trim(d.Decision, "*. ") + ".** " + d.Rationale
		fmt.Fprintf(&b, "%d. %s\n", i+1, oneLine(line))
	}
	return b.String()
}

// faults returns what is wrong with the changes, and with the document that they result in.
func (c changes) faults(result designdoc.Document, rules revision) agent.Faults {
	var faults agent.Faults
	for _, s := range c.Sections {
		faults.Need("a section", "title", s.Title, "body", s.Body)
		for _, own := range []string{designdoc.KeyDecisions, designdoc.OpenQuestions, designdoc.PRPlan} {
			if designdoc.Same(s.Title, own) {
				faults.Addf("%s has a field of its own, so it cannot be among the sections", own)
			}
		}
	}
	for _, d := range c.Decisions {
		faults.Need("a key decision", "decision", d.Decision, "rationale", d.Rationale)
	}
	for _, q := range c.Questions {
		faults.Need("an open question", "question", q.Text)
	}
	belowOne := func(number int) bool { return number < 1 }
	for _, pr := range c.PRs {
		faults.Need(fmt.Sprintf("PR %d", pr.Number), "title", pr.Title, "description", pr.Description)
		if belowOne(pr.Number) || slices.ContainsFunc(pr.DependsOn, belowOne) {
			faults.Addf("the numbers of PRs start at 1")
		}
		if rules.write.handsOver() {
			checkHandOver(&faults, pr)
		}
	}
	for _, i := range rules.structure(result) {
		faults.Addf("%s", i.Description)
	}
	return faults
}

// checkHandOver wants what somebody needs to build a pull request from the plan alone.
func checkHandOver(faults *agent.Faults, pr designdoc.PR) {
	faults.Need(fmt.Sprintf("PR %d", pr.Number), "acceptance", pr.Acceptance)
	for _, file := range pr.Files {
		isPhrase := strings.Contains(file, " ") && (path.Ext(file) == "" || strings.HasSuffix(file, ")"))
		if !filepath.IsLocal(file) || isPhrase || strings.ContainsAny(file, ",`") {
			faults.Addf("PR %d lists %q, which is not one path from the project's top", pr.Number, file)
		}
	}
}

// A firstDraft is the writer's first reply.
type firstDraft struct {
	Title string `json:"title"`
	changes
}

func (d firstDraft) document(w scribe) (designdoc.Document, agent.Faults) {
	return w.apply(redraft{changes: d.changes}, w.begin(d.Title))
}

func (d firstDraft) faults(rules revision) agent.Faults {
	doc, faults := d.document(rules.write)
	faults = append(faults, d.changes.faults(doc, rules)...)
	faults.Need("the document", "title", d.Title)
	if len(d.Sections) == 0 {
		faults.Addf("the document has no sections")
	}
	return faults
}

// A redraft is each later reply of the writer's.
type redraft struct {
	Responses []response        `json:"responses" jsonschema:"one for each issue that you were given"`
	Remove    []string          `json:"remove_sections" jsonschema:"titles; usually empty"`
	Edits     []designtext.Edit `json:"edits,omitempty"`
	// Replaces says why lines of the operator's go on purpose, with a whole section or list.
	Replaces string `json:"replaces_operators_lines,omitempty" jsonschema:"why, in a sentence; usually empty"`
	changes
}

type response struct {
	Issue    string   `json:"issue"`
	Response string   `json:"response" jsonschema:"what you changed, why you will not, or the question for the operator"`
	Status   string   `json:"status"`
	Options  []string `json:"options" jsonschema:"for needs-user-input, two to four answers, each with its trade-off; otherwise empty"`
}

// apply makes the edits first, since their old words are those of the version that the writer saw.
func (r redraft) apply(doc designdoc.Document) (designdoc.Document, agent.Faults) {
	var faults agent.Faults
	wasClosed := !designtext.LeavesOpen(string(doc))
	for _, edit := range r.Edits {
		var err error
		doc, err = edit.Apply(doc)
		if err != nil {
			faults.Addf("the edit %q %v", agent.Shorten(cmp.Or(edit.Old, edit.New), 80), err)
		}
	}
	for _, title := range r.Remove {
		doc = designtext.WithoutSection(doc, title)
	}
	for _, s := range r.Sections {
		doc = designtext.WithSection(doc, s.Title, s.Body)
	}
	if len(r.Decisions) > 0 {
		doc = designtext.WithEntries(doc, designdoc.KeyDecisions, decisionsText(r.Decisions, safetext.Line))
	}
	doc = designtext.WithQuestions(doc, r.Questions)
	if len(r.PRs) > 0 {
		doc = designtext.WithEntries(doc, designdoc.PRPlan, designtext.PlanText(r.PRs))
	}
	leavesOpen := func(s section) bool { return designtext.LeavesOpen(s.Body) }
	if slices.ContainsFunc(r.Sections, leavesOpen) || (wasClosed && designtext.LeavesOpen(string(doc))) {
		faults.Addf("your text opens a code fence, a comment or an HTML element, and never closes it")
	}
	if designtext.Retired(doc) != doc {
		faults.Addf("only the program writes the Review line and the Review Record")
	}
	return doc, faults
}

// responseFaults wants one response to each issue of the work. changed says whether the document did.
func (r redraft) responseFaults(work ledger, changed bool) agent.Faults {
	var faults agent.Faults
	var got []string
	for _, response := range r.Responses {
		got = append(got, response.Issue)
		faults.Need("the response to "+response.Issue, "response", response.Response)
		if i := work.get(response.Issue); i != nil {
			response.check(&faults, i, changed)
		}
	}
	faults.Once("responses", work.ids(), got)
	return faults
}

func (r response) check(faults *agent.Faults, i *issue, changed bool) {
	usableOptions := len(r.Options) >= 2 && len(r.Options) <= 4 && !slices.Contains(r.Options, "")
	// A ruling may be that the document is right as it is.
	needsChange := i.Status != ordered
	switch {
	case r.Status != addressed && !i.debatable():
		faults.Addf("%s is not open to debate: carry it out, and give the status addressed", i.ID)
	case r.Status == needsUser && !usableOptions:
		faults.Addf("%s needs two to four options for the operator", i.ID)
	case r.Status == addressed && needsChange && !changed:
		faults.Addf("you call %s addressed, but your reply changes nothing in the document", i.ID)
	}
}
