package markdown

import (
	"fmt"
	"strings"
)

// A Problem is one reason that a file is refused, with its cure.
type Problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	Code    string `json:"code,omitempty"`
}

// Invalid is the error for a file that has problems.
type Invalid struct {
	Name     string
	Problems []Problem
}

func (e *Invalid) Error() string {
	const most = 20
	var lines []string
	for _, p := range e.Problems[:min(len(e.Problems), most)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", e.Name, p.Line, p.Message))
	}
	if more := len(e.Problems) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// ErrorCode returns the code of the first problem.
func (e *Invalid) ErrorCode() string { return e.Problems[0].Code }
