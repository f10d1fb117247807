package verify

import (
	"embed"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
)

//go:embed prompts
var promptFiles embed.FS

var prompts = agent.PromptsIn(promptFiles)

const (
	confirmed = "confirmed"
	pass      = "PASS"
	covers    = "COVERS"
)

// Purpose returns the heading that the cost of the named check is summed under.
func Purpose(name string) string { return name + " check" }

// A vote is one checker's reply. The evidence comes before the verdict, so that
// the model has looked before it judges.
type vote struct {
	Claims        []testedClaim `json:"claims" jsonschema:"every claim, once"`
	Rulings       []voteRuling  `json:"rulings" jsonschema:"one for each open finding; empty when there are none"`
	Discrepancies []discrepancy `json:"discrepancies" jsonschema:"new findings only"`
	Verdict       string        `json:"verdict"`
	ScopeCoverage string        `json:"scope_coverage"`
	ScopeNotes    string        `json:"scope_notes" jsonschema:"anything important that the claims do not ask about; usually empty"`
}

type testedClaim struct {
	Claim    string `json:"claim"`
	Evidence string `json:"evidence" jsonschema:"one short sentence: what you looked at and what it says"`
	Holds    bool   `json:"holds"`
}

type voteRuling struct {
	Finding string `json:"finding"`
	Reason  string `json:"reason"`
	Ruling  string `json:"ruling"`
}

type discrepancy struct {
	Claim    string `json:"claim"`
	Quote    string `json:"quote" jsonschema:"the artifact's exact words, in one piece; empty when the fault is an omission"`
	Issue    string `json:"issue" jsonschema:"what is wrong and what would follow from it"`
	Citation string `json:"citation" jsonschema:"the id of the requirement or claim that this breaks"`
}

func (c Check) task(key string, panel []Seat, seat int, subject Subject, open []Finding) agent.Task[vote] {
	var claims []string
	for _, claim := range c.Claims {
		claims = append(claims, claim.ID)
	}
	// A checker gets the finding and not who agreed with it, so it judges afresh.
	bare := slices.Clone(open)
	for i := range bare {
		bare[i].Rulings = nil
	}
	brief := struct {
		Check
		Artifact string
		Open     []Finding
		Side     string
	}{Check: c, Artifact: subject.Artifact, Open: bare, Side: sideOf(panel, seat)}
	return agent.Task[vote]{
		Key:     key + "/checker/" + panel[seat].Name,
		Role:    c.Name + ": " + strings.ToLower(seatLabel(panel, seat)),
		Tier:    panel[seat].Tier,
		Purpose: Purpose(c.Name),
		Shared:  c.Sources,
		Looks:   true,
		Prompt:  prompts.Fill("checker", brief),
		Enums: agent.Enums{
			"claim":          claims,
			"finding":        findingIDs(open),
			"ruling":         {confirmed, "dismissed"},
			"verdict":        {pass, "DISCREPANCY"},
			"scope_coverage": {covers, "PARTIAL", "GAPS_FOUND"},
		},
		Check: func(v *vote) []string { return v.faults(claims, open, subject.Artifact) },
	}
}

// sides are for the seats that can block, in their order.
var sides = []string{
	"the sources: go through what they require, one thing at a time, and find each in the artifact",
	"stored data: what is there already, its migration, a crash half way, and going back",
	"access: who can reach what, by which way in, and what a careless user could do",
}

// sideOf returns where a seat is to look hardest, so that no two of a panel get the same request.
func sideOf(panel []Seat, seat int) string {
	switch {
	case len(panel) == 1:
		return ""
	case !panel[seat].Binding:
		return "the code: suppose that the artifact is built as written, and look for what would then fail"
	}
	return sides[seat%len(sides)]
}

func findingIDs(findings []Finding) []string {
	var ids []string
	for _, f := range findings {
		ids = append(ids, f.ID)
	}
	return ids
}

// faults holds a vote to account: every claim tested, every quote real, and a
// verdict that follows from the rest.
func (v vote) faults(claims []string, open []Finding, artifact string) agent.Faults {
	var faults agent.Faults
	broken := v.broken(open)
	v.checkRulings(&faults, open)
	v.checkDiscrepancies(&faults, claims, artifact)
	v.checkClaims(&faults, claims, broken)
	if (v.Verdict == pass) != (len(broken) == 0) {
		faults.Addf("the verdict must be PASS exactly when you report no discrepancy and confirm no finding")
	}
	return faults
}

// broken returns the claims that the vote finds fault with, by a new finding or by confirming one.
func (v vote) broken(open []Finding) map[string]bool {
	broken := map[string]bool{}
	for _, r := range v.Rulings {
		i := slices.IndexFunc(open, func(f Finding) bool { return f.ID == r.Finding })
		if i >= 0 && r.Ruling == confirmed {
			broken[open[i].Claim] = true
		}
	}
	for _, d := range v.Discrepancies {
		broken[d.Claim] = true
	}
	return broken
}

func (v vote) checkRulings(faults *agent.Faults, open []Finding) {
	var ruled []string
	for _, r := range v.Rulings {
		ruled = append(ruled, r.Finding)
		faults.Need("the ruling on "+r.Finding, "reason", r.Reason)
	}
	faults.Once("rulings", findingIDs(open), ruled)
}

func (v vote) checkDiscrepancies(faults *agent.Faults, claims []string, artifact string) {
	said := letters(artifact)
	for _, d := range v.Discrepancies {
		faults.Need("a discrepancy", "issue", d.Issue)
		if !slices.Contains(claims, d.Claim) {
			faults.Addf("a discrepancy names the claim %q, which does not exist", d.Claim)
		}
		if !strings.Contains(said, letters(d.Quote)) {
			faults.Addf("the quote %q is not in the artifact; copy its words exactly, or leave the quote empty for an omission", agent.Shorten(d.Quote, 120))
		}
	}
}

func (v vote) checkClaims(faults *agent.Faults, claims []string, broken map[string]bool) {
	// The same evidence for more claims than this is a rubber stamp.
	mostAlike := max(len(claims)/2, 2)
	uses := map[string]int{}
	var tested []string
	for _, c := range v.Claims {
		tested = append(tested, c.Claim)
		uses[c.Evidence]++
		if uses[c.Evidence] > mostAlike {
			faults.Addf("most claims have the very same evidence; test each, and say what you found for it")
		}
		faults.Need("claim "+c.Claim, "evidence", c.Evidence)
		if !c.Holds && !broken[c.Claim] {
			faults.Addf("you say that %s does not hold, but report no discrepancy and confirm no finding for it", c.Claim)
		}
	}
	faults.Once("claims", claims, tested)
}

// letters lets a quote differ in JSON escapes too.
func letters(s string) string {
	return gates.Letters(strings.NewReplacer(`\n`, "", `\t`, "").Replace(s))
}
