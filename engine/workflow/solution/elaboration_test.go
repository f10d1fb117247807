package solution

import (
	"slices"
	"testing"

	"gatehouse/engine/verify"
	"gatehouse/internal/testkit"
)

func soundElaboration() elaboration {
	return elaboration{
		Design: soundDesign(),
		Coverage: []mapping{
			{Requirement: "R1", How: "It is stored first.", Decisions: []string{"Outbox"}, Status: covered, From: none},
			{Requirement: "R2", How: "The page shows it.", Decisions: []string{"Page"}, Status: pulled, From: "c2"},
			{Requirement: "R3", How: "Sending is tried again.", Status: added, From: none},
		},
		Differences: []string{"It adds a page."},
	}
}

func TestCoverageMapFaults(t *testing.T) {
	faults := func(e *elaboration) []string { return e.settle(shortList, true) }
	runFaultCases(t, soundElaboration, faults, []faultCase[elaboration]{
		{name: "sound", spoil: func(*elaboration) {}},
		{name: "an admitted gap", spoil: func(e *elaboration) { e.Coverage[0].Status = gap }},
		{name: "an area in another case", spoil: func(e *elaboration) { e.Coverage[0].Decisions = []string{"OUTBOX"} }},
		{
			name:  "requirements left out",
			spoil: func(e *elaboration) { e.Coverage = e.Coverage[:1] },
			want:  []string{"coverage_map leaves out R2, R3"},
		},
		{
			name:  "one mapped twice",
			spoil: func(e *elaboration) { e.Coverage = append(e.Coverage, e.Coverage[0]) },
			want:  []string{"coverage_map lists R1 more than once"},
		},
		{
			name:  "an invented one",
			spoil: func(e *elaboration) { e.Coverage[2].Requirement = "R4" },
			want:  []string{"coverage_map leaves out R3", `coverage_map lists "R4", which does not exist`},
		},
		{
			name:  "no mechanism",
			spoil: func(e *elaboration) { e.Coverage[0].How = "" },
			want:  []string{"the coverage of R1 has an empty how"},
		},
		{
			name:  "pulled from nowhere",
			spoil: func(e *elaboration) { e.Coverage[1].From = none },
			want:  []string{"the coverage of R2 is pulled, but names no candidate"},
		},
		{
			name:  "a decision that does not exist",
			spoil: func(e *elaboration) { e.Coverage[0].Decisions = []string{"Broker"} },
			want:  []string{`the coverage of R1 names the decision "Broker", which is not the area of any decision`},
		},
		{
			name:  "no word on the earlier Alternative",
			spoil: func(e *elaboration) { e.Differences = nil },
			want:  []string{"differences_from_earlier is empty; say what differs from the earlier Alternative, or that nothing does"},
		},
	})
}

func TestSettlingOrdersTheMapAndDropsDifferencesFromNothing(t *testing.T) {
	is := testkit.T{TB: t}
	e := soundElaboration()
	slices.Reverse(e.Coverage)
	is.Equal(len(e.settle(shortList, false)), 0)
	is.Equal(e.Coverage, soundElaboration().Coverage)
	is.Equal(len(e.Differences), 0)
}

func TestADesignsOwnAdmissionsAreFindings(t *testing.T) {
	is := testkit.T{TB: t}
	e := soundElaboration()
	is.Equal(len(e.admitted(shortList)), 0)
	e.Coverage[1] = mapping{Requirement: "R2", How: "Nothing gives an id.", Status: gap}
	e.Design.Tests.Responsibility = hardTest{Reasoning: "The page also sends."}
	is.Equal(e.admitted(shortList), []verify.Finding{
		{Claim: "R2", Citation: "R2", Issue: `The design does not cover "A stable event id": Nothing gives an id.`, By: "the coverage map"},
		{Claim: "C3", Issue: "The responsibility test fails: The page also sends.", By: "the design's own tests"},
	})
}
