package clarify

import (
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/survey"
	"gatehouse/store/format/markdown"
)

// A reading is what the interviewer leaves for the drafter, who then seldom needs to look.
type reading struct {
	Learned string        `json:"learned" jsonschema:"what the repository shows about this idea, in a few sentences"`
	Facts   []survey.Fact `json:"facts" jsonschema:"up to eight that the file must not contradict"`
	// Excerpts are as many of the cited lines as fit. Code fills them in.
	Excerpts []repo.Passage `json:"excerpts,omitempty"`
}

// findLeads returns what code can tell the interviewer for free, or "" with no repository on show.
func (s *session) findLeads() (string, error) {
	if s.caller.Repo == nil {
		return "", nil
	}
	task := s.input.Idea
	if s.input.revises() {
		task += "\n" + s.original
	}
	leads, err := survey.TakeLeads(s.caller, "leads", task)
	return leads.Text(), err
}

// confirm checks each citation and fills in its lines. With no repository on show it drops
// every claim, since the model cannot have read any.
func (r *reading) confirm(caller agent.Caller) {
	if caller.Repo == nil {
		*r = reading{}
		return
	}
	cited := survey.Confirm(caller, r.Facts)
	r.Excerpts = survey.Excerpts(cited, survey.Room(caller)/2) // a thought file needs less than a design
}

func (r reading) markdown() string {
	var p markdown.Page
	p.Body(r.Learned)
	p.Items(survey.Lines(r.Facts))
	return p.String()
}

// text is what a reading adds to the start of the drafter's prompts.
func (r reading) text(caller agent.Caller) string {
	claims := markdown.Plain(r.markdown())
	if claims == "" {
		return ""
	}
	lines := survey.Show(caller, r.Excerpts)
	return "\n\n" + prompt("reading", struct{ Claims, Lines string }{Claims: claims, Lines: lines})
}

func (r reading) views() []gates.View {
	text := r.markdown()
	if text == "" {
		return nil
	}
	return []gates.View{gates.Markdown("learned", "What the code shows", text)}
}
