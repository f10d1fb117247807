package council

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/internal/testkit"
)

func TestInputIsValidated(t *testing.T) {
	const (
		sameApproach = "an approach is empty, or the same as another"
		sameLens     = "a lens has no name, or the same as another"
	)
	approaches := func(list string) func(*Input) {
		return func(in *Input) { in.Approaches = strings.Fields(list) }
	}
	lenses := func(list string) func(*Input) {
		return func(in *Input) { in.Lenses = Lenses(strings.Fields(list)) }
	}
	for _, c := range []struct {
		name   string
		change func(*Input)
		want   string
	}{
		{name: "eight approaches", change: approaches("a b c d e f g h"), want: "<nil>"},
		{name: "eight lenses", change: lenses("a b c d e f g h"), want: "<nil>"},
		{name: "ten rounds", change: func(in *Input) { in.Rounds = 10 }, want: "<nil>"},
		{
			name: "one approach", change: approaches("a"),
			want: "a council weighs 2 to 8 approaches, and was given 1; give --approach once for each",
		},
		{
			name: "nine approaches", change: approaches("a b c d e f g h i"),
			want: "a council weighs 2 to 8 approaches, and was given 9; give --approach once for each",
		},
		{name: "approaches that differ in no letter", change: approaches("Cache cache."), want: sameApproach},
		{name: "an approach with no letter", change: approaches("Cache ?"), want: sameApproach},
		{name: "one lens", change: lenses("a"), want: "a council has 2 to 8 seats, and was given 1; give --lens once for each"},
		{
			name: "nine lenses", change: lenses("a b c d e f g h i"),
			want: "a council has 2 to 8 seats, and was given 9; give --lens once for each",
		},
		{name: "a lens twice", change: lenses("cost Cost=Money"), want: sameLens},
		{name: "a lens with no name", change: lenses("cost =Money"), want: sameLens},
		{name: "no round", change: func(in *Input) { in.Rounds = 0 }, want: "--rounds must be 1 to 10, not 0"},
		{name: "eleven rounds", change: func(in *Input) { in.Rounds = 11 }, want: "--rounds must be 1 to 10, not 11"},
	} {
		t.Run(c.name, func(t *testing.T) {
			input := statusFork()
			c.change(&input)
			testkit.T{TB: t}.Equal(fmt.Sprint(input.Validate()), c.want)
		})
	}
}

func TestLensesAreReadFromTheirSpecs(t *testing.T) {
	is := testkit.T{TB: t}
	is.Equal(names(Lenses(nil)), []string{"performance", "maintainability", "risk-security"})
	for spec, want := range map[string]Lens{
		"Cost":                  {Name: "cost", Brief: "Money and engineering time, both to build it and to keep it."},
		"cost= Only the bill ":  {Name: "cost", Brief: "Only the bill"},
		"Legal risk":            {Name: "legal-risk", Brief: "Legal risk"},
		"legal=Is a = b lawful": {Name: "legal", Brief: "Is a = b lawful"},
	} {
		is.Equal(Lenses([]string{spec}), []Lens{want})
	}
}

func TestAnOutcomeThatNamesAnApproachIsNoticed(t *testing.T) {
	approaches := []string{"Keep statuses in Redis", "Keep statuses in an indexed table"}
	for outcome, want := range map[string]string{
		"Statuses show within a second":   "",
		"Users see their parcels at once": "",
		"Statuses come from Redis":        "it has the words of A (redis)",
		"The table answers at once":       "it has the words of B (table)",
		"Migrate to something faster":     "it starts with “Migrate to”",
	} {
		t.Run(outcome, func(t *testing.T) { testkit.T{TB: t}.Equal(namesApproach(outcome, approaches), want) })
	}
}

func TestAPositionIsChecked(t *testing.T) {
	answered := func(p *position) {
		p.Answer = "No."
		p.Responses = []response{{Objection: "It is slow", Stance: "rebut"}}
		p.Objections = nil
	}
	for _, c := range []struct {
		name   string
		change func(*position)
		// later is true after the seat's first position.
		later bool
		want  string
	}{
		{name: "sound", change: func(*position) {}},
		{name: "a later one needs no objection", change: answered, later: true},
		{name: "a question needs nothing else", change: func(p *position) { *p = position{Status: "NEEDS_CONTEXT", Question: "How many?"} }},
		{name: "an empty question", change: func(p *position) { p.Status = "NEEDS_CONTEXT" }, want: "the reply has an empty question"},
		{name: "no argument", change: func(p *position) { p.Argument = "" }, want: "the reply has an empty argument"},
		{name: "no objection", change: func(p *position) { p.Objections = nil }, want: "objections has none against B"},
		{
			name:   "an empty objection",
			change: func(p *position) { p.Objections[0].Objection = "" },
			want:   "the objection to B has an empty objection",
		},
		{name: "no claim", change: func(p *position) { p.Evidence = []evidence{{}} }, want: "a piece of evidence has an empty claim"},
		{
			name:   "a new approach must be stated, and must oppose all the others",
			change: func(p *position) { p.Approach = "new" },
			want:   "the reply has an empty new_approach\nobjections has none against A",
		},
		{
			name: "a later one that engages with nothing", change: func(*position) {}, later: true,
			want: "the reply has an empty answer\nresponses is empty; meet the strongest objection to your position",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := position{
				Status: "READY", Approach: "A", Argument: "It is right.",
				Objections: []objection{{Approach: "B", Objection: "Stale."}},
			}
			c.change(&p)
			var was *position
			if c.later {
				was = &position{Approach: "A"}
			}
			testkit.T{TB: t}.Equal(strings.Join(p.faults([]string{"A", "B"}, was), "\n"), c.want)
		})
	}
}

func TestEvidenceIsMarkedWithWhatCodeFinds(t *testing.T) {
	cite := func(source string) ([]repo.Passage, error) {
		if source != "app.py:7" {
			return nil, errors.New("there is no such line")
		}
		return []repo.Passage{{Path: "app.py", From: 7, To: 7, Lines: []string{"rows = db.execute(query)"}}}, nil
	}
	const misquoted = "**! The code does not show this:** It reads (it cites app.py:7, but that line does not have the words quoted)"
	for _, c := range []struct{ name, source, quote, want string }{
		{name: "a true quote, in other spacing", source: "app.py:7", quote: "DB execute", want: "It reads (`app.py:7`)"},
		{name: "an inference", source: "none", want: "It reads (reasoning, with no source)"},
		{name: "no source", want: "It reads (reasoning, with no source)"},
		{name: "a false quote", source: "app.py:7", quote: "redis.get", want: misquoted},
		{name: "a quote with no words", source: "app.py:7", quote: "(", want: misquoted},
		{
			name: "a false line", source: "app.py:99", quote: "db",
			want: "**! The code does not show this:** It reads (it cites app.py:99, but there is no such line)",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := evidence{Claim: "It reads", Source: c.source, Quote: c.quote}
			e.ground(cite)
			testkit.T{TB: t}.Equal(e.String(), c.want)
		})
	}
}
