package record_test

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/record"
	"gatehouse/store/format/design"
)

func TestANewerRecordFormatIsTheOnlyProblem(t *testing.T) {
	tt := testkit.T{TB: t}
	text := replace("**Record format:** 1", "**Record format:** 3")(designFile.Choose("", approved(tt)))
	problems, _ := audit(tt, text, thoughtText)
	same(tt, text, problems, []finding{{
		code:    "record_too_new",
		at:      "**Record format:**",
		message: "Alternative 1 has record format 3, and this gatehouse reads up to 2; upgrade gatehouse",
	}})
}

func TestASketchIsSealedAndMisleadsNoAudit(t *testing.T) {
	tt := testkit.T{TB: t}
	a := approved(tt)
	a.Format = 2
	a.Sketches = []design.Sketch{{Title: "A record", Code: "limit: 10\n" + designFile.Choose("", approved(tt))}}
	text := designFile.Choose("", a)
	problems, warnings := audit(tt, text, thoughtText)
	same(tt, text, append(problems, warnings...), nil)

	problems, _ = audit(tt, replace("limit: 10", "limit: 99")(text), thoughtText)
	tt.Equal(len(problems), 1)
	tt.Equal(problems[0].Code, "design_edited")
}

func TestASlicesRowShowsItsAcceptance(t *testing.T) {
	views := record.SliceViews(design.Alternative{Slices: []design.Slice{{ID: "S1", Acceptance: "A row outlives a crash."}}})
	if detail := views[0].Rows[0].Detail; !strings.Contains(detail, "**Acceptance:** A row outlives a crash.") {
		t.Errorf("got:\n%s", detail)
	}
}

func TestADecisionInTheTraceLeadsToItsPassage(t *testing.T) {
	trace := record.Trace(design.Alternative{Architecture: []design.Decision{{Area: "Storage"}}, UX: []design.Decision{{Area: "Page"}}})
	testkit.T{TB: t}.Equal(trace.Rows[1].Links, []gates.Link{{View: "design", Row: "D2"}, {View: "file", Row: "D2"}})
}
