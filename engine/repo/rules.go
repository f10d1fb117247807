package repo

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
)

// proseEnding ends the name of a file that people write rules in.
const proseEnding = `\.(md|mdx|markdown|rst|adoc|txt)$`

// ruleFiles matches paths in lower case, the most binding first.
var ruleFiles = []string{
	`(^|/)(agents|claude)\.md$`,
	`(^|/)(agent|gemini|conventions|copilot-instructions)\.md$` +
		`|(^|/)\.(cursorrules|windsurfrules|clinerules|roorules|goosehints|rules)$` +
		`|(^|/)\.((cursor|windsurf|claude|roo|continue|amazonq|augment)/rules|clinerules|kiro/steering|github/instructions)/.*\.(md|mdc|txt)$` +
		`|(^|/)\.junie/guidelines\.md$`,
	`(^|/)(contributing|hacking)($|` + proseEnding + `)|(^|/)contributing/[^/]*` + proseEnding,
	`(^|/)(adrs?|decisions|decision[-_]records|architecture[-_]decisions?([-_]records)?)/.*` + proseEnding,
	`_design\.md$`,
}

// Rules returns the files on show that hold the project's own rules, the most binding first:
// instructions to coding agents, contributing guides, decision records, and designs.
func (v View) Rules(ctx context.Context) ([]string, error) {
	files, err := v.unignored(ctx, ".")
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(name string) bool { return !mayHoldRules(name) })
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(depth(a), depth(b)) })

	var rules []string
	for _, expression := range ruleFiles {
		pattern := regexp.MustCompile(expression)
		for _, name := range files {
			if pattern.MatchString(strings.ToLower(name)) {
				rules = append(rules, name)
			}
		}
	}
	rules, err = v.readable(ctx, rules)
	return v.onceEach(rules), err
}

// mayHoldRules leaves out code, and the rules of other projects that this one carries.
func mayHoldRules(name string) bool {
	kind := kindOf(name)
	isFixture := slices.ContainsFunc(strings.Split(path.Dir(name), "/"), fixtureFolders.Has)
	return kind != source && kind != vendored && !isFixture
}

func depth(name string) int { return strings.Count(name, "/") }

// onceEach keeps the first name of each file, since CLAUDE.md is often a link to AGENTS.md.
func (v View) onceEach(files []string) []string {
	seen := map[string]bool{}
	var distinct []string
	for _, name := range files {
		target, _ := v.resolve(name) // it has just been read
		if !seen[target] {
			distinct = append(distinct, name)
		}
		seen[target] = true
	}
	return distinct
}
