package solution

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/review"
)

// material returns the last material of that name in a prompt, and "" if there is none.
func material(prompt, name string) string {
	parts := strings.Split(prompt, `<material name="`+name+`">`)
	if len(parts) == 1 {
		return ""
	}
	text, _, _ := strings.Cut(parts[len(parts)-1], "</material>")
	return strings.TrimSpace(text)
}

// given returns a material of a step's latest call.
func (s *sample) given(step, name string) string {
	s.Helper()
	return material(s.Model.Prompt(step), name)
}

// callsIn returns the keys of the calls that are made while do runs.
func (s *sample) callsIn(do func()) []string {
	before := s.Model.Count("")
	do()
	var keys []string
	for _, c := range s.Model.Made("")[before:] {
		keys = append(keys, c.Step)
	}
	return keys
}

// An objection is a finding that a test has a checker make. It blocks the design, unless it says otherwise.
type objection struct {
	issue, about, sameAs, requirement string
	grade                             review.Grade
}

// objects has the checkers at those steps report the finding, and uphold it when they rule on it.
// Any other checker rules that it is mended.
func (s *sample) objects(step string, o objection) {
	asOpen := regexp.MustCompile(`(?m)^(F\d+) \[.*` + regexp.QuoteMeta(o.issue))
	s.Model.On(step, func(c *testkit.Call) {
		if !strings.Contains(c.Step, "/checker/") {
			return
		}
		var v struct {
			Examined string              `json:"examined"`
			Rulings  []map[string]string `json:"rulings"`
			Findings []map[string]string `json:"findings"`
			Verdict  string              `json:"verdict"`
		}
		if err := json.Unmarshal([]byte(c.Reply), &v); err != nil {
			s.Errorf("%s: %v", c.Step, err)
		}
		v.Verdict = "faulty"
		open := asOpen.FindStringSubmatch(material(c.Prompt(), "open findings"))
		if open == nil {
			v.Findings = append(v.Findings, o.reported())
		}
		for _, r := range v.Rulings {
			if open != nil && r["finding"] == open[1] {
				r["ruling"] = "stands"
			}
		}
		reply, _ := json.Marshal(v) // plain data
		c.Reply = string(reply)
	})
}

func (o objection) reported() map[string]string {
	return map[string]string{
		"about": cmp.Or(o.about, designPart), "grade": string(cmp.Or(o.grade, review.Blocks)), "issue": o.issue,
		"same_as": cmp.Or(o.sameAs, none), "quote": "", "places": none, "requirement": cmp.Or(o.requirement, none),
	}
}

// changes has the author at that step swap some words of the design.
func (s *sample) changes(step string, sw swap) {
	swaps, _ := json.Marshal([]swap{sw}) // plain data
	s.Model.Swaps(step, `"swaps":\[\]`, `"swaps":`+string(swaps))
}

// reads is a rule that has a model read these files.
func reads(paths ...string) func(*testkit.Call) {
	return func(c *testkit.Call) {
		c.Tools = nil
		for i, path := range paths {
			c.Tools = append(c.Tools, llm.ToolCall{ID: strconv.Itoa(i), Name: "read", Arguments: `{"path":` + strconv.Quote(path) + `}`})
		}
	}
}

// readsFirst is reads for a model that looks once, and then replies.
func readsFirst(paths ...string) func(*testkit.Call) {
	return func(c *testkit.Call) {
		if !strings.Contains(c.Step, "/turn/") {
			reads(paths...)(c)
		}
	}
}

func refuse(c *testkit.Call) { c.Status = http.StatusBadRequest }

// usesEveryTurn is a rule that has a model read a file for as long as it is allowed to.
func usesEveryTurn(c *testkit.Call) {
	last := c.Messages[len(c.Messages)-1].Content
	if strings.Contains(last, "You may look at the repository") || strings.Contains(last, "[Left: ") {
		reads("schema.sql")(c)
	}
}
