// Package typedtext owns the first step in reading a text that the operator has edited.
package typedtext

import (
	"strings"

	"gatehouse/safetext"
)

// Clean is safetext.Clean, without the byte order mark that some editors put first.
func Clean(text string) string { return safetext.Clean(strings.TrimPrefix(text, "\uFEFF")) }
