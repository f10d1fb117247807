package repo

import (
	"cmp"
	"regexp"
	"strings"

	"gatehouse/internal/wordset"
)

// A language knows definitions by how their first lines look. Each pattern's first group is the name.
type language struct {
	functions []*regexp.Regexp
	// containers are types, modules, tables and Go's groups of constants, which have no name.
	containers []*regexp.Regexp
	// members are definitions only at the top of a file or straight inside a container.
	// Elsewhere the same look is that of a local variable or a call.
	members []*regexp.Regexp
}

// keywords stand before a bracket as the name of a function does, or before a colon as a label does.
var keywords = wordset.Of(`if else for foreach while switch catch return function with using lock sizeof synchronized when
	try except finally CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK`)

// statement matches the starts of lines that would pass for a type and then a name.
var statement = regexp.MustCompile(`^\s*(?:return|new|throw|else|await|yield|case|goto|delete|import|package|using|assert)\s`)

// capture returns the name that the first fitting pattern finds.
func capture(patterns []*regexp.Regexp, line string) (name string, ok bool) {
	if len(line) > maxReadLineLen || statement.MatchString(line) {
		return "", false
	}
	for _, p := range patterns {
		match := p.FindStringSubmatch(strings.TrimRight(line, " \t\r"))
		if match != nil && !keywords.Has(match[1]) {
			return match[1], true
		}
	}
	return "", false
}

// opened returns the function or container that a line starts, or "".
func (l language) opened(line string) string {
	if name, ok := capture(l.containers, line); ok {
		return name
	}
	name, _ := capture(l.functions, line)
	return name
}

// defined returns the name that a line defines, or "".
func (l language) defined(lines []string, number int) string {
	if name := l.opened(lines[number-1]); name != "" {
		return name
	}
	name, ok := capture(l.members, lines[number-1])
	if !ok {
		return ""
	}
	above := parent(lines, number)
	if above == 0 {
		return name
	}
	if _, inContainer := capture(l.containers, lines[above-1]); inContainer {
		return name
	}
	return ""
}

// enclosing returns the name of the nearest definition that a line is inside, or "". A member,
// such as a list that runs over several lines, has the name of its container before its own.
func (l language) enclosing(lines []string, number int) string {
	member := ""
	for above := parent(lines, number); above > 0; above = parent(lines, above) {
		if name := l.opened(lines[above-1]); name != "" {
			return strings.TrimSuffix(name+"."+member, ".")
		}
		member = cmp.Or(member, l.defined(lines, above))
	}
	return member
}

var (
	// aside matches the end of a long signature, a brace on its own line, a comment and a directive.
	aside     = regexp.MustCompile(`^\s*(?:$|[)\]{}#*\x60]|//|/\*|where\b)`)
	labelLine = regexp.MustCompile(`^\s*(\w+):\s*$`)
)

// opensNothing reports whether a line may be indented less than the block that it is in.
func opensNothing(line string) bool {
	label := labelLine.FindStringSubmatch(line)
	return aside.MatchString(line) || label != nil && !keywords.Has(label[1])
}

// parent returns the number of the nearest line above that is indented less, or 0.
func parent(lines []string, number int) int {
	const furthest = 3000
	own := indentation(lines[number-1])
	for above := number - 1; own > 0 && above > max(number-furthest, 0); above-- {
		line := lines[above-1]
		if indentation(line) < own && !opensNothing(line) {
			return above
		}
	}
	return 0
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
