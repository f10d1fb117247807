package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
)

// LongestExcerpt is the most lines that are shown of one cited range. A prompt that asks for
// citations to pass on must say so.
const LongestExcerpt = 70

// Excerpts returns as many of each fact's places as fit: every first place, then every second,
// and so on. A place is shown whole or not at all, since half a function sends a reader back to the file.
func Excerpts(cited [][]repo.Passage, mostBytes int) []repo.Passage {
	most := 0
	for _, places := range cited {
		most = max(most, len(places))
	}
	var chosen []repo.Passage
	for n := range most {
		for _, places := range cited {
			if n >= len(places) || len(places[n].Lines) == 0 {
				continue
			}
			more := joinPassages(append(slices.Clone(chosen), shortened(places[n])))
			if len(excerptText(more)) <= mostBytes {
				chosen = more
			}
		}
	}
	return chosen
}

func shortened(p repo.Passage) repo.Passage {
	p.Lines = p.Lines[:min(len(p.Lines), LongestExcerpt)]
	p.To = p.From + len(p.Lines) - 1
	return p
}

// joinPassages sorts them, and makes one of those that meet.
func joinPassages(all []repo.Passage) []repo.Passage {
	slices.SortFunc(all, func(a, b repo.Passage) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.From-b.From) })
	var joined []repo.Passage
	for _, p := range all {
		if len(joined) == 0 {
			joined = append(joined, p)
			continue
		}
		last := &joined[len(joined)-1]
		switch {
		case last.Path != p.Path || p.From > last.To+1:
			joined = append(joined, p)
		case p.To > last.To:
			last.Lines = slices.Concat(last.Lines, p.Lines[last.To+1-p.From:])
			last.To = p.To
		}
	}
	return joined
}

// excerptText returns passages as a prompt shows them, with each line's number.
func excerptText(passages []repo.Passage) string {
	var b strings.Builder
	for _, p := range passages {
		b.WriteString("== " + p.String() + "\n" + numbered(p))
	}
	return b.String()
}

func numbered(p repo.Passage) string {
	var b strings.Builder
	for i, line := range p.Lines {
		if strings.TrimSpace(line) != "" {
			fmt.Fprintf(&b, "%d: %s\n", p.From+i, line)
		}
	}
	return b.String()
}

// Room is how many bytes of cited lines a prompt may carry.
func Room(caller agent.Caller) int {
	const mostBytes = 40_000
	return min(caller.Room()/5, mostBytes)
}

// Showable leaves out the passages of files that have been kept back since they were read.
func Showable(caller agent.Caller, passages []repo.Passage) []repo.Passage {
	return slices.DeleteFunc(slices.Clone(passages), func(p repo.Passage) bool {
		return caller.Repo == nil || caller.Repo.KeptBack(p.Path)
	})
}

// Show returns the passages that are Showable, as a prompt has them.
func Show(caller agent.Caller, passages []repo.Passage) string {
	return excerptText(Showable(caller, passages))
}
