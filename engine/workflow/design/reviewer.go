package design

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store/format/designdoc"
)

// The fixed values in a review.
const (
	rulingClosed  = "closed"
	rulingOpen    = "open"
	approve       = "approve"
	needsRevision = "needs revision"
	sameAsNone    = "none"
	wholeDocument = "Whole document"
)

// A review puts its findings before its verdict. The verdict ends nothing: the ledger does.
type review struct {
	Rulings []reviewRuling `json:"rulings" jsonschema:"one for each earlier issue that you were given"`
	Issues  []raised       `json:"issues" jsonschema:"new ones only"`
	Verdict string         `json:"verdict"`
}

// A reviewRuling closes an earlier issue, or leaves it open.
type reviewRuling struct {
	Issue  string `json:"issue"`
	Reason string `json:"reason"`
	Ruling string `json:"ruling"`
}

// raised is an issue that the reviewer takes to be new.
type raised struct {
	Section     string `json:"section"`
	Quote       string `json:"quote" jsonschema:"the document's exact words, in one piece; empty for an omission"`
	Description string `json:"description" jsonschema:"what is wrong and what would follow from it"`
	Suggestion  string `json:"suggestion" jsonschema:"the change that you want; start with one short sentence in the imperative"`
	Severity    string `json:"severity"`
	SameAs      string `json:"same_as" jsonschema:"the id of an earlier issue with this substance, or none"`
}

func (r review) faults(doc designdoc.Document, issues ledger) agent.Faults {
	var faults agent.Faults
	objects := len(r.Issues) > 0
	for _, ruling := range r.Rulings {
		faults.Need("the ruling on "+ruling.Issue, "reason", ruling.Reason)
		if issues.get(ruling.Issue) == nil {
			faults.Addf("there is no issue %q to rule on", ruling.Issue)
		}
		if ruling.Ruling == rulingOpen {
			objects = true
		}
	}
	said := gates.Letters(string(doc))
	for _, i := range r.Issues {
		faults.Need("an issue", "description", i.Description)
		if !strings.Contains(said, gates.Letters(i.Quote)) {
			faults.Addf("the quote %q is not in the document; copy its words exactly, or leave the quote empty",
				agent.Shorten(i.Quote, 120))
		}
	}
	if !objects && r.Verdict != approve {
		faults.Addf("you do not approve, but raise no issue and leave none open; say what is wrong")
	}
	return faults
}

// review begins a round.
func (s *session) review() error {
	s.stage(stageReview)
	s.round++
	caller := s.caller
	caller.Models = caller.Models.Checking()
	v := s.versionToReview()
	reply, err := agent.Converse(caller, &s.reviewer, s.reviewTask(v), s.recap(v.Document != ""))
	if err != nil {
		return err
	}
	s.reviewed = s.doc
	s.ownKind = s.author != "" && llm.SameFamily(s.author, reply.Model)
	if err := s.enter(reply.Value); err != nil {
		return err
	}
	standing := s.ledger.with(open, disputed)
	s.progress.add(len(standing))
	if len(standing) == 0 {
		s.run.Notify(false, "Round %d: no issue is open", s.round)
	} else {
		s.run.Notify(true, "Round %d: %s", s.round, standing.tally())
	}
	return nil
}

// A version is the whole document, or else its Change since the last review. With neither, nothing has changed.
type version struct{ Document, Change string }

// versionToReview is the change alone, where that is shorter. The reviewer's conversation has the rest.
func (s *session) versionToReview() version {
	now := string(s.forModels(s.doc))
	change := engine.Diff(string(s.forModels(s.reviewed)), now)
	if s.reviewed == "" || len(change) >= len(now) {
		return version{Document: now}
	}
	return version{Change: change}
}

const reviewerRole = "Reviewer: round "

func (s *session) reviewTask(v version) agent.Task[review] {
	turns := 0
	if s.round > 1 {
		turns = s.revision.rereviewTurns
	}
	sections := append(s.doc.Titles(), wholeDocument)
	slices.Sort(sections)
	answered := s.ledger.answeredSince(s.round - 1) // older answers are in the conversation already
	return agent.Task[review]{
		Key:     s.roundKey() + "/review",
		Role:    reviewerRole + strconv.Itoa(s.round),
		Purpose: "Reviewing",
		Tier:    llm.Capable,
		Looks:   true,
		Turns:   turns,
		Prompt: prompt("review", struct {
			version
			Summary    string
			Answered   ledger
			PassedOver []string
		}{
			version:    v,
			Summary:    s.summary,
			Answered:   answered,
			PassedOver: s.ledger.unjudged().where(func(i *issue) bool { return !slices.Contains(answered, i) }).ids(),
		}) + s.operatorsWords(),
		Enums: agent.Enums{
			"issue":    s.ledger.ids(),
			"ruling":   {rulingClosed, rulingOpen},
			"section":  slices.Compact(sections),
			"severity": severities,
			"same_as":  append(s.ledger.ids(), sameAsNone),
			"verdict":  {approve, needsRevision},
		},
		Check: func(r *review) []string { return r.faults(s.forModels(s.doc), s.ledger) },
	}
}

// enter puts a review into the ledger. An issue that it does not mention keeps its state.
func (s *session) enter(r review) error {
	for _, ruling := range r.Rulings {
		i := s.ledger.get(ruling.Issue)
		if ruling.Ruling == rulingClosed {
			i.close(ruling.Reason)
		} else {
			i.reopen(ruling.Reason)
		}
	}
	for _, i := range s.revision.structure(s.doc) {
		s.ledger.add(i, s.round)
	}
	for n, fresh := range r.Issues {
		earlier, err := s.earlier(fmt.Sprintf("%s/match/%d", s.roundKey(), n+1), fresh)
		if err != nil {
			return err
		}
		if earlier != nil {
			earlier.reopen(strings.TrimSpace(fresh.Description + " " + fresh.Suggestion))
		} else {
			s.ledger.add(fresh.issue(), s.round)
		}
	}
	return nil
}

func (r raised) issue() issue {
	return issue{Severity: r.Severity, Section: r.Section, Quote: r.Quote, Description: r.Description, Suggestion: r.Suggestion}
}

// A match says which earlier issue a new one is, if any.
type match struct {
	Reason string `json:"reason"`
	SameAs string `json:"same_as"`
}

// earlier returns the issue that a "new" one really is, or nil. Where its words do not
// settle that, a model that is party to neither side does.
func (s *session) earlier(key string, fresh raised) (*issue, error) {
	if i := s.ledger.get(fresh.SameAs); i != nil {
		return i, nil
	}
	suspects := s.revision.suspects(s.ledger, fresh.Section)
	if len(suspects) == 0 {
		return nil, nil
	}
	for _, i := range suspects {
		if s.revision.alike(i.Description, fresh.Description) {
			return i, nil
		}
	}
	reply, err := agent.Do(s.caller, agent.Task[match]{
		Key:     key,
		Role:    "Is the issue really new?",
		Purpose: "Reviewing",
		Tier:    llm.Routine,
		Shared:  s.sources,
		Prompt: prompt("match", struct {
			Fresh    raised
			Suspects ledger
		}{Fresh: fresh, Suspects: suspects}),
		Enums: agent.Enums{"same_as": append(suspects.ids(), sameAsNone)},
	})
	if err != nil {
		return nil, err
	}
	return suspects.get(reply.Value.SameAs), nil
}
