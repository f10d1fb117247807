package marks

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"gatehouse/engine/repo"
)

// A lookup is one plan's names against one repository.
type lookup struct {
	bounds
	reading
	view      repo.View
	inventory repo.Inventory
	tree      tree
	plan      Plan

	report Report
	// paths are those that the repository lacks, and symbols all that are to be looked for.
	paths, symbols []mention
	catch          repo.Catch
	ignored        map[string]bool
}

func (l *lookup) run(ctx context.Context) (Report, error) {
	l.report = Report{Files: l.tree.files, Marks: []Mark{}}
	for _, m := range l.distinct() {
		if m.kind == Symbol {
			l.symbols = append(l.symbols, m)
		} else {
			l.lookUpPath(m)
		}
	}
	if err := l.search(ctx); err != nil {
		return Report{}, err
	}
	for _, m := range l.paths {
		l.markPath(m)
	}
	for _, m := range l.symbols {
		l.markSymbol(m)
	}
	slices.SortStableFunc(l.report.Marks, func(a, b Mark) int { return a.Line - b.Line })
	return l.report, nil
}

// distinct returns, for each name, the first mention that has its greatest intent. A file that
// is cited at several lines counts once for each.
func (l *lookup) distinct() []mention {
	var all []mention
	places := map[string]int{}
	for _, m := range l.mentions {
		key := fmt.Sprint(m.path, ":", m.lastLine)
		if m.kind == Symbol {
			key = m.identifier()
		}
		at, seen := places[key]
		switch {
		case !seen:
			places[key] = len(all)
			all = append(all, m)
		case m.intent > all[at].intent:
			all[at] = m
		}
	}
	if len(all) > l.names {
		l.announce(fmt.Sprintf("Only the first %d of the plan's %d names were looked up.", l.names, len(all)))
		return all[:l.names]
	}
	return all
}

func (l *lookup) announce(cut string) { l.report.Cut = strings.TrimSpace(l.report.Cut + " " + cut) }

// search reads the files for the symbols, while git says which of the absent paths it would ignore.
func (l *lookup) search(ctx context.Context) error {
	hunt := repo.Hunt{Words: map[string][]string{}, Except: l.plan.isEchoedBy, MostFiles: l.files, MostBytes: l.bytes}
	for _, m := range l.symbols {
		hunt.Words[m.identifier()] = spellings(m.identifier())
	}
	var absent []string
	for _, m := range l.paths {
		if m.intent == created {
			continue
		}
		absent = append(absent, m.path, m.path+"/x") // a rule for a folder matches only what is in it
		if !sourceExtensions.Has(path.Ext(m.path)) {
			hunt.Words[m.path] = nil
		}
	}
	var asking sync.WaitGroup
	if len(absent) > 0 {
		// git refuses a path that leads through a link or into a submodule. The others are then not excused.
		asking.Go(func() { l.ignored, _ = l.view.Ignored(ctx, absent) })
	}
	var err error
	l.catch, err = l.inventory.Hunt(ctx, hunt)
	asking.Wait()
	if l.catch.Cut {
		l.announce("The repository is too large to read whole, so a symbol that was not found may be in the rest.")
	}
	return err
}

func (l *lookup) add(m mention, standing Standing, near string) {
	l.report.Marks = append(l.report.Marks, Mark{Name: cmp.Or(m.path, m.written), Kind: m.kind, Standing: standing, Line: m.line, Near: near})
}
