// Package version owns the order of versions such as 2.1.248 and 4-5.
package version

import (
	"slices"
	"strconv"
	"strings"
)

// Compare orders two versions number by number. An empty one comes before any other.
func Compare(a, b string) int { return slices.Compare(numbers(a), numbers(b)) }

func numbers(version string) []int {
	var all []int
	for digits := range strings.FieldsFuncSeq(version, func(r rune) bool { return r == '.' || r == '-' }) {
		n, _ := strconv.Atoi(digits) // anything else counts as 0
		all = append(all, n)
	}
	return all
}
