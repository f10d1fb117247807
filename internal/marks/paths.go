package marks

import (
	"path"
	"slices"
	"strings"
)

// lookUpPath counts a path that is there, and keeps one that is not if it may be the project's.
func (l *lookup) lookUpPath(m mention) {
	besidePlan := path.Join(path.Dir(l.plan.File), m.path)
	if strings.HasPrefix(m.path, "../") && l.plan.File != "" {
		m.path = besidePlan
	}
	matches := l.tree.matches(m.path)
	if len(matches) == 0 {
		matches = l.tree.matches(besidePlan)
	}
	switch {
	case len(matches) > 0:
		l.report.Found++
		l.checkLength(m, matches)
	case !l.mayBeOurs(m), l.view.KeptBack(m.path):
	case l.isOnDisk(m.path):
		l.report.Found++
	default:
		l.notePath(m)
	}
}

// isOnDisk finds what the view does not list. A path that leads out of the project is not ours to miss.
func (l *lookup) isOnDisk(file string) bool {
	exists, err := l.view.Exists(file)
	return exists || err != nil
}

// mayBeOurs rules out "and/or", a branch, a package, a media type and the like.
func (l *lookup) mayBeOurs(m mention) bool {
	first, _, hasFolder := strings.Cut(m.path, "/")
	isFile := hasKnownExtension(m.path)
	switch {
	case first == "..":
		return false
	case m.isRooted:
		return hasFolder && l.tree.hasFolder(first) && sourceExtensions.Has(path.Ext(m.path))
	case isFile:
		return true
	case strings.HasSuffix(m.written, "/"):
		return !m.isBare || l.tree.hasFolder(first)
	case path.Ext(m.path) != "" && len(l.tree.matches(strings.TrimSuffix(m.path, path.Ext(m.path)))) > 0:
		return false // a package and its member, as in internal/app.Start
	case path.Base(m.path) != strings.ToLower(path.Base(m.path)):
		return false // the same, as in ui/tree/Node
	}
	return !m.isBare && hasFolder && l.tree.hasFolder(first)
}

// notePath keeps one mention of an absent path, however many of its lines are cited.
func (l *lookup) notePath(m mention) {
	at := slices.IndexFunc(l.paths, func(other mention) bool { return other.path == m.path })
	switch {
	case at < 0:
		l.paths = append(l.paths, m)
	case m.intent > l.paths[at].intent:
		l.paths[at] = m
	}
}

// checkLength marks a line that is past the end of the only file that the path can mean.
func (l *lookup) checkLength(m mention, matches []entry) {
	if m.lastLine == 0 || len(matches) > 1 {
		return
	}
	length, ok := l.inventory.Length(matches[0].path)
	// The line after the last is where something is appended.
	if ok && m.lastLine > length+1 {
		l.report.Found--
		l.report.Marks = append(l.report.Marks, Mark{Name: m.written, Kind: Lines, Standing: Missing, Line: m.line, Length: length})
	}
}

func (l *lookup) markPath(m mention) {
	standing := l.standingOfPath(m)
	isMarkedInFull := slices.ContainsFunc(l.paths, func(other mention) bool {
		return strings.HasSuffix(other.path, "/"+m.path) && l.standingOfPath(other) == standing
	})
	if isMarkedInFull || l.ignored[m.path] || l.ignored[m.path+"/x"] {
		return
	}
	near := ""
	if standing != New {
		near = l.view.Blank(l.tree.near(m.path))
	}
	l.add(m, standing, near)
}

func (l *lookup) standingOfPath(m mention) Standing {
	isSource := sourceExtensions.Has(path.Ext(m.path))
	inKnownFolder := strings.Contains(m.path, "/") && l.tree.hasFolder(path.Dir(m.path))
	switch {
	case l.isMade(m.path):
		return New
	case m.intent == vouched:
		return Missing
	case m.intent == doubted, m.intent == perhapsMade:
		return Unclear
	case l.catch.Found[m.path]: // the code names it, so it is made as the program runs
		return Unclear
	case isSource && m.intent == assumed, inKnownFolder && m.intent == assumed:
		return Missing
	case l.proposed[m.path], l.proposed[path.Base(m.path)]:
		return Unclear
	case isSource:
		return Missing
	}
	return Unclear
}

// isMade reports whether the plan creates a path, under any spelling, or its folder, or something in it.
func (l *lookup) isMade(file string) bool {
	return slices.ContainsFunc(l.paths, func(made mention) bool {
		if made.intent != created {
			return false
		}
		isSame := endsWith(made.path, file) || endsWith(file, made.path)
		return isSame || strings.HasPrefix(file, made.path+"/") || strings.Contains("/"+made.path, "/"+file+"/")
	})
}
