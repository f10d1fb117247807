package repo

import (
	"regexp"
	"strconv"
	"strings"
)

// A place is one part of a citation. It has no path if it goes on from the part before.
type place struct {
	path     string
	hasLines bool
	from, to int
}

// lineRange matches 3, L3, 3:14, 3-9, L3C1-L9C4 and 3 to 9.
const lineRange = `L?(?P<from>\d+)(?P<column>[:C]\d+)?(?:\s*(?:[\p{Pd}−]+|\.\.+|to)\s*L?(?P<to>\d+)(?P<toColumn>[:C]\d+)?)?$`

var (
	linesAlone = regexp.MustCompile(`^(?::|#|[Ll]ines?\s+)?` + lineRange)
	// The two differ on a.go:3:14, which is a column of a.go, or else a line of a file called a.go:3.
	shortestPath = regexp.MustCompile(`^(?P<path>.+?)(?::\s*|#|\s+[Ll]ines?\s+)` + lineRange)
	longestPath  = regexp.MustCompile(`^(?P<path>.+):` + lineRange)

	separator = regexp.MustCompile(`\s*[,;\n]\s*(?:and\s+)?|\s+(?:and|&)\s+`)
	// A remark ends its part of the citation, as the brackets in "notes (old).md" do not.
	remark         = regexp.MustCompile(`(?:\s+|(\d))(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])(\s*[,;\n]|\s+and\s|\.?$)`)
	bracketedLines = regexp.MustCompile(`([^\d\s])\s*\((?:[Ll]ines?\s+|L)(\d[^()]*)\)`)
)

// bare returns a citation without its backticks and remarks.
func bare(citation string) string {
	citation = strings.TrimSpace(strings.ReplaceAll(citation, "`", ""))
	citation = bracketedLines.ReplaceAllString(citation, "$1:$2")
	citation = remark.ReplaceAllString(citation, "$1$2")
	return strings.TrimRight(citation, ".,; ")
}

// readings returns what one part of a citation may mean, the most literal first and the most usual last.
func readings(part string) []place {
	places := []place{{path: part}}
	for _, pattern := range []*regexp.Regexp{longestPath, shortestPath} {
		if p, ok := parsePlace(pattern, part); ok {
			places = append(places, p)
		}
	}
	return places
}

func parsePlace(pattern *regexp.Regexp, part string) (place, bool) {
	match := pattern.FindStringSubmatch(part)
	if match == nil {
		return place{}, false
	}
	groups := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		groups[name] = match[i]
	}
	p := place{path: strings.TrimSpace(groups["path"]), hasLines: true}
	p.from, _ = strconv.Atoi(groups["from"]) // too many digits give the largest number, which is past any end
	p.to = p.from
	spansColumns := groups["column"] != "" && groups["toColumn"] == ""
	if groups["to"] != "" && !spansColumns {
		p.to, _ = strconv.Atoi(groups["to"])
	}
	return p, true
}
