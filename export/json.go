package export

import (
	"encoding/json"

	"gatehouse/safetext"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

const jsonFormat = 1

type jsonRecord struct {
	Format       int                `json:"format"`
	Topic        string             `json:"topic"`
	N            int                `json:"alternative_n"`
	Date         string             `json:"date"`
	Session      string             `json:"session"`
	Scripted     bool               `json:"scripted"`
	Hash         string             `json:"discovery_src_hash"`
	Digest       string             `json:"requirements_digest"`
	Description  string             `json:"description"`
	Architecture []design.Decision  `json:"architecture_decisions"`
	UX           []design.Decision  `json:"ux_decisions"`
	Assumptions  []string           `json:"assumptions"`
	Coverage     []design.Coverage  `json:"coverage_map"`
	Slices       []design.Slice     `json:"slices"`
	Waves        [][]string         `json:"waves"`
	Candidates   []design.Candidate `json:"candidates"`
	Verification []design.Entry     `json:"verification"`
	Comments     []string           `json:"comments"`
	Approvals    []design.Approval  `json:"approvals"`
	Problems     []markdown.Problem `json:"problems"`

	// Only record format 2 has these.
	Sketches             []design.Sketch   `json:"sketches,omitempty"`
	BehaviourChanges     []string          `json:"behaviour_changes,omitempty"`
	FailureAndRollback   []string          `json:"failure_and_rollback,omitempty"`
	RejectedAlternatives []string          `json:"rejected_alternatives,omitempty"`
	KnownLimits          []string          `json:"known_limits,omitempty"`
	TestPlan             []string          `json:"test_plan,omitempty"`
	Rulings              []string          `json:"rulings,omitempty"`
	HandEdits            []design.HandEdit `json:"hand_edits,omitempty"`
	Findings             []design.Entry    `json:"findings,omitempty"`
}

// list makes an empty list [] in JSON, and never null.
func list[T any](items []T) []T { return append([]T{}, items...) }

func (s source) json() map[string]string {
	var waves [][]string
	for _, wave := range s.Plan().Waves() {
		waves = append(waves, wave.IDs())
	}
	r := jsonRecord{
		Format:       jsonFormat,
		Topic:        s.Topic,
		N:            s.Block.N,
		Date:         s.Date,
		Session:      s.Session,
		Scripted:     s.Scripted,
		Hash:         s.Hash,
		Digest:       s.Digest,
		Description:  s.Description,
		Architecture: list(s.Architecture),
		UX:           list(s.UX),
		Assumptions:  list(s.Assumptions),
		Coverage:     list(s.Coverage),
		Slices:       list(s.Slices),
		Waves:        list(waves),
		Candidates:   list(s.Candidates),
		Verification: list(s.Verification),
		Comments:     list(s.Comments),
		Approvals:    list(s.Approvals),
		Problems:     list(s.problems),

		Sketches:             s.Sketches,
		BehaviourChanges:     s.BehaviourChanges,
		FailureAndRollback:   s.FailureAndRollback,
		RejectedAlternatives: s.RejectedAlternatives,
		KnownLimits:          s.KnownLimits,
		TestPlan:             s.TestPlan,
		Rulings:              s.Rulings,
		HandEdits:            s.HandEdits,
		Findings:             s.Findings,
	}
	data, _ := json.MarshalIndent(r, "", "  ") // plain data
	return printed(safetext.Clean(string(data)) + "\n")
}
