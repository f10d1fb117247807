// Package recordformat owns the refusal of a design that a later gatehouse wrote.
package recordformat

import (
	"fmt"

	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// CodeTooNew is that of the problem which TooNew returns.
const CodeTooNew = "record_too_new"

// TooNew reports whether a later gatehouse wrote the block, so that any reading of it may be wrong.
func TooNew(b design.Block) (markdown.Problem, bool) {
	if b.Format() <= design.NewestFormat {
		return markdown.Problem{}, false
	}
	const message = "Alternative %d has record format %d, and this gatehouse reads up to %d; upgrade gatehouse"
	return markdown.Problem{
		Line:    b.Line("**Record format:**"),
		Code:    CodeTooNew,
		Message: fmt.Sprintf(message, b.N, b.Format(), design.NewestFormat),
	}, true
}
