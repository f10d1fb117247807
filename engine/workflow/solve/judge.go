package solve

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
)

// rulings is a checker's reply.
type rulings struct {
	Lines []ruling `json:"red_lines" jsonschema:"every red line once"`
}

type ruling struct {
	ID       string `json:"id"`
	Evidence string `json:"evidence" jsonschema:"one sentence on what in the diff bears on it"`
	Quote    string `json:"quote" jsonschema:"if it is broken, one line of the diff that shows it, exactly; otherwise empty"`
	Holds    bool   `json:"holds"`
}

// on returns the ruling on a line. If there is none, the line does not hold.
func (all rulings) on(l *redLine) ruling {
	for _, r := range all.Lines {
		if r.ID == strconv.Itoa(l.ID) {
			return r
		}
	}
	return ruling{}
}

// A hearing is what one checker is given. The prompt reads its fields.
type hearing struct {
	Lines []*redLine
	Diff  string
	// Accused is set for a second look. It has the first checker's ruling on each of the lines.
	Accused []ruling
}

// judge fails closed: with no verdict, or a diff too long to read, no line holds. A breach
// is CRITICAL, so a fresh checker tries to refute it before it blocks.
func (s *session) judge(key string, lines []*redLine, diff string) ([]violation, error) {
	first, err := s.hear(key+"/judge", "Checker: do the red lines hold?", hearing{Lines: lines, Diff: diff})
	if err != nil {
		return nil, err
	}
	if first.Failure != "" {
		var broken []violation
		for _, l := range lines {
			v := l.brokenBy("No verdict: " + first.Failure)
			v.unjudged = s.rev.words.tellsNoVerdict
			broken = append(broken, v)
		}
		return broken, nil
	}
	doubted := hearing{Diff: diff}
	for _, l := range lines {
		if r := first.Value.on(l); !r.Holds {
			doubted.Lines = append(doubted.Lines, l)
			doubted.Accused = append(doubted.Accused, r)
		}
	}
	if len(doubted.Lines) == 0 {
		return nil, nil
	}
	return s.lookAgain(key+"/second-look", doubted)
}

// lookAgain returns the lines that a second checker does not clear.
func (s *session) lookAgain(key string, doubted hearing) ([]violation, error) {
	second, err := s.hear(key, "Checker: can the breach be refuted?", doubted)
	if err != nil {
		return nil, err
	}
	var broken []violation
	for i, l := range doubted.Lines {
		accusation := doubted.Accused[i].Evidence
		r := second.Value.on(l)
		if second.Failure == "" && r.Holds {
			s.note(fmt.Sprintf("Red line %d counts as held: one checker found it broken (%s), and a second did not (%s)",
				l.ID, accusation, r.Evidence))
			continue
		}
		broken = append(broken, l.brokenBy("CRITICAL: "+cmp.Or(r.Evidence, accusation)))
	}
	return broken, nil
}

// hear asks a fresh checker. One that takes a second look may read for longer.
func (s *session) hear(key, role string, h hearing) (agent.Attempt[rulings], error) {
	if len(h.Diff) > s.rev.judgedBytes {
		return agent.Attempt[rulings]{Failure: "the change is too large for a checker to read"}, nil
	}
	checker := s.caller
	checker.Models = s.caller.Models.Checking()
	task := agent.Task[rulings]{
		Key:     key,
		Role:    role,
		Purpose: "Red lines",
		Tier:    llm.Capable,
		Looks:   true,
		Shared:  s.sources(),
		Enums:   agent.Enums{"id": h.ids()},
		Prompt:  prompt("refute", h),
		Check:   h.faults,
	}
	if len(h.Accused) == 0 {
		task.Prompt = prompt("judge", h)
		task.Looks = s.rev.glanceTurns > 0
		task.Turns = s.rev.glanceTurns
	}
	task.Prompt = strings.TrimSpace(s.operatorsWords() + "\n\n" + task.Prompt)
	return engine.Step(s.run, key+"/verdicts", func(context.Context) (agent.Attempt[rulings], error) {
		return agent.Try(agent.Do(checker, task))
	})
}

func (h hearing) ids() []string {
	var ids []string
	for _, l := range h.Lines {
		ids = append(ids, strconv.Itoa(l.ID))
	}
	return ids
}

func (h hearing) faults(all *rulings) []string {
	var faults agent.Faults
	var ruledOn []string
	diff := gates.Letters(h.Diff)
	for _, r := range all.Lines {
		ruledOn = append(ruledOn, r.ID)
		faults.Need("red line "+r.ID, "evidence", r.Evidence)
		if !strings.Contains(diff, gates.Letters(r.Quote)) {
			faults.Addf("the quote %q is not in the diff", agent.Shorten(r.Quote, 120))
		}
	}
	faults.Once("red_lines", h.ids(), ruledOn)
	return faults
}
