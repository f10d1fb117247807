package texteditor

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// restarted returns the copy as another process would read it from the disk, and how many bytes it took there.
func restarted(is testkit.T, c *Copy) (*Copy, int) {
	data, err := json.Marshal(c.Keep(gates.Unsent{}))
	is.Must(err)
	var u gates.Unsent
	is.Must(json.Unmarshal(data, &u))
	return Resume(c.original, u), len(data)
}

func TestEachStepIsUndoneAndRedoneAcrossRestarts(t *testing.T) {
	is := testkit.T{TB: t}
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		c := Resume("一つ\n\ntwo\r\n\nthree", gates.Unsent{})
		versions := []string{c.Text()}
		for n := range 20 {
			runes := []rune(c.Text())
			from := rng.IntN(len(runes))
			to := min(from+rng.IntN(4), len(runes))
			c.Set(string(runes[:from]) + fmt.Sprintf([]string{"é%d", "\n%d\n\n"}[rng.IntN(2)], n) + string(runes[to:]))
			versions = append(versions, c.Text())
		}
		for _, want := range slices.Backward(versions[:len(versions)-1]) {
			c, _ = restarted(is, c)
			is.Equal(c.Undo(), true)
			is.Equal(c.Text(), want)
		}
		is.Equal(c.Undo(), false)
		for _, want := range versions[1:] {
			c, _ = restarted(is, c)
			is.Equal(c.Redo(), true)
			is.Equal(c.Text(), want)
		}
		is.Equal(c.Redo(), false)
	}
}

func TestTheHistoryIsSmallAndEndsAtTheOriginal(t *testing.T) {
	is := testkit.T{TB: t}
	var body strings.Builder
	for n := range 2000 {
		fmt.Fprintf(&body, "\n\nPassage %d of a long design.", n)
	}
	c := Resume(body.String(), gates.Unsent{})
	for n := range 2 * mostSteps {
		c.Set(fmt.Sprint("Top ", n, body.String(), "\n\nEnd ", n))
	}
	c, size := restarted(is, c)
	is.Equal(size < 2*body.Len(), true)
	steps := 0
	for c.Undo() {
		steps++
	}
	is.Equal(steps, mostSteps+1)
	is.Equal(c.Text(), body.String())
	for c.Redo() {
		steps--
	}
	is.Equal(steps, 0)
}

func TestAStepThatDoesNotFitIsDropped(t *testing.T) {
	is := testkit.T{TB: t}
	c := Resume("Theirs.", gates.Unsent{Edit: "Mine.", History: &gates.History{Redo: []gates.Patch{{{Start: 90, End: 99}}}}})
	is.Equal(c.Redo(), false)
	is.Equal(c.Text(), "Mine.")
}
