package review

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
)

//go:embed prompts
var promptFiles embed.FS

var prompts = agent.PromptsIn(promptFiles)

const (
	sound         = "sound"
	faulty        = "faulty"
	couldNotCheck = "could_not_check"
	stands        = "stands"
	none          = "none"
)

// A vote is one seat's reply.
type vote struct {
	Examined string   `json:"examined" jsonschema:"one or two sentences on what you tried"`
	Rulings  []ruling `json:"rulings" jsonschema:"one for each finding that you were asked to rule on"`
	Findings []report `json:"findings" jsonschema:"new ones only, the worst first"`
	Verdict  string   `json:"verdict"`
}

// Probe is for testing a model on a vote.
func Probe() agent.Probe { return agent.ProbeOf[vote]("vote", []string{"about"}) }

type ruling struct {
	Finding string `json:"finding"`
	Reason  string `json:"reason" jsonschema:"one sentence"`
	Ruling  string `json:"ruling"`
}

// A report is a finding as a seat gives it.
type report struct {
	About       string `json:"about"`
	Quote       string `json:"quote" jsonschema:"a few exact words, in one piece, of the passage that it is about; for an omission, of the passage that should have said it; empty if there is none"`
	Issue       string `json:"issue" jsonschema:"one to three sentences: what happens, and why that is wrong"`
	Places      string `json:"places" jsonschema:"path:line of the code that shows it, several with commas; or none"`
	Requirement string `json:"requirement" jsonschema:"the id of one that it breaks, or none"`
	SameAs      string `json:"same_as" jsonschema:"the id of an earlier finding that it repeats, or none"`
	Grade       Grade  `json:"grade"`
	// Code fills in one of these from Places.
	Confirmed   []repo.Passage `json:"confirmed,omitempty"`
	Unconfirmed string         `json:"unconfirmed,omitempty"`
}

// A seatBrief is what a seat's prompt is made from.
type seatBrief struct {
	Notes, Work string
	// Job is empty for a seat that only has a change to look at, or findings to rule on.
	Job         string
	Diff, Asked string
	Open        string
	Earlier     string
	Looks       bool
	// ByHand is true if the operator wrote all of Diff.
	ByHand bool
}

// callsOnAHandEdit are one turn with the tools, and the reply.
const callsOnAHandEdit = 2

func (h *hearing) task(a assignment) agent.Task[vote] {
	brief := seatBrief{Notes: h.Notes(), Work: h.subject.Shown, Open: a.findings.Brief(), Earlier: h.earlier(a.findings)}
	job := h.job(a.seat.Name)
	look := job.Look
	if a.was != "" {
		brief.Diff = Changes(a.was, h.subject.Text)
		if a.was == h.baseline.Text {
			brief.Asked = h.baseline.Asked
			brief.ByHand = h.byHand && !h.justMended
		}
		if a.was == h.beforeEdit {
			brief.ByHand = true
		}
	}
	// Seats that share a first look at a change keep their jobs, so that they do not do the same.
	if a.was == "" || (h.round == 1 && len(h.Panel) > 1) {
		brief.Job = job.Brief
	} else if look.Turns > 0 {
		look = h.Recheck
	}
	mostCalls := 0
	if h.byHand && !h.asked {
		mostCalls = callsOnAHandEdit
		look.Turns = min(look.Turns, callsOnAHandEdit-1)
	}
	brief.Looks = look.Turns > 0 && h.caller.Repo != nil
	parts := slices.Clone(h.Parts)
	if h.Settled != "" {
		parts = append(parts, h.Settled)
	}
	return agent.Task[vote]{
		Key:          h.roundKey() + "/checker/" + a.seat.Name,
		Role:         h.Name + ": " + seatLabel(a.seat.Name),
		Purpose:      verify.Purpose(h.Name),
		Tier:         a.seat.Tier,
		Shared:       h.Shared,
		Lean:         h.Lean,
		Prompt:       prompts.Fill("seat", brief),
		Looks:        look.Turns > 0,
		Turns:        look.Turns,
		BytesInATurn: look.Bytes,
		MostCalls:    mostCalls,
		Enums: agent.Enums{
			"about":   parts,
			"grade":   {string(Blocks), string(ShouldMend), string(OperatorDecides)},
			"ruling":  {string(mended), string(mistaken), string(knownLimit), stands},
			"verdict": {sound, faulty, couldNotCheck},
		},
		Check: h.settleVote,
	}
}

// bySentence starts a line after each sentence, and after each text of a JSON object.
var bySentence = strings.NewReplacer(". ", ".\n", `", "`, "\",\n\"")

// Changes returns the sentences that were taken out and put in, since a small change is hard
// to find in a long passage. It has none around them: its reader is shown the new version too.
func Changes(was, now string) string {
	var b strings.Builder
	for line := range strings.Lines(engine.Diff(bySentence.Replace(was), bySentence.Replace(now))) {
		if !strings.HasPrefix(line, " ") {
			b.WriteString(line)
		}
	}
	return b.String()
}

// earlier lists the findings that a seat is not to raise again.
func (h *hearing) earlier(own Findings) string {
	var b strings.Builder
	for _, f := range h.Ledger.findings {
		isSettled := f.state == open || f.state == knownLimit || f.state == mistaken
		isAboutTheWork := slices.Contains(h.Parts, f.Part) || f.Part == h.Settled
		if isSettled && isAboutTheWork && !slices.Contains(own, f) {
			fmt.Fprintf(&b, "%s (%s, %s): %s\n", f.ID, f.state, f.Grade, f.Issue)
		}
	}
	return b.String()
}

// settleVote confirms what the findings cite. It refuses only a vote that cannot be counted:
// a finding is worth having even if its quote or its place is wrong.
func (h *hearing) settleVote(v *vote) []string {
	var faults agent.Faults
	faults.Need("the reply", "examined", v.Examined)
	upholds := false
	for _, r := range v.Rulings {
		faults.Need("the ruling on "+r.Finding, "reason", r.Reason)
		upholds = upholds || h.upholds(r)
	}
	for i := range v.Findings {
		found := &v.Findings[i]
		faults.Need("a finding", "issue", found.Issue)
		found.Quote = truePiece(found.Quote, h.subject.Shown+h.subject.Text)
		found.confirm(h.caller)
	}
	if v.Verdict == faulty && len(v.Findings) == 0 && !upholds {
		faults.Addf("the verdict is %s, but no finding says what is wrong", faulty)
	}
	return faults
}

// upholds reports whether a ruling leaves a finding standing. One on an id that nothing has does not.
func (h *hearing) upholds(r ruling) bool {
	f := h.Ledger.findings.get(r.Finding)
	return f != nil && f.stands() && (r.Ruling == stands || r.Ruling == string(knownLimit))
}

func (r *report) confirm(caller agent.Caller) {
	if r.Places == "" || strings.EqualFold(r.Places, none) {
		return
	}
	places, err := caller.Passages(r.Places)
	if err != nil {
		r.Unconfirmed = r.Places
		return
	}
	const mostLines = 8
	for _, place := range places {
		place.Lines = place.Lines[:min(len(place.Lines), mostLines)]
		r.Confirmed = append(r.Confirmed, place)
	}
}
