package solution

import (
	"context"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// A survey is what one deep reading of the project leaves for every later role.
type survey struct {
	Overview  string     `json:"overview" jsonschema:"one paragraph on how the affected part works today"`
	Data      []fact     `json:"data"`
	WaysIn    []fact     `json:"ways_in"`
	Running   []fact     `json:"running"`
	Nearest   []fact     `json:"nearest_feature"`
	Rules     []fact     `json:"rules"`
	Traps     []fact     `json:"traps"`
	Unread    string     `json:"not_read" jsonschema:"what may matter and you did not get to; empty if nothing"`
	Questions []question `json:"questions"`

	// Code fills in the rest. Excerpts are as many of the cited lines as fit.
	Excerpts []repo.Passage `json:"excerpts,omitempty"`
	// open holds the thought file's own open questions, as it has them.
	open []string
}

type fact struct {
	Says string   `json:"says" jsonschema:"one or two sentences"`
	At   []string `json:"at" jsonschema:"path:line or path:from-to, one place to an entry, the most telling first"`
	// Unconfirmed holds the places that code could not find. They are taken out of At.
	Unconfirmed []string `json:"unconfirmed,omitempty"`
}

// A topic of the survey is a list of facts, under the heading that people and models see.
type surveyTopic struct {
	heading string
	facts   []fact
}

func (v survey) topics() []surveyTopic {
	return []surveyTopic{
		{heading: "Traps", facts: v.Traps},
		{heading: "What reads, writes and deletes the data", facts: v.Data},
		{heading: "Every way in", facts: v.WaysIn},
		{heading: "How it is run and deployed", facts: v.Running},
		{heading: "The nearest existing feature", facts: v.Nearest},
		{heading: "The project's own rules", facts: v.Rules},
	}
}

// A surveyStart is what code can find out for the surveyor, so that no turn goes on it.
type surveyStart struct {
	Open []string `json:"open"`
	// Likely ranks the files by the thought file's words.
	Likely string `json:"likely"`
	// Rules holds the text of the project's first rule files, and MoreRules names the others.
	Rules     []repo.Document `json:"rules"`
	MoreRules []string        `json:"more_rules"`
}

// Numbered returns the open questions one to a line, each with its id.
func (start surveyStart) Numbered() string {
	var b strings.Builder
	for i, id := range openIDs(start.Open) {
		b.WriteString(id + ": " + start.Open[i] + "\n")
	}
	return b.String()
}

// surveyProject has the repository read once. Without one, the surveyor is only asked to
// prepare the thought file's open questions, if there are any.
func (s *session) surveyProject() (verdict, error) {
	s.stage(surveyStage)
	start, err := engine.Step(s.run, "survey/start", s.startSurvey)
	if err != nil || (s.caller.Repo == nil && len(start.Open) == 0) {
		return goOn, err
	}
	brief := struct {
		surveyStart
		HasRepo bool
		MostOwn int
	}{surveyStart: start, HasRepo: s.caller.Repo != nil, MostOwn: mostOwnQuestions}
	reply, err := judge(s, agent.Task[survey]{
		Key:          "survey",
		Role:         "Surveying the project",
		Purpose:      "Survey",
		Tier:         llm.Capable,
		Looks:        true,
		Turns:        s.effort().survey.Turns,
		BytesInATurn: s.effort().survey.Bytes,
		Prompt:       prompt("surveyor", brief),
		Enums:        agent.Enums{"open_question": append(openIDs(start.Open), none)},
		Check:        func(v *survey) []string { return s.settleSurvey(v, start.Open) },
	})
	if err != nil {
		return goOn, err
	}
	s.survey = reply.Value
	s.survey.open = start.Open
	if s.caller.Repo != nil {
		s.run.Notify(false, "Survey: %s, and %s", gates.Count(len(s.survey.Traps), "trap"), gates.Count(len(s.survey.Excerpts), "cited passage"))
	}
	return goOn, nil
}

// startSurvey leaves out whatever the view cannot give, since the surveyor can still look for it.
func (s *session) startSurvey(ctx context.Context) (surveyStart, error) {
	start := surveyStart{Open: thought.OpenQuestions(s.topic.Text)}
	view := s.caller.Repo
	if view == nil {
		return start, nil
	}
	share := min(s.caller.Room()/20, 12_000)
	start.Likely, _ = view.Rank(ctx, s.thought.Brief, ".", share/3)
	names, _ := view.Rules(ctx)
	const shown, named = 2, 30
	for _, name := range names[:min(len(names), named)] {
		if len(start.Rules) == shown {
			start.MoreRules = append(start.MoreRules, name)
			continue
		}
		text, err := view.ReadRange(ctx, name, 1, 0, share/shown)
		isCopy := slices.ContainsFunc(start.Rules, func(d repo.Document) bool { return d.Text == text })
		if err == nil && !isCopy {
			start.Rules = append(start.Rules, repo.Document{Name: name, Text: text})
		}
	}
	return start, ctx.Err()
}

// settleSurvey confirms each citation and fills in its lines. One that cannot be found is
// marked and not refused, since the rest is worth having.
func (s *session) settleSurvey(v *survey, open []string) agent.Faults {
	faults := v.settleQuestions(open)
	if s.caller.Repo == nil {
		*v = survey{Questions: v.Questions}
		return faults
	}
	faults.Need("the survey", "overview", v.Overview)
	var cited [][]repo.Passage
	for _, topic := range v.topics() {
		for i := range topic.facts {
			cited = append(cited, topic.facts[i].confirm(s.caller))
		}
	}
	const mostBytes = 40_000
	v.Excerpts = excerpts(cited, min(s.caller.Room()/5, mostBytes))
	return faults
}

func (f *fact) confirm(caller agent.Caller) []repo.Passage {
	var all []repo.Passage
	for _, citation := range f.At {
		places, err := caller.Passages(citation)
		if err != nil {
			f.Unconfirmed = append(f.Unconfirmed, citation)
		}
		all = append(all, places...)
	}
	f.At = []string{}
	for _, place := range all {
		f.At = append(f.At, place.String())
	}
	return all
}

// shownExcerpts leaves out files that have been kept back since the survey.
func (s *session) shownExcerpts() []repo.Passage {
	return slices.DeleteFunc(slices.Clone(s.survey.Excerpts), func(p repo.Passage) bool {
		return s.caller.Repo == nil || s.caller.Repo.KeptBack(p.Path)
	})
}

// surveyText is the survey as every later prompt starts with it.
func (s *session) surveyText(shown []repo.Passage) string {
	if !s.survey.exists() {
		return ""
	}
	brief := struct {
		Claims, Excerpts string
		Longest          int
	}{Claims: s.survey.markdown(), Excerpts: excerptText(shown), Longest: longestExcerpt}
	return "\n\n" + prompt("survey", brief)
}

func (v survey) exists() bool { return v.Overview != "" }

func (v survey) markdown() string {
	var p markdown.Page
	p.Paragraph(v.Overview)
	for _, topic := range v.topics() {
		var lines []string
		for _, f := range topic.facts {
			lines = append(lines, f.line())
		}
		p.List(2, topic.heading, lines)
	}
	p.Labelled("Not read:", v.Unread)
	return p.String()
}

func (f fact) line() string {
	line := f.Says
	for i, place := range f.At {
		if i == 0 {
			line += " — " + markdown.Code(place)
		} else {
			line += ", " + markdown.Code(place)
		}
	}
	if len(f.Unconfirmed) > 0 {
		line += " (! The program could not find " + strings.Join(f.Unconfirmed, ", ") + ".)"
	}
	return line
}

// surveyViews returns none if no repository was read.
func (s *session) surveyViews() []gates.View {
	if !s.survey.exists() {
		return nil
	}
	return []gates.View{gates.Markdown("survey", "Survey", s.survey.markdown())}
}
