package solve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/web"
	"gatehouse/gates"
)

// An idea is one way to do a step, with a model's rating of its source.
type idea struct {
	Description string `json:"description" jsonschema:"what to change, concretely, in a sentence or two"`
	URL         string `json:"url" jsonschema:"the search result that it rests on; empty if it rests on the repository"`
	Currency    string `json:"currency"`
	Relevance   string `json:"relevance"`
	Authority   string `json:"authority"`
	Accuracy    string `json:"accuracy"`
	Purpose     string `json:"purpose"`
}

type ideas struct {
	Ideas []idea `json:"alternatives" jsonschema:"the most promising first"`
}

func (i idea) local() bool { return i.URL == "" }

func (i idea) source() string {
	if i.local() {
		return "local"
	}
	return "web"
}

// An alternative is an idea that is to be tried.
type alternative struct {
	idea
	score float64
	// obvious is true for a fix that came with the plan. Nobody has rated it, so it has no score.
	obvious bool
	// attempt is nil until it is tried. pruned is the constraint that rules it out.
	attempt *attempt
	pruned  string
}

func (alt *alternative) untried() bool { return alt.attempt == nil && alt.pruned == "" }

// findings are those of one round of research.
type findings struct {
	ideas []idea
	// webFault says why a search failed.
	webFault string
}

// researchPlan gives each step that has no obvious fix its first round.
func (s *session) researchPlan(p *plan) error {
	steps := p.toResearch()
	if len(steps) == 0 {
		return nil
	}
	s.enter(researching)
	defer s.show()
	if err := s.reread(fmt.Sprintf("plan/%d", p.n)); err != nil {
		return err
	}
	all, err := engine.Parallel(len(steps), func(i int) (findings, error) { return s.research(steps[i]) })
	if err != nil {
		return err
	}
	for i, found := range all {
		s.addRound(steps[i], found)
	}
	return nil
}

// addRound makes the best of the ideas the step's next round.
func (s *session) addRound(st *step, found findings) {
	ranked := s.rev.rubric.rank(found.ideas)
	st.rounds = append(st.rounds, ranked[:min(len(ranked), s.input.Budget.A)])
	if found.webFault == "" {
		return
	}
	if note := "Web search failed, so research fell back on the repository alone: " + found.webFault; !slices.Contains(s.notes, note) {
		s.note(note)
	}
}

func (st *step) nextRoundKey() string { return fmt.Sprintf("%s/round/%d", st.key(), len(st.rounds)+1) }

// With only the repository to go on, a researcher is asked for no more alternatives than this.
const localAim = 3

// research changes nothing in the session, so steps can be researched side by side.
func (s *session) research(st *step) (findings, error) {
	key := st.nextRoundKey()
	brief := s.brief(st)
	var found hits
	if s.input.Web {
		var err error
		if found, err = s.searchWeb(key, brief); err != nil {
			return findings{}, err
		}
	}
	aim := s.input.Budget.A
	if len(found.Results) == 0 {
		aim = min(aim, localAim)
	}
	reply, err := agent.Do(s.caller, agent.Task[ideas]{
		Key:     key + "/research",
		Role:    fmt.Sprintf("Step %d: alternatives", st.n),
		Purpose: "Research",
		Tier:    llm.Capable,
		Looks:   true,
		Shared:  s.sources(),
		Enums:   s.rev.rubric.enums(),
		Prompt: s.readSoFar() + brief + "\n\n" + prompt("research", struct {
			Aim     int
			Results []web.Result
		}{Aim: aim, Results: found.Results}),
		Check: func(all *ideas) []string {
			faults := all.faults(found.Results)
			all.dropRepeats(slices.Concat(st.allRounds()...))
			return faults
		},
	})
	return findings{ideas: reply.Value.Ideas, webFault: found.Fault}, err
}

func (all *ideas) faults(results []web.Result) []string {
	var faults agent.Faults
	for _, i := range all.Ideas {
		faults.Need("an alternative", "description", i.Description)
		if !i.local() && !slices.ContainsFunc(results, func(r web.Result) bool { return r.URL == i.URL }) {
			faults.Addf("the url %q is not among the search results", i.URL)
		}
	}
	return faults
}

// dropRepeats sees to it that what has been tried is not tried again.
func (all *ideas) dropRepeats(earlier []*alternative) {
	seen := map[string]bool{}
	for _, alt := range earlier {
		seen[gates.Letters(alt.Description)] = true
	}
	all.Ideas = slices.DeleteFunc(all.Ideas, func(i idea) bool {
		letters := gates.Letters(i.Description)
		repeat := seen[letters]
		seen[letters] = true
		return repeat
	})
}

type queries struct {
	Queries []string `json:"queries" jsonschema:"exactly two"`
}

// searches is what the prompt and the schema of queries ask for.
const searches = 2

func (q *queries) faults() []string {
	if len(q.Queries) != searches || slices.Contains(q.Queries, "") {
		return []string{"give exactly two queries"}
	}
	return nil
}

// hits is what came of a search.
type hits struct {
	Query   string       `json:"query"`
	Results []web.Result `json:"results"`
	Fault   string       `json:"fault,omitempty"`
}

// searchWeb has a model write queries, and returns the hits of them all together. A search that fails is no error.
func (s *session) searchWeb(key, brief string) (hits, error) {
	reply, err := agent.Do(s.caller, agent.Task[queries]{
		Key:     key + "/queries",
		Role:    "What to search for",
		Purpose: "Research",
		Tier:    llm.Routine,
		Shared:  s.sources(),
		Prompt:  brief + "\n\n" + prompt("queries", time.Now().Format("January 2006")),
		Check:   (*queries).faults,
	})
	if err != nil {
		return hits{}, err
	}
	asked := reply.Value.Queries
	each, err := engine.Parallel(len(asked), func(i int) (hits, error) { return s.search(fmt.Sprintf("%s/search/%d", key, i+1), asked[i]) })
	if err != nil {
		return hits{}, err
	}
	var all hits
	var faults []string
	for _, h := range each {
		all.Results = append(all.Results, h.Results...)
		if h.Fault != "" && !slices.Contains(faults, h.Fault) {
			faults = append(faults, h.Fault)
		}
	}
	all.Fault = strings.Join(faults, "; ")
	return all, nil
}

func (s *session) search(key, query string) (hits, error) {
	return engine.Step(s.run, key, func(ctx context.Context) (hits, error) {
		results, err := s.means.Search.Search(ctx, query)
		h := hits{Query: query, Results: results}
		if err != nil {
			h.Fault = err.Error()
		}
		return h, ctx.Err()
	})
}
