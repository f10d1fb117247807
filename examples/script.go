package examples

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
)

// scripts says which template answers the step keys that match a pattern. The first match
// wins. Where two revisions share a key, asks names a field that only one's schema has. Where
// two workflows do, shows names a material that only one's prompt has.
var scripts = []struct{ steps, asks, shows, template string }{
	{steps: `^import/\d+/sort$`, template: "sorting"},
	{steps: `^survey$`, shows: "outcome", template: "council survey"},
	{steps: `^survey$`, template: "project survey"},
	{steps: `^plan-check/`, template: "plan checker"},
	{steps: `^blueprint/.*/checker/`, asks: "same_as", template: "blueprint seat"},
	{steps: `/checker/[^/]+$`, asks: "same_as", template: "seat"},
	{steps: `/elaborate(/c\d+)?$`, asks: "entries", template: "completion"},
	{steps: `^design/`, asks: "entries", template: "changed design"},
	{steps: `/(forward|backward)$`, template: "selector"},
	{steps: `/assessor/[^/]+$`, asks: "dropped", template: "slice plan"},
	{steps: `/consolidate$`, asks: "dropped", template: "merged plan"},
	{steps: `^design/`, asks: "dropped", template: "changed plan"},
	{steps: `/checker/[^/]+$`, template: "checker"},
	{steps: `^stage1/study$`, template: "study"},
	{steps: `^(design/items|(assumptions|decisions)/.*)/compare$`, template: "comparison"},
	{steps: `^blueprint/`, asks: "edits", template: "mended blueprint"},
	{steps: `^blueprint/`, template: "blueprint"},
	{steps: `^draft$`, template: "draft"},
	{steps: `^round/\d+/review$`, template: "review"},
	{steps: `^round/\d+/revise/`, template: "revise"},
	{steps: `^round/\d+/match/`, template: "match"},
	{steps: `^answers(/\d+)?$`, template: "fold"},
	{steps: `^round/\d+/member/`, template: "member"},
	{steps: `/facilitator$`, template: "facilitator"},
	{steps: `/challenge$`, template: "challenge"},
	{steps: `^interview$`, asks: "facts", template: "weighed interview"},
	{steps: `^interview$`, template: "interview"},
	{steps: `^drafts$|/redraft$`, template: "fields"},
	{steps: `^setup/survey$`, template: "survey"},
	{steps: `^plan/\d+/draft/`, template: "solve plan"},
	{steps: `/research$`, template: "research"},
	{steps: `/queries$`, template: "queries"},
	{steps: `/judge$|/second-look$`, template: "judge"},
	{steps: `/lesson$`, template: "lesson"},
	{steps: `/analysis$`, template: "analysis"},
	{steps: `/candidate/c\d+(/revise)?$`, template: "candidate"},
	{steps: `/selector$|/ranking/check/\d+/revise$`, template: "selector"},
	{steps: `/elaborate$|/coverage/check/\d+/revise$`, template: "elaborate"},
	{steps: `/assess$`, template: "assess"},
	{steps: `/assessor/[^/]+$`, template: "assessor"},
	{steps: `/consolidate$|/slices/\d+/check/\d+/revise$`, template: "consolidate"},
	{steps: `/triage$`, template: "triage"},
}

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"inc":   func(n int) int { return n + 1 },
		"even":  even,
		"list":  func(items ...string) []string { return items },
		"lists": func(items ...[]string) [][]string { return items },
		"json":  agent.JSON,
	}).ParseFS(files, "replies/*/*.tmpl"))
})

// even reports whether an id, such as c2, ends in an even digit.
func even(id string) bool { return id != "" && strings.ContainsAny(id[len(id)-1:], "02468") }

// Reply returns the scripted reply to a request.
func Reply(req llm.Request) (llm.Reply, error) {
	s := newScene(req)
	calls := s.toolCalls()
	text, err := s.text(len(calls) > 0)
	used := gates.Usage{Calls: 1, InputTokens: req.EstimateTokens(), OutputTokens: llm.EstimateTokens(len(text)), Scripted: true}
	return llm.Reply{Text: text, Calls: calls, Usage: used}, err
}

func (s scene) text(usesTools bool) (string, error) {
	switch {
	case usesTools:
		return "Scripted use of the tools.", nil
	case s.In("/look/") || s.In("/act/"):
		return "done", nil
	case strings.HasPrefix(s.key, "test-call"):
		return s.shortestReply()
	case strings.HasPrefix(s.key, "aside/"):
		return "This is a scripted reply, so it cannot answer that. A model would be given your question, the passage and all that this gate shows.", nil
	}
	for _, script := range scripts {
		fits := (script.asks == "" || s.Asks(script.asks)) && (script.shows == "" || s.Shows(script.shows))
		if fits && regexp.MustCompile(script.steps).MatchString(s.key) {
			return s.fill(script.template)
		}
	}
	return "", fmt.Errorf("there is no scripted reply for the step %q", s.key)
}

// fill returns a template's JSON on one line, as a model would send it.
func (s scene) fill(name string) (string, error) {
	var text, compact bytes.Buffer
	if err := templates().ExecuteTemplate(&text, name, s); err != nil {
		return "", err
	}
	if err := json.Compact(&compact, text.Bytes()); err != nil {
		return "", err
	}
	return compact.String(), nil
}
