package council

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"gatehouse/engine/repo"
	"gatehouse/gates"
)

// A lookup returns the places in the repository that a citation names.
type lookup func(citation string) ([]repo.Passage, error)

// ground checks each citation. One that fails is marked and not sent back, so that the operator sees it.
func (p *position) ground(cite lookup) {
	if p.Status == needsContext {
		return // it is only a question, and the position that follows takes its place
	}
	for i := range p.Evidence {
		p.Evidence[i].ground(cite)
	}
}

func (e *evidence) ground(cite lookup) {
	if e.Source == "" || strings.EqualFold(e.Source, noSource) {
		e.Source = noSource
		return
	}
	lines, err := cite.lines(e.Source)
	switch {
	case err != nil:
		e.Ungrounded = err.Error()
	case quotes(e.Quote, lines):
	case len(lines) == 1:
		e.Ungrounded = "that line does not have the words quoted"
	default:
		e.Ungrounded = "those lines do not have the words quoted"
	}
}

// lines returns all that a citation names. A path alone names the whole file.
func (cite lookup) lines(citation string) ([]string, error) {
	passages, err := cite(citation)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, p := range passages {
		if p.From == 0 {
			whole, err := cite(fmt.Sprintf("%s:1-%d", p.Path, math.MaxInt32))
			if err != nil {
				return nil, err
			}
			p = whole[0]
		}
		lines = append(lines, p.Lines...)
	}
	return lines, nil
}

// quoteBreak is where a quote may skip: at an ellipsis, or at a new line with any number that the tools gave it.
var quoteBreak = regexp.MustCompile(`…|\.\.\.|(?:^|\n)\s*(?:\d+: )?`)

// quotes reports whether the quote has any words, and the lines have each piece of it.
func quotes(quote string, lines []string) bool {
	cited := gates.Letters(strings.Join(lines, "\n"))
	words := ""
	for _, piece := range quoteBreak.Split(quote, -1) {
		letters := gates.Letters(piece)
		if !strings.Contains(cited, letters) {
			return false
		}
		words += letters
	}
	return words != ""
}
