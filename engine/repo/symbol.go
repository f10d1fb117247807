package repo

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// identifier matches a name in any of the languages. Ruby's may end in ? or !.
var identifier = regexp.MustCompile(`[\pL_][\pL\pN_]*[?!]?`)

// Symbol returns where a name is defined under a folder, and then where it is used, in at most
// limit bytes. It goes by the look of each line, so it does not tell two things of one name
// apart: Server.Start and Server::start are looked up by their last part.
func (v View) Symbol(ctx context.Context, name, dir string, limit int) (string, error) {
	name = lastIdentifier(name)
	if name == "" {
		return "", errors.New("give the name of a function, type, constant or table")
	}
	files, err := v.unignored(ctx, dir)
	if err != nil {
		return "", err
	}
	if !slices.ContainsFunc(files, v.shows) {
		return within(limit, noFiles), nil
	}
	found, err := v.occurrences(ctx, files, name, "")
	if err == nil && found.none() {
		found, err = v.occurrences(ctx, files, name, "(?i)")
	}
	switch {
	case err != nil:
		return "", err
	case found.none():
		return within(limit, "No file has that name as a whole word; search for a part of it.\n"), nil
	}
	return within(limit, found.render(v, limit)), nil
}

// lastIdentifier returns "start" for "Server.start(port)".
func lastIdentifier(name string) string {
	if at := strings.LastIndex(name, "("); at > 0 && strings.HasSuffix(name, ")") {
		name = name[:at]
	}
	parts := identifier.FindAllString(name, -1)
	if len(parts) == 0 {
		return ""
	}
	return strings.TrimRight(parts[len(parts)-1], "?!")
}

type occurrences struct {
	pattern           pattern
	definitions, uses []hits
	complete          bool
}

func (o occurrences) none() bool { return o.complete && len(o.definitions)+len(o.uses) == 0 }

func (v View) occurrences(ctx context.Context, files []string, name, flags string) (occurrences, error) {
	// \b knows only ASCII.
	p, err := compilePattern(flags + `(?:^|[^\pL\pN_])` + regexp.QuoteMeta(name) + `(?:$|[^\pL\pN_])`)
	if err != nil {
		return occurrences{}, err
	}
	type inFile struct{ definitions, uses hits }
	found, complete, err := scanLines(ctx, v, files, p, func(file string, lines []string) (inFile, bool) {
		in := inFile{definitions: hits{path: file}, uses: hits{path: file}}
		numbers := p.matchingLines(lines)
		language := languageOf(file)
		for _, number := range numbers {
			if p.MatchString(language.defined(lines, number)) {
				in.definitions.numbers = append(in.definitions.numbers, number)
			} else {
				in.uses.numbers = append(in.uses.numbers, number)
			}
		}
		return in, len(numbers) > 0
	})
	o := occurrences{pattern: p, complete: complete}
	for _, in := range found {
		if len(in.definitions.numbers) > 0 {
			o.definitions = append(o.definitions, in.definitions)
		}
		if len(in.uses.numbers) > 0 {
			o.uses = append(o.uses, in.uses)
		}
	}
	return o, err
}

func (o occurrences) render(v View, limit int) string {
	const usedHeading = "\nUsed:\n"
	l := listing{view: v, limit: limit / 2, pattern: o.pattern, remark: enclosingRemark}
	defined := "No line looks like its definition.\n"
	if len(o.definitions) > 0 {
		defined = "Defined:\n" + l.render(o.definitions)
	}
	if len(o.uses) == 0 && o.complete {
		return defined + "\nNo other line names it.\n"
	}
	l.limit = limit - len(defined) - len(usedHeading)
	l.incomplete = !o.complete
	return defined + usedHeading + l.render(o.uses)
}

func enclosingRemark(path string, lines []string, number int) string {
	name := languageOf(path).enclosing(lines, number)
	if name == "" {
		return ""
	}
	return fmt.Sprintf("  [in %s]", tidy(name))
}
