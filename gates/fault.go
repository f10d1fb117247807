package gates

import (
	"fmt"
	"strings"
)

// A LineFault is what is wrong at one line of an edited text, with its cure.
type LineFault struct {
	Line    int
	Message string
}

// LineFaults is the error for an edit that has any.
type LineFaults []LineFault

func (all LineFaults) Error() string {
	var lines []string
	for _, fault := range all {
		lines = append(lines, fmt.Sprintf("line %d: %s", fault.Line, fault.Message))
	}
	return strings.Join(lines, "\n")
}
