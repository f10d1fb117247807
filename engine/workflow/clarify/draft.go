package clarify

import (
	"maps"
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
}

// body returns the reply's text for a section, made safe to stand in the file.
func (f fields) body(section string) string {
	return markdown.Body(map[string]string{
		problemSection:     f.Problem,
		"Guiding Policy":   f.Policy,
		"Desired Outcome":  f.Outcome,
		"Desired Solution": f.Solution,
		"Scope":            f.Scope,
		qaSection:          f.QA,
		"Metrics":          f.Metrics,
	}[section])
}

// A request is the operator's, for a section to be drafted again. The first drafts have the zero one.
type request struct{ section, feedback string }

// draft has code write the Q&A, so that the operator's answers stay in their own words, and a model the rest.
func (s *session) draft() error {
	s.drafts = map[string]string{}
	if len(s.asked) > 0 {
		entries := []string{s.rev.Thoughts.Body(s.original, qaSection)}
		for _, e := range s.asked {
			entries = append(entries, thought.Exchange(e.Question, e.Answer))
		}
		s.drafts[qaSection] = strings.TrimSpace(strings.Join(entries, "\n\n"))
	}
	return s.askDrafter("drafts", request{})
}

func (s *session) askDrafter(key string, r request) error {
	s.stage("Drafts")
	instructions := prompt("draft", struct {
		Learned, Current, Section, Request string
		Asked                              []exchange
		Settled                            []string
		Revising                           bool
	}{
		Learned:  s.learned,
		Current:  s.preview(s.drafts),
		Section:  r.section,
		Request:  r.feedback,
		Asked:    s.asked,
		Settled:  s.settledNames(),
		Revising: s.input.revises(),
	})
	task := agent.Task[fields]{
		Key:     key,
		Role:    "Drafting the thought file",
		Purpose: "Drafts",
		Tier:    llm.Capable,
		Looks:   s.rev.drafterLooks,
		Shared:  s.sources(),
		Prompt:  instructions + s.caller.Remarks(),
		Check: func(f *fields) []string {
			s.restoreSecrets(f)
			return s.draftFaults(*f, r)
		},
	}
	if r.section != "" {
		task.Turns = s.rev.redraftTurns
	}
	reply, err := agent.Do(s.caller, task)
	if err != nil {
		return err
	}
	s.drafts = s.draftsWith(reply.Value, r)
	return nil
}

// restoreSecrets puts back what the drafter saw blanked, so that the operator's file keeps it.
func (s *session) restoreSecrets(f *fields) {
	seen := s.original + "\n" + s.preview(s.drafts)
	for _, text := range []*string{&f.Problem, &f.Policy, &f.Outcome, &f.Solution, &f.Scope, &f.QA, &f.Metrics} {
		*text = secret.Restore(*text, seen, s.caller.Models.Keys)
	}
}

// draftsWith returns the drafts as a reply would leave them. It changes no settled
// section, and the Q&A only if that is what the operator sent back.
func (s *session) draftsWith(reply fields, r request) map[string]string {
	drafts := maps.Clone(s.drafts)
	for _, section := range s.rev.sections {
		name := section.Name
		if s.settled(name) || name == qaSection && r.section != qaSection {
			continue
		}
		if body := reply.body(name); body != "" {
			drafts[name] = body
		}
	}
	return drafts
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
		faults.Need("the reply", "text for "+r.section, reply.body(r.section))
	}
	return faults
}
