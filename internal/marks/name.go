package marks

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gatehouse/internal/wordset"
)

// This file tells, by its look alone, whether a word may be a path or a symbol.

// A name is a path or a symbol.
type name struct {
	kind Kind
	// written is as the plan has it.
	written string
	// path is clean, and has no lines. lastLine is the highest that it came with, or 0.
	path     string
	lastLine int
	// isRooted is true for a path that starts with a slash, and isBare for one outside a code span.
	isRooted, isBare bool
	// parts are those of a symbol: Foo and bar, in Foo.bar().
	parts []string
}

var (
	sourceExtensions = wordset.Of(`.go .py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .rs .java .kt .kts .scala
		.groovy .cs .fs .rb .rake .php .c .h .cc .cpp .cxx .hh .hpp .mm .swift .dart .ex .exs .erl .hs .ml .clj .lua .pl .pm
		.jl .zig .nim .sql .proto .graphql .prisma .sh .bash .ps1 .tf .css .scss .erb .tmpl .gd`)
	// Programs make and read such files as they run, so a repository may well lack one that a plan names.
	dataExtensions = wordset.Of(`.md .mdx .rst .adoc .txt .json .jsonc .jsonl .yaml .yml .toml .ini .cfg .conf .xml .html .csv .lock
		.mod .gradle .properties .svg .png`)
	// products look like files.
	products = wordset.Of(`node.js next.js nuxt.js vue.js react.js express.js nest.js three.js d3.js chart.js ember.js backbone.js
		alpine.js angular.js solid.js moment.js day.js p5.js pdf.js video.js highlight.js xterm.js socket.js auth.js llama.cpp
		whisper.cpp`)
	// standIns are parts of a path that stand for any name.
	standIns = wordset.Of(`foo bar baz xxx xyz nnn nnnn yyyy-mm-dd path your-project my-project my-app`)
)

func nameIn(w word, root string) (name, bool) {
	const longest = 300
	if len(w.text) > longest || !w.isCode && !strings.ContainsAny(w.text, "./") {
		return name{}, false
	}
	if named, isPath := pathIn(w, root); isPath {
		return named, true
	}
	if !w.isCode {
		return name{}, false
	}
	return symbolIn(w.text)
}

func pathIn(w word, root string) (name, bool) {
	text := strings.TrimSuffix(strings.TrimSuffix(w.text, "'s"), "’s")
	text, isInside := strings.CutPrefix(strings.TrimPrefix(text, "file://"), root+"/")
	n := name{kind: Path, written: text, isBare: !w.isCode}
	if at := strings.IndexAny(text, ":#"); at >= 0 {
		n.lastLine = lastLineIn(text[at+1:])
		if strings.Contains(text[at:], "/") { // an address
			return name{}, false
		}
		text = text[:at]
	}
	n.isRooted = strings.HasPrefix(text, "/")
	n.path = path.Clean(strings.TrimPrefix(text, "/"))
	isFile := hasKnownExtension(n.path) && !strings.HasPrefix(path.Base(n.path), ".")
	switch {
	case !isPlainPath(text), gapless(n.path) == "":
		return name{}, false
	case isInside:
		return n, true
	case n.isRooted: // without an extension, it is far more often a route
		return n, isFile
	case strings.Contains(text, "/"):
		return n, true
	}
	isProduct := products.Has(strings.ToLower(text)) && (n.isBare || unicode.IsUpper(rune(text[0])))
	isEnding := strings.HasPrefix(text, "_") && !strings.HasPrefix(text, "__") || strings.HasPrefix(text, "-")
	return n, isFile && !isProduct && !isEnding
}

func hasKnownExtension(file string) bool {
	extension := path.Ext(file)
	return sourceExtensions.Has(extension) || dataExtensions.Has(extension)
}

func gapless(file string) string { return strings.Trim(file, "./") }

// isPlainPath rules out commands, flags, globs, templates, packages in a scope and hosts.
func isPlainPath(text string) bool {
	isOdd := func(c rune) bool { return !isWordRune(c) && !strings.ContainsRune("./-+[]()", c) }
	if text == "" || strings.ContainsFunc(text, isOdd) || strings.Contains(text, "...") || strings.Contains(text, "//") || text[0] == '-' {
		return false
	}
	parts := strings.Split(text, "/")
	for _, part := range parts {
		isCall := strings.Contains(part, "(") && !strings.HasPrefix(part, "(")
		if isCall || standIns.Has(strings.ToLower(strings.TrimSuffix(part, path.Ext(part)))) && len(parts) > 1 {
			return false
		}
	}
	// A first folder with a dot inside is a host, or else one of a pair such as a.js/b.js.
	return len(parts) == 1 || !strings.Contains(strings.TrimLeft(parts[0], "."), ".")
}

// lastLineIn reads 12, 12-20, L12-L20 and 12:5, whose second number is a column. Of a range it
// takes the start, since a range that runs a little past the end still points at its code.
func lastLineIn(lines string) int {
	highest := 0
	for place := range strings.SplitSeq(lines, ",") {
		place = strings.TrimPrefix(strings.TrimSpace(place), "L")
		digits := len(place) - len(strings.TrimLeft(place, "0123456789"))
		if rest := place[digits:]; rest != "" && rest[0] != ':' && strings.ContainsAny(rest, "abcdefghijklmnopqrstuvwxyz") {
			return 0 // an anchor, such as #2-goals
		}
		number, _ := strconv.Atoi(place[:digits])
		highest = max(highest, number)
	}
	return highest
}

var partings = strings.NewReplacer("::", ".", "->", ".", "#", ".")

// symbolIn takes a call, a qualified name, or a name of several words. A plain word could be anything.
func symbolIn(code string) (name, bool) {
	const shortest = 4
	head, _, isCall := strings.Cut(code, "(")
	parts := strings.Split(partings.Replace(head), ".")
	if slices.ContainsFunc(parts, func(part string) bool { return !isIdentifier(part) }) {
		return name{}, false
	}
	last := parts[len(parts)-1]
	isExported := len(parts) > 1 && unicode.IsUpper(rune(last[0]))
	isCode := isCall || isExported || strings.Contains(head, "::") || len(wordsOf(last)) > 1
	return name{kind: Symbol, written: code, parts: parts}, isCode && len(last) >= shortest
}

func isIdentifier(text string) bool {
	isOdd := func(c rune) bool { return c > unicode.MaxASCII || !isWordRune(c) }
	return text != "" && !unicode.IsDigit(rune(text[0])) && !strings.ContainsFunc(text, isOdd)
}

// wordsOf cuts an identifier at its underscores and its humps, into words in lower case.
func wordsOf(identifier string) []string {
	var cut strings.Builder
	previous := '_'
	for _, c := range identifier {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			cut.WriteByte('_')
		}
		cut.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(cut.String(), func(c rune) bool { return c == '_' })
}

// spellings returns an identifier in the other usual cases.
func spellings(identifier string) []string {
	words := wordsOf(identifier)
	if len(words) == 0 {
		return nil
	}
	snake := strings.Join(words, "_")
	pascal := ""
	for _, w := range words {
		pascal += strings.ToUpper(w[:1]) + w[1:]
	}
	camel := words[0] + pascal[len(words[0]):]
	all := []string{snake, camel, pascal, strings.ToUpper(snake), "_" + snake}
	return slices.DeleteFunc(slices.Compact(all), func(other string) bool { return other == identifier })
}
