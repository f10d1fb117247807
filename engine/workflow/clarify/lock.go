package clarify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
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

func (f fields) bySection() map[string]string {
	all := map[string]string{}
	for i, text := range []string{f.Problem, f.Policy, f.Outcome, f.Solution, f.Scope, f.QA, f.Metrics} {
		if text != "" {
			all[thought.Sections[i].Name] = markdown.Body(text)
		}
	}
	return all
}

func (s *session) settled(name string) bool {
	return slices.ContainsFunc(s.locked, func(l locked) bool { return l.name == name })
}

// draft has code write the Q&A, so that the operator's answers stay in their own words.
func (s *session) draft() error {
	s.drafts = map[string]string{}
	var entries []string
	for _, e := range s.asked {
		entries = append(entries, thought.Exchange(e.Question, e.Answer))
	}
	if len(entries) > 0 {
		s.drafts["Q&A"] = strings.TrimSpace(thought.Body(s.original, "Q&A") + "\n\n" + strings.Join(entries, "\n\n"))
	}
	return s.redraft("drafts", "", "")
}

// redraft takes the section that was sent back, if one was.
func (s *session) redraft(key, section, request string) error {
	s.stage("Drafts")
	var settled []string
	for _, l := range s.locked {
		settled = append(settled, l.name)
	}
	merged := func(f fields) map[string]string {
		all := f.bySection()
		if section != "Q&A" {
			delete(all, "Q&A")
		}
		for name, body := range s.drafts {
			if all[name] == "" || s.settled(name) {
				all[name] = body
			}
		}
		return all
	}
	reply, err := agent.Do(s.caller, agent.Task[fields]{
		Key: key, Role: "Drafting the thought file", Purpose: "Drafts", Tier: llm.Capable, Shared: s.sources(),
		Prompt: prompt("draft", struct {
			Learned, Current, Section, Request string
			Asked                              []exchange
			Settled                            []string
			Revising                           bool
		}{s.learned, s.preview(s.drafts), section, request, s.asked, settled, s.input.From != ""}) + s.caller.Remarks(),
		Check: func(f *fields) []string {
			var faults agent.Faults
			text := s.preview(merged(*f))
			if _, err := thought.Parse("the file with your drafts", text); err != nil {
				faults.Addf("%v", err)
			}
			faults.Need("the file", "problem", thought.Body(text, "Problem"))
			if section != "" {
				faults.Need("the reply", "text for "+section, f.bySection()[section])
			}
			return faults
		},
	})
	s.drafts = merged(reply.Value)
	return err
}

// preview returns the file as it would be if every draft were locked.
func (s *session) preview(drafts map[string]string) string {
	text := s.apply(s.original)
	for _, section := range thought.Sections {
		if body := drafts[section.Name]; body != "" && !s.settled(section.Name) {
			text = thought.WithSection(text, section.Name, body, "")
		}
	}
	return text
}

func (s *session) fileView(text string) gates.View {
	var p markdown.Page
	for _, section := range thought.Sections {
		if body := thought.Body(text, section.Name); body != "" {
			p.Heading(2, section.Name+map[bool]string{true: " ✓"}[s.settled(section.Name)])
			p.Raw(lineByLine(body))
		}
	}
	return gates.Markdown("file", "Whole file", p.String())
}

// lineByLine keeps Q, A and OMTM lines apart, where markdown would run them together.
func lineByLine(body string) string {
	return strings.NewReplacer("\nA: ", "\n\nA: ", "\nA (", "\n\nA (", "\nSecondary:", "\n\nSecondary:").Replace(body)
}

func (s *session) proposed(name string) bool {
	return s.drafts[name] != "" && !slices.Equal(strings.Fields(s.drafts[name]), strings.Fields(thought.Body(s.original, name)))
}

// toAsk returns every section of a new file. Of an old one it returns those that the
// operator picks, and those without which the file is not valid.
func (s *session) toAsk() ([]thought.Section, error) {
	all := slices.Clone(thought.Sections)
	if s.input.From == "" {
		return slices.DeleteFunc(all, func(section thought.Section) bool { return s.drafts[section.Name] == "" }), nil
	}
	g := gates.Gate{
		Kind: "section-pick", Multiple: true, Title: "Which sections do you want to revise?", Why: "Those with a proposed change start ticked. The rest stay as they are.",
		Views: []gates.View{engine.Changes("Proposed changes", s.original, s.preview(s.drafts)), s.fileView(s.original)},
	}
	for _, section := range all {
		next := "No change is proposed, but you can edit it."
		if thought.Lacks(s.original, section.Name) != "" {
			next = "The file is not complete without it, so it is asked in any case."
		} else if s.proposed(section.Name) {
			next = "A change is proposed."
		}
		g.Choices = append(g.Choices, gates.Choice{ID: section.ID, Label: section.Name, Selected: s.proposed(section.Name), Next: next})
	}
	answer, err := engine.Ask(s.run, "sections", g)
	return slices.DeleteFunc(all, func(section thought.Section) bool {
		return !slices.Contains(answer.Choices, section.ID) && thought.Lacks(s.original, section.Name) == ""
	}), err
}

func (s *session) lock() error {
	s.stage("Lock")
	all, err := s.toAsk()
	for n := 0; err == nil && n < len(all); n++ {
		err = s.settle(all[n], fmt.Sprintf(" · %d of %d", n+1, len(all)))
	}
	return err
}

func (s *session) settle(section thought.Section, place string) error {
	name := section.Name
	for round, problem, typed := 1, "", ""; ; round++ {
		s.stage("Lock")
		key := fmt.Sprintf("section/%s/%d", section.ID, round)
		body := cmp.Or(s.drafts[name], thought.Body(s.original, name))
		answer, err := engine.Ask(s.run, key, s.sectionGate(section, body, place, problem, typed))
		switch problem, typed = "", ""; {
		case err != nil:
			return err
		case answer.Choice() == "keep":
			delete(s.drafts, name)
			return nil
		case answer.Choice() == "request-changes":
			if err := s.redraft(key+"/redraft", name, answer.Feedback()); err != nil {
				return err
			}
			continue
		case answer.Choice() == "edit":
			body, typed = thought.Contained(answer.Text), answer.Text
		}
		if problem = thought.Lacks(thought.WithSection(s.original, name, body, ""), name); problem == "" {
			l := locked{name: name, body: body}
			if section.Locked {
				l.marker = fmt.Sprintf("<!-- locked: %s %s -->", s.run.Session(), answer.At.UTC().Format(time.RFC3339))
			}
			s.locked = append(s.locked, l)
			return nil
		}
	}
}

func (s *session) sectionGate(section thought.Section, body, place, problem, typed string) gates.Gate {
	verb, next := "Accept", "It goes into the file as it is written here."
	if section.Locked {
		verb, next = "Lock", "No design may contradict it."
	}
	g := gates.Gate{
		Kind: "section", Title: verb + " the " + section.Name + "?" + place, Why: "It gives " + section.Holds + ".", Tracks: section.ID,
		Choices: []gates.Choice{
			{ID: "lock", Label: verb + " it", Next: next},
			{ID: "edit", Label: "Edit it", NeedsText: true, Text: cmp.Or(typed, body), Prompt: section.Name, Next: "Your text goes into the file in its place."},
			{ID: "request-changes", Label: "Have it drafted again", NeedsText: true, Feedback: true, Prompt: "What should change?", Next: "The sections after it may follow suit."},
		},
		Views: []gates.View{gates.Markdown(section.ID, section.Name, lineByLine(cmp.Or(body, "It is empty.")))},
	}
	if problem != "" {
		g.Facts = []gates.Fact{{Label: "Not taken", Value: problem, Warning: true}}
	}
	if was := thought.Body(s.original, section.Name); s.input.From != "" && thought.Lacks(s.original, section.Name) == "" {
		g.Choices = append(g.Choices, gates.Choice{ID: "keep", Label: "Leave it as it was", Next: "This section of the file is not touched."})
		if was != "" && s.proposed(section.Name) {
			against := engine.Changes("Against the file", was, body)
			against.ID = "against"
			g.Views = append(g.Views, against)
		}
	}
	g.Views = append(g.Views, s.fileView(s.preview(s.drafts)))
	return g
}
