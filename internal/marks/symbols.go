package marks

import (
	"slices"

	"gatehouse/internal/wordset"
)

// identifier is the part of a symbol that is looked for. Whose member it is, only a compiler could tell.
func (n name) identifier() string { return n.parts[len(n.parts)-1] }

var selves = wordset.Of(`self this Self cls crate`)

func (l *lookup) markSymbol(m mention) {
	if l.catch.Found[m.identifier()] || len(m.parts) == 1 && l.tree.hasStem(m.identifier()) {
		l.report.Found++
		return
	}
	standing := l.standingOfSymbol(m)
	others := spellings(m.identifier())
	near := ""
	if at := slices.IndexFunc(others, func(other string) bool { return l.catch.Found[other] }); at >= 0 && standing != New {
		near = others[at]
	}
	l.add(m, standing, near)
}

func (l *lookup) standingOfSymbol(m mention) Standing {
	owner := m.parts[0]
	mayBeALibrarys := len(m.parts) > 1 && !selves.Has(owner) && !l.tree.hasStem(owner) && len(wordsOf(owner)) == 1
	switch {
	case m.intent == created:
		return New
	case l.catch.Cut:
		return Unclear
	case m.intent == vouched:
		return Missing
	case l.proposed[m.identifier()] && m.intent == assumed: // the plan's code may define it, or only use it
		return Unclear
	case l.proposed[m.identifier()]:
		return New
	case m.intent == assumed && !mayBeALibrarys:
		return Missing
	}
	return Unclear
}
