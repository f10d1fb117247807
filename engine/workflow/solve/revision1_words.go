package solve

import (
	"fmt"

	"gatehouse/store/format/markdown"
)

// words1 are those of gatehouse 0.1.0.
var words1 = wording{facts: facts1, stepsHeading: []string{"Step", "Disposition", "Attempts"}, proxy: "The criterion is a proxy: "}

func facts1(s *session, r result) []string {
	d := r.Dispositions
	passed := "not passed"
	if r.Achieved {
		passed = "PASS"
	}
	facts := []string{
		fmt.Sprintf("%s · fixed %d · skipped %d · failed %d · needs approval %d · not applicable %d · total %d",
			r.Status, d[fixed], d[notRun], d[failed], d[awaitsYou], d[notApplicable], r.Total),
	}
	if s.criterion.Command != "" {
		facts = append(facts, markdown.Code(s.criterion.Command)+": "+passed)
	}
	return append(facts, s.workFacts(r)...)
}
