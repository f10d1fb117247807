package e2e

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
)

// soaking is true under `make soak`, which runs the whole of what `make test` takes a sample of.
func soaking() bool { return os.Getenv("SOAK") != "" }

func number(variable string, fallback int) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return n
	}
	return fallback
}

// seeded returns one of the streams that the Makefile's SEED fixes.
func seeded(stream int) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(number("RAPID_SEED", 1)), uint64(stream)))
}

// longRuns names the workflows that each of the long runs takes.
type longRuns struct{ cuts, fullDisk, kills []string }

// dealWorkflows gives every long run all the workflows that it can take in a soak.
// Otherwise the seed deals them out, so that each workflow still meets one of the runs.
func dealWorkflows() longRuns {
	const (
		// solve is never cut, because its work tree changes between records.
		uncut = "solve"
		hand  = 2
	)
	all := slices.Sorted(maps.Keys(ways))
	others := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return name == uncut })
	if soaking() {
		return longRuns{cuts: others, fullDisk: all, kills: all}
	}
	shuffled := sample(others, len(others))
	return longRuns{
		cuts:     shuffled[:hand],
		fullDisk: shuffled[hand : 2*hand],
		kills:    append(shuffled[2*hand:], uncut),
	}
}

// sample returns up to n of the items, or all of them in a soak.
func sample[T any](items []T, n int) []T {
	if soaking() {
		return items
	}
	shuffled := slices.Clone(items)
	seeded(len(items)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled[:min(n, len(shuffled))]
}
