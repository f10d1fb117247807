package solution

import (
	"testing"

	"gatehouse/engine/verify"
	"gatehouse/internal/testkit"
)

func TestInputFaults(t *testing.T) {
	sound := func() Input { return Input{Routine: 1, Rigor: verify.Standard} }
	faults := func(in *Input) []string {
		if err := in.Validate(); err != nil {
			return []string{err.Error()}
		}
		return nil
	}
	runFaultCases(t, sound, faults, []faultCase[Input]{
		{name: "one candidate", spoil: func(*Input) {}},
		{name: "sixteen candidates", spoil: func(in *Input) { in.Capable = 15 }},
		{name: "ten rounds", spoil: func(in *Input) { in.Rounds = 10 }},
		{name: "no candidate", spoil: func(in *Input) { in.Routine = 0 }, want: []string{"there must be 1 to 16 candidates in all, not 0"}},
		{name: "seventeen", spoil: func(in *Input) { in.Capable = 16 }, want: []string{"there must be 1 to 16 candidates in all, not 17"}},
		{name: "negative routine", spoil: func(in *Input) { in.Routine = -1 }, want: []string{"a number of candidates cannot be negative"}},
		{name: "negative capable", spoil: func(in *Input) { in.Capable = -1 }, want: []string{"a number of candidates cannot be negative"}},
		{name: "eleven rounds", spoil: func(in *Input) { in.Rounds = 11 }, want: []string{"--rounds must be 1 to 10, not 11"}},
		{name: "negative rounds", spoil: func(in *Input) { in.Rounds = -1 }, want: []string{"--rounds must be 1 to 10, not -1"}},
		{
			name:  "an unknown rigor",
			spoil: func(in *Input) { in.Rigor = "fussy" },
			want:  []string{`"fussy" is not a rigor; use thorough, standard, light or minimal`},
		},
	})
}

func TestAStoredInputIsHeldToItsOwnRevision(t *testing.T) {
	is := testkit.T{TB: t}
	two := Input{Routine: 2, Rigor: verify.Standard}
	is.Must(storedInput{Input: two, rev: revision1()}.Validate())
	err := storedInput{Input: two, rev: trialRevision()}.Validate()
	is.Equal(err != nil, true)
	is.Equal(err.Error(), "there must be 1 to 1 candidates in all, not 2")
}

func TestTheDesignFileLiesBesideTheThoughtFile(t *testing.T) {
	for thought, want := range map[string]string{
		"Thoughts/retries_THOUGHT.md": "Thoughts/retries_DESIGN.md",
		"retries_thought.md":          "retries_DESIGN.md",
		"notes/plan.txt":              "notes/plan_DESIGN.md",
	} {
		testkit.T{TB: t}.Equal(Input{Thought: thought}.DesignPath(), want)
	}
}
