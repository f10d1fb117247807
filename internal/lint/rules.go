//go:build ruleguard

// Package lint owns the project's own lint rules, for what no stock linter checks.
// It is never compiled: gocritic's ruleguard check interprets it, as .golangci.yml asks.
// testdata/forms shows each form that is refused, and each that is allowed. golangci-lint
// caches findings without regard to this file, so run its `cache clean` after a change.
package lint

import "github.com/quasilyte/go-ruleguard/dsl"

// effectInHeader allows a header only to declare with :=, or to take a call's err or ok.
func effectInHeader(m dsl.Matcher) {
	const advice = "a side effect in the header of an if or a switch; give it a line of its own"

	// A body is a block, so a statement with one of these for its parent is in the header.
	inHeader := func() bool {
		return m["$$"].Node.Parent().Is("IfStmt") ||
			m["$$"].Node.Parent().Is("SwitchStmt") ||
			m["$$"].Node.Parent().Is("TypeSwitchStmt")
	}

	m.Match(`$*_, $last = $_`).
		Where(inHeader() && !m["last"].Text.Matches(`^(err|ok)$`)).
		Report(advice)

	m.Match(
		`$*_ = $_, $_, $*_`,
		`$_++`, `$_--`,
		`$_ += $_`, `$_ -= $_`, `$_ *= $_`, `$_ /= $_`, `$_ %= $_`,
		`$_ &= $_`, `$_ |= $_`, `$_ ^= $_`, `$_ &^= $_`, `$_ <<= $_`, `$_ >>= $_`,
	).
		Where(inHeader()).
		Report(advice)

	// The semicolon makes a pattern match a whole statement, and so not a call in the condition.
	m.Match(`$_($*_);`, `<-$_;`, `$_ <- $_`).
		Where(inHeader()).
		Report(advice)
}

// severalAssignments allows a swap, the header of a for, and the several results of one call.
func severalAssignments(m dsl.Matcher) {
	const advice = "several assignments in one statement; give each a line of its own"

	inLoopHeader := func() bool { return m["$$"].Node.Parent().Is("ForStmt") }

	m.Match(`$a, $b = $c, $d`).
		Where(!inLoopHeader() && (m["a"].Text != m["d"].Text || m["b"].Text != m["c"].Text)).
		Report(advice)

	m.Match(`$*_ = $_, $_, $_, $*_`, `$*_ := $_, $_, $*_`).
		Where(!inLoopHeader()).
		Report(advice)
}

// oneGitRunner lets tests run git themselves.
func oneGitRunner(m dsl.Matcher) {
	m.Match(`exec.Command("git", $*_)`, `exec.CommandContext($_, "git", $*_)`).
		Where(!m.File().PkgPath.Matches(`^gatehouse/internal/(git|testkit)(/|$)`) && !m.File().Name.Matches(`_test\.go$`)).
		Report("only internal/git runs git")
}
