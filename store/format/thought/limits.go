package thought

import "strings"

// The limits are on what the operator wrote. What solution adds does not count, or a file that
// it had accepted could become one that it refuses.
const (
	maxSize = 1 << 20
	// MostRequirements is how many a file may hold.
	MostRequirements = 500
	// markupRoom is for the link to the design file, our headings, and the marks on a superseded Alternative.
	markupRoom = 16 << 10
)

func tooLong(text string) bool {
	size := len(text)
	if size <= maxSize {
		return false
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "Q "+originPrefix) || strings.HasPrefix(line, answerLabel) {
			size -= len(line) + len("\n") // a blank line comes with an entry
		}
	}
	if strings.Contains(text, "_DESIGN]]") {
		size -= markupRoom
	}
	return size > maxSize
}

// countTheirs counts the requirements that are not entries of ours.
func countTheirs(requirements []Requirement) int {
	n := 0
	for _, r := range requirements {
		if !strings.Contains(r.Text, originPrefix) {
			n++
		}
	}
	return n
}
