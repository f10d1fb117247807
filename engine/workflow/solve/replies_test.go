package solve

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/engine/web"
	"gatehouse/internal/testkit"
)

// projectWithReadme returns a view of a folder that holds only README.md.
func projectWithReadme(t *testing.T) repo.View {
	is := testkit.T{TB: t}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	is.Must(err)
	is.Must(os.WriteFile(filepath.Join(dir, "README.md"), []byte("Rules.\n"), 0o644))
	return repo.View{Root: dir}
}

func TestFaultsOfASurvey(t *testing.T) {
	project := projectWithReadme(t)
	good := foundLine{Description: "A rule.", File: "README.md"}
	for name, c := range map[string]struct {
		lines []foundLine
		want  []string
	}{
		"none":           {},
		"thirty":         {lines: slices.Repeat([]foundLine{good}, 30)},
		"thirty-one":     {lines: slices.Repeat([]foundLine{good}, 31), want: []string{"there may be 30 red lines at most"}},
		"no description": {lines: []foundLine{{File: "README.md"}}, want: []string{"a red line has an empty description"}},
		"an invented file": {
			lines: []foundLine{{Description: "A rule.", File: "RULES.md"}},
			want:  []string{`a red line is said to come from "RULES.md", which does not exist`},
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.T{TB: t}.Equal(surveyReply{RedLines: c.lines}.faults(project), c.want) })
	}
}

func TestFaultsOfAPlan(t *testing.T) {
	project := projectWithReadme(t)
	parse := stepReply{Description: "Parse weeks", Verification: "make test", Files: []string{"README.md", "new.go"}, Risk: []int{1}}
	format := stepReply{Description: "Format weeks", Verification: "make test"}
	earlier := []*plan{newPlan(4, planReply{Summary: "Use ISO weeks", Steps: []stepReply{parse}})}
	again := []string{"this is plan 4 again, which failed; take the objective apart in another way"}
	for name, c := range map[string]struct {
		reply  planReply
		failed []*plan
		want   []string
	}{
		"ten steps":    {reply: planReply{Summary: "s", Steps: slices.Repeat([]stepReply{parse}, 10)}},
		"eleven steps": {reply: planReply{Summary: "s", Steps: slices.Repeat([]stepReply{parse}, 11)}, want: []string{"a plan has 1 to 10 steps"}},
		"nothing":      {want: []string{"the plan has an empty summary", "a plan has 1 to 10 steps"}},
		"an empty step": {
			reply: planReply{Summary: "s", Steps: []stepReply{parse, {}}},
			want:  []string{"step 2 has an empty description", "step 2 has an empty verification"},
		},
		"an unknown red line": {
			reply: planReply{Summary: "s", Steps: []stepReply{{Description: "d", Verification: "v", Risk: []int{1, 2}}}},
			want:  []string{"step 1 names the red line 2, which does not exist"},
		},
		"a file outside the project": {
			reply: planReply{Summary: "s", Steps: []stepReply{{Description: "d", Verification: "v", Files: []string{"../x"}}}},
			want:  []string{"step 1: ../x is outside the project; give a path relative to its top"},
		},
		"another plan":     {failed: earlier, reply: planReply{Difference: "d", Summary: "s", Steps: []stepReply{format}}},
		"the same steps":   {failed: earlier, reply: planReply{Difference: "d", Summary: "s", Steps: []stepReply{parse}}, want: again},
		"the same summary": {failed: earlier, reply: planReply{Difference: "d", Summary: "Use ISO-weeks!", Steps: []stepReply{format}}, want: again},
		"no word on how it differs": {
			failed: earlier,
			reply:  planReply{Summary: "s", Steps: []stepReply{format}},
			want:   []string{"the plan has an empty difference"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			rules := planRules{project: project, redLines: []*redLine{{ID: 1}}, failed: c.failed}
			testkit.T{TB: t}.Equal(rules.faults(&c.reply), c.want)
		})
	}
}

func TestFaultsOfResearch(t *testing.T) {
	results := []web.Result{{URL: "https://docs.example/days"}}
	for name, c := range map[string]struct {
		idea idea
		want []string
	}{
		"local":          {idea: idea{Description: "d"}},
		"from a result":  {idea: idea{Description: "d", URL: "https://docs.example/days"}},
		"no description": {want: []string{"an alternative has an empty description"}},
		"an invented url": {
			idea: idea{Description: "d", URL: "https://docs.example/weeks"},
			want: []string{`the url "https://docs.example/weeks" is not among the search results`},
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.T{TB: t}.Equal((&ideas{Ideas: []idea{c.idea}}).faults(results), c.want) })
	}
}

func TestResearchOffersNothingTwice(t *testing.T) {
	all := ideas{Ideas: []idea{{Description: "Use a table!"}, {Description: "Use a loop"}, {Description: "Use a loop."}}}
	all.dropRepeats([]*alternative{{idea: idea{Description: "Use a table"}}})
	testkit.T{TB: t}.Equal(all.Ideas, []idea{{Description: "Use a loop"}})
}

func TestFaultsOfQueries(t *testing.T) {
	refused := []string{"give exactly two queries"}
	for name, c := range map[string]struct{ queries, want []string }{
		"two":          {queries: []string{"a", "b"}},
		"one":          {queries: []string{"a"}, want: refused},
		"three":        {queries: []string{"a", "b", "c"}, want: refused},
		"an empty one": {queries: []string{"a", ""}, want: refused},
	} {
		t.Run(name, func(t *testing.T) { testkit.T{TB: t}.Equal((&queries{Queries: c.queries}).faults(), c.want) })
	}
}

func TestFaultsOfRulings(t *testing.T) {
	h := hearing{Lines: []*redLine{{ID: 1}, {ID: 3}}, Diff: "+import requests\n"}
	holds := ruling{ID: "1", Evidence: "e", Holds: true}
	for name, c := range map[string]struct {
		rulings []ruling
		want    []string
	}{
		"a true quote": {rulings: []ruling{holds, {ID: "3", Evidence: "e", Quote: "import  requests"}}},
		"an invented quote": {
			rulings: []ruling{holds, {ID: "3", Evidence: "e", Quote: "import os"}},
			want:    []string{`the quote "import os" is not in the diff`},
		},
		"no evidence": {rulings: []ruling{holds, {ID: "3", Holds: true}}, want: []string{"red line 3 has an empty evidence"}},
		"one twice":   {rulings: []ruling{holds, holds}, want: []string{"red_lines lists 1 more than once", "red_lines leaves out 3"}},
	} {
		t.Run(name, func(t *testing.T) { testkit.T{TB: t}.Equal(h.faults(&rulings{Lines: c.rulings}), c.want) })
	}
}
