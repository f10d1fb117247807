package sheet

import (
	"fmt"
	"strings"
)

const instructions = `# Each slice is a block. Change any words, or delete a block to drop its slice.
# To add one, start a block with "new: its name". Only the name is needed.
# To merge, give the slice that stays a line "merges: " and the other's id.
# The order comes from the dependencies, and the closing slice always comes last.
# A model is routine or more capable. A line that starts with # is not read.
`

const onePiece = `
# There are no slices, so the work is built in one piece. A first slice looks like this:
#
# new: A short name
#   description: What works once it is done.
#   acceptance: A check that fails before this slice, and passes after it.
`

// Text returns the plan in its text form.
func (p Plan) Text() string {
	var b strings.Builder
	b.WriteString(instructions)
	if len(p) == 0 {
		b.WriteString(onePiece)
	}
	for _, s := range p {
		b.WriteString("\n" + s.Text())
	}
	return b.String()
}

// Text returns the slice's block of the text form.
func (s Slice) Text() string {
	var b strings.Builder
	write := func(f Field, value string) {
		b.WriteString(strings.TrimRight(fmt.Sprintf("  %s: %s", f, value), " ") + "\n")
	}
	b.WriteString(s.ID + ": " + s.Name + "\n")
	for _, f := range Fields() {
		if f != DependsOn || !s.Closes() {
			write(f, s.Value(f))
		}
	}
	if len(s.Merges) > 0 {
		write(merges, list(s.Merges))
	}
	if s.SplitFrom != "" {
		write(splitFrom, s.SplitFrom)
	}
	return b.String()
}
