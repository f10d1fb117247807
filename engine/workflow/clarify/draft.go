package clarify

import (
	"maps"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/internal/secret"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// The sections that are treated apart, by name.
const (
	problemSection = "Problem"
	qaSection      = "Q&A"
)

// fields is the drafter's reply. An empty one leaves the section as it is.
type fields struct {
	Problem  string `json:"problem"`
	Policy   string `json:"guiding_policy"`
	Outcome  string `json:"desired_outcome"`
	Solution string `json:"desired_solution"`
	Scope    string `json:"scope"`
	QA       string `json:"q_and_a"`
	Metrics  string `json:"metrics"`
	// Removed lets blocks of the operator's go, which would otherwise be put back.
	Removed []string `json:"removed,omitempty" jsonschema:"the first line of each block of the operator's that is to go; usually none"`
}

// text returns the reply's for a section.
func (f fields) text(section string) string {
	return map[string]string{
		problemSection:     f.Problem,
		"Guiding Policy":   f.Policy,
		"Desired Outcome":  f.Outcome,
		"Desired Solution": f.Solution,
		"Scope":            f.Scope,
		qaSection:          f.QA,
		"Metrics":          f.Metrics,
	}[section]
}

// A request is the operator's, for a section to be drafted again. The first drafts have the zero one.
type request struct{ section, feedback string }

// draft has code write the Q&A, so that the operator's answers stay in their own words, and a model the rest.
func (s *session) draft() error {
	s.drafts = map[string]string{}
	s.draftQA()
	return s.askDrafter("drafts", request{})
}

func (s *session) draftQA() {
	if len(s.asked) > 0 {
		s.drafts[qaSection] = s.theirs(qaSection)
	}
}

// theirs returns a section in the operator's own words: those of the file, and of the interview.
func (s *session) theirs(name string) string {
	return strings.TrimSpace(s.was(name) + "\n\n" + s.answersFor(name))
}

// answersFor returns what the interview adds to a section.
func (s *session) answersFor(name string) string {
	if name != qaSection {
		return ""
	}
	var entries []string
	for _, e := range s.asked {
		entries = append(entries, thought.Exchange(e.Question, e.Answer))
	}
	return strings.Join(entries, "\n\n")
}

// A draftBrief fills the drafter's prompt.
type draftBrief struct {
	Current, Section, Request string
	Asked                     []exchange
	Earlier, Settled          []string
	Revising                  bool
	// Guards is true if there is text of the operator's that code would put back.
	Guards bool
}

func (s *session) draftBrief(r request) draftBrief {
	brief := draftBrief{
		Current:  markdown.Plain(s.preview(s.drafts)),
		Section:  r.section,
		Request:  r.feedback,
		Asked:    s.asked,
		Settled:  slices.Concat(s.settledNames(), s.left),
		Revising: s.input.revises(),
		Guards:   s.rev.guardsText && (s.input.revises() || r.section == qaSection),
	}
	for _, earlier := range s.requests {
		brief.Earlier = append(brief.Earlier, "Of "+earlier.section+": "+earlier.feedback)
	}
	return brief
}

func (s *session) askDrafter(key string, r request) error {
	s.stage("Drafts")
	brief := s.draftBrief(r)
	task := agent.Task[fields]{
		Key:     key,
		Role:    "Drafting the thought file",
		Purpose: "Drafts",
		Tier:    llm.Capable,
		Looks:   s.rev.drafterTurns > 0,
		Turns:   s.rev.drafterTurns,
		Shared:  s.sources() + s.reading.text(s.caller),
		Prompt:  prompt("draft", brief) + s.caller.Remarks(),
		Check: func(f *fields) []string {
			s.restoreSecrets(f)
			return s.draftFaults(*f, r)
		},
	}
	if brief.Guards {
		task.Asks = []string{"removed"}
	}
	reply, err := agent.Do(s.caller, task)
	if err != nil {
		return err
	}
	s.drafts = s.draftsWith(reply.Value, r)
	s.removed = append(s.removed, reply.Value.Removed...)
	if r.section != "" {
		s.requests = append(s.requests, r)
	}
	return nil
}

// restoreSecrets puts back what the drafter saw blanked, so that the operator's file keeps it.
func (s *session) restoreSecrets(f *fields) {
	seen := s.original + "\n" + s.preview(s.drafts)
	for _, text := range []*string{&f.Problem, &f.Policy, &f.Outcome, &f.Solution, &f.Scope, &f.QA, &f.Metrics} {
		*text = secret.Restore(*text, seen, s.caller.Models.Keys)
	}
}

// draftsWith returns the drafts as a reply would leave them. It changes no closed
// section, and the Q&A only if that is what the operator sent back.
func (s *session) draftsWith(reply fields, r request) map[string]string {
	drafts := maps.Clone(s.drafts)
	for _, section := range s.rev.sections {
		name := section.Name
		if s.closed(name) || name == qaSection && r.section != qaSection {
			continue
		}
		if body := s.bodyFrom(reply, name); body != "" {
			drafts[name] = body
		}
	}
	return drafts
}

// bodyFrom returns a reply's text for a section, made fit to stand in the file, or "" if it has none.
func (s *session) bodyFrom(reply fields, name string) string {
	escaped := markdown.Body(reply.text(name))
	if !s.rev.guardsText || escaped == "" {
		return escaped
	}
	body := s.ownLines().escapeAround(reply.text(name))
	omitted := omittedBlocks(s.theirs(name), body, slices.Concat(s.removed, reply.Removed))
	return thought.Contained(strings.Join(append([]string{body}, omitted...), "\n\n"))
}

// draftFaults confirms that the drafts would make a complete file.
func (s *session) draftFaults(reply fields, r request) []string {
	var faults agent.Faults
	text := s.preview(s.draftsWith(reply, r))
	if _, err := s.rev.Thoughts.Parse("the file with your drafts", text); err != nil {
		faults.Addf("%v", err)
	}
	faults.Need("the file", "problem", s.rev.Thoughts.Body(text, problemSection))
	if r.section != "" {
		faults.Need("the reply", "text for "+r.section, markdown.Body(reply.text(r.section)))
	}
	return faults
}
