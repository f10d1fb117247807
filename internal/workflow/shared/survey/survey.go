// Package survey owns the one deep reading of a project that a workflow's later roles start
// from: the surveyor's brief, the lines that it cites, and the leads that code finds for free.
package survey

import (
	"embed"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

//go:embed prompts
var promptFiles embed.FS

var prompt = agent.PromptsIn(promptFiles).Fill

// A Survey is the surveyor's reply. A workflow that wants more of the surveyor, such as
// questions for the operator, embeds it in a reply of its own.
type Survey struct {
	Overview string `json:"overview" jsonschema:"one paragraph on how the affected part works today"`
	Data     []Fact `json:"data"`
	WaysIn   []Fact `json:"ways_in"`
	Running  []Fact `json:"running"`
	Nearest  []Fact `json:"nearest_feature"`
	Rules    []Fact `json:"rules"`
	Traps    []Fact `json:"traps"`
	Unread   string `json:"not_read" jsonschema:"what may matter and you did not get to; empty if nothing"`
	// Excerpts are as many of the cited lines as fit. Code fills them in.
	Excerpts []repo.Passage `json:"excerpts,omitempty"`
}

// A topic is a list of facts, under the heading that people and models see.
type topic struct {
	heading string
	facts   []Fact
}

func (v Survey) topics() []topic {
	return []topic{
		{heading: "Traps", facts: v.Traps},
		{heading: "What reads, writes and deletes the data", facts: v.Data},
		{heading: "Every way in", facts: v.WaysIn},
		{heading: "How it is run and deployed", facts: v.Running},
		{heading: "The nearest existing feature", facts: v.Nearest},
		{heading: "The project's own rules", facts: v.Rules},
	}
}

// Settle confirms each citation and fills in its lines, and returns the survey's faults. With
// no repository on show it drops every claim, since the model cannot have read any.
func (v *Survey) Settle(caller agent.Caller) agent.Faults {
	if caller.Repo == nil {
		*v = Survey{}
		return nil
	}
	var faults agent.Faults
	faults.Need("the survey", "overview", v.Overview)
	var cited [][]repo.Passage
	for _, topic := range v.topics() {
		cited = append(cited, Confirm(caller, topic.facts)...)
	}
	v.Excerpts = Excerpts(cited, Room(caller))
	return faults
}

// Exists is false if no repository was read.
func (v Survey) Exists() bool { return v.Overview != "" }

// Text is what a survey adds to the start of every later prompt, with the excerpts that are shown.
func (v Survey) Text(shown []repo.Passage) string {
	if !v.Exists() {
		return ""
	}
	brief := struct {
		Claims, Excerpts string
		Longest          int
	}{Claims: markdown.Plain(v.markdown()), Excerpts: excerptText(shown), Longest: LongestExcerpt}
	return "\n\n" + prompt("survey", brief)
}

// Background is Text with every excerpt that may be shown.
func (v Survey) Background(caller agent.Caller) string { return v.Text(Showable(caller, v.Excerpts)) }

// Views returns none if no repository was read.
func (v Survey) Views() []gates.View {
	if !v.Exists() {
		return nil
	}
	return []gates.View{gates.Markdown("survey", "Survey", v.markdown())}
}

func (v Survey) markdown() string {
	var p markdown.Page
	p.Paragraph(v.Overview)
	for _, topic := range v.topics() {
		p.List(2, topic.heading, Lines(topic.facts))
	}
	p.Labelled("Not read:", v.Unread)
	return p.String()
}
