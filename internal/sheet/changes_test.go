package sheet

import (
	"slices"
	"testing"
)

func TestAModelsChangesAreInferred(t *testing.T) {
	for want, change := range map[string]func(p Plan) Plan{
		"S5 was merged into S2. S2 was renamed from “Retry” to “Fair retries”. S2's description was reworded.": func(p Plan) Plan {
			p[1].Name = "Fair retries"
			p[1].Description = "Both."
			p[1].Delivers = []string{"R2", "R4"}
			p[1].Capable = true
			return p[:4]
		},
		"S6 was split off from S5. S5 no longer delivers R4. S5 no longer writes fair.py.": func(p Plan) Plan {
			p[4].Delivers = nil
			p[4].Writes = []string{"work.py"}
			return append(p, Slice{ID: "S6", Name: "Fair", Description: "New.", Delivers: []string{"R4"}, Writes: []string{"fair.py"}})
		},
		"S6 was added.": func(p Plan) Plan {
			return append(p, Slice{ID: "S6", Name: "Docs", Description: "New.", Delivers: []string{"R1"}, Writes: []string{"db.sql"}})
		},
		"S3 was dropped. S4 is now S3. S5 is now S4.": func(p Plan) Plan {
			p[3].ID = "S3"
			p[4].ID = "S4"
			return slices.Delete(p, 2, 3)
		},
		"S3 now depends on S1, and no longer depends on S2.": func(p Plan) Plan {
			p[2].After = []string{"S1"}
			return p
		},
		"": func(p Plan) Plan { return p },
	} {
		equal(t, said(Infer(sample(), change(sample().Building()).settled(nil))), want)
	}
}
