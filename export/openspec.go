package export

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gatehouse/internal/recordtitle"
	"gatehouse/internal/slug"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// These keep a change within OpenSpec's limits. Lengths are in characters.
const (
	mostRequirements   = 10
	longestWhy         = 900
	longestRequirement = 480
	longestName        = 60
)

func cut(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

func (s source) openspec() map[string]string {
	const changes = "openspec/changes/"
	folder := s.earlierName(changes+s.changeID(s.slugBy(slug.Of010))+"/", changes+s.changeID(s.slug())+"/")
	id := path.Base(folder)
	files := map[string]string{
		folder + ".openspec.yaml":           "schema: spec-driven\ncreated: " + markdown.Inline(s.Date) + "\n",
		folder + "proposal.md":              s.proposal(id),
		folder + "design.md":                s.changeDesign(),
		folder + "tasks.md":                 s.changeTasks(),
		folder + "specs/" + id + "/spec.md": s.delta(),
	}
	if _, err := os.Stat(filepath.Join(s.root, "openspec", "config.yaml")); err != nil {
		files["openspec/config.yaml"] = "schema: spec-driven\n"
	}
	return files
}

// changeID is ASCII, so a topic in another script is told apart by its digest.
func (s source) changeID(name string) string {
	id := strings.Trim(notInID.ReplaceAllString(name, "-"), "-")
	if id == name {
		return id
	}
	return strings.TrimPrefix(id+"-"+s.topicDigest(), "-")
}

func (s source) why() string {
	sentences := append(s.from("Problem", "Desired Outcome"), s.origin())
	return cut(strings.Join(sentences, " "), longestWhy)
}

func (s source) proposal(id string) string {
	p := s.page("Proposal: " + s.title())
	p.Heading(2, "Why")
	p.Paragraph(s.why())
	var changes []string
	for _, sl := range s.work() {
		changes = append(changes, sl.Name+": "+sl.Description)
	}
	changes = append(changes, labelled("Existing behaviour: ", s.BehaviourChanges)...)
	p.List(2, "What Changes", changes)
	p.Heading(2, "Capabilities")
	p.List(3, "New Capabilities", []string{"`" + id + "`: " + s.opening()})
	p.Heading(3, "Modified Capabilities")
	p.Paragraph("None that the record names.")
	p.Heading(2, "Impact")
	p.Paragraph(cmp.Or(strings.Join(s.targets(), ", "), "The record names no file."))
	return p.File()
}

func (s source) changeDesign() string {
	p := s.page("Design: " + s.title())
	p.Heading(2, "Context")
	p.Raw(s.Description)
	p.Heading(2, "Goals / Non-Goals")
	p.Items(s.from("Desired Outcome", "Metrics", "Scope"))
	p.Heading(2, "Decisions")
	s.decisions(p)
	s.sketches(p)
	p.List(3, "Alternatives Considered", s.RejectedAlternatives)
	var risks []string
	for _, c := range s.Candidates {
		if c.Rank == 1 && c.GivesUp != "" {
			risks = append(risks, "As a candidate, before it was completed, it gave up: "+c.GivesUp)
		}
	}
	risks = slices.Concat(risks, labelled("Known limit: ", s.KnownLimits), labelled("Assumes: ", s.Assumptions))
	p.Heading(2, "Risks / Trade-offs")
	p.Items(risks)
	if len(risks) == 0 {
		p.Paragraph("The record notes none.")
	}
	p.List(2, "Migration Plan", s.FailureAndRollback)
	p.List(2, recordtitle.TestPlan, s.TestPlan)
	return p.File()
}

func (s source) changeTasks() string {
	p := s.page("Tasks")
	for n, sl := range s.work() {
		p.Raw(fmt.Sprintf("## %d. %s", n+1, markdown.Inline(sl.Name)))
		after := ""
		if len(sl.DependsOn) > 0 {
			after = ", after " + strings.Join(sl.DependsOn, ", ")
		}
		tasks := fmt.Sprintf("- [ ] %d.1 %s", n+1, markdown.Inline("Do "+sl.ID+after+", and verify: "+sl.Description))
		if sl.Acceptance != "" {
			tasks += fmt.Sprintf("\n- [ ] %d.2 %s", n+1, markdown.Inline("Verify its acceptance: "+sl.Acceptance))
		}
		p.Raw(tasks)
	}
	return p.File()
}

// delta groups the requirements, since a change should hold only so many.
func (s source) delta() string {
	var p markdown.Page
	p.Heading(2, "Purpose")
	p.Paragraph(s.why())
	p.Heading(2, "ADDED Requirements")
	all := s.binding()
	if len(all) == 0 {
		p.Heading(3, "Requirement: "+s.title())
		p.Paragraph(cut("The system SHALL work as designed: "+s.opening(), longestRequirement))
		p.Heading(4, "Scenario: It is built")
		p.Items([]string{"**WHEN** the change is tested", "**THEN** " + s.opening()})
		return p.File()
	}
	groupSize := (len(all) + mostRequirements - 1) / mostRequirements
	for group := range slices.Chunk(all, groupSize) {
		addRequirement(&p, group)
	}
	return p.File()
}

// addRequirement adds a group of ours as one of OpenSpec's, with a scenario for each.
func addRequirement(p *markdown.Page, group []design.Coverage) {
	var ids, texts []string
	for _, c := range group {
		ids = append(ids, c.ID)
		texts = append(texts, words(c))
	}
	name := cut(strings.TrimRight(texts[0], "."), longestName)
	p.Heading(3, fmt.Sprintf("Requirement: %s (%s)", name, strings.Join(ids, ", ")))
	p.Paragraph(cut("The system SHALL meet this: "+strings.Join(texts, " "), longestRequirement))
	for _, c := range group {
		p.Heading(4, "Scenario: "+c.ID+" is met")
		p.Items([]string{"**WHEN** the change is tested against “" + words(c) + "”", "**THEN** " + c.How})
	}
}
