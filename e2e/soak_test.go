package e2e

import (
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

// sample returns up to n of the items, or all of them in a soak.
func sample[T any](items []T, n int) []T {
	if soaking() {
		return items
	}
	shuffled := slices.Clone(items)
	seeded(len(items)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled[:min(n, len(shuffled))]
}
