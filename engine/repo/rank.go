package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"gatehouse/gates"
)

const (
	mostRanked  = 30
	mostTerms   = 200
	bestLineLen = 120
	moreRanked  = "[cut: more files match less well; use other words, or a narrower folder]\n"

	// These are BM25's k1 and b: how soon repeats of a word stop counting, and how much length does.
	saturation   = 1.5
	lengthWeight = 0.6
	// A word in a file's name, or in its folders', counts for this much. One mention in the text is about 1.
	nameWeight   = 2.5
	folderWeight = 1.0
)

// kindWeights puts source first, unless another file matches far better.
var kindWeights = [kindCount]float64{
	source: 1, support: 0.6, test: 0.45, doc: 0.4, translation: 0.15, asset: 0.3, generated: 0.1, vendored: 0.15,
}

// Rank returns the files under a folder that best match some plain words, by path and by text, in
// at most limit bytes. Each comes with its length and its best line.
func (v View) Rank(ctx context.Context, words, dir string, limit int) (string, error) {
	q := newQuery(words)
	if len(q.terms) == 0 {
		return "", errors.New("give some words that say what the files are about")
	}
	files, err := v.listed(ctx, dir)
	if err != nil {
		return "", err
	}
	if len(files) == 0 {
		return within(limit, noFiles), nil
	}
	candidates, complete, err := scan(ctx, v, sourceFirst(files), math.MaxInt, func(name string, data []byte) (candidate, bool) {
		if isBinary(data) {
			return candidate{}, false
		}
		return candidate{path: name, text: q.count(data)}, true
	})
	if err != nil {
		return "", err
	}
	q.weigh(candidates)
	ending := ""
	if !complete {
		ending = stoppedEarly
	}
	ranked := v.describe(q, q.ranked(candidates), limit-len(ending))
	return within(limit, cmp.Or(ranked+ending, noMatches)), nil
}

func (v View) describe(q query, ranked []candidate, limit int) string {
	var b strings.Builder
	described := 0
	for _, c := range ranked {
		text, shown := v.ownText(c.path)
		if !shown {
			continue
		}
		lines := v.blankedLines(text)
		entry := fmt.Sprintf("%s (%s)\n", v.label(c.path), gates.Count(len(lines), "line"))
		if best := q.bestLine(c.path, lines); best > 0 {
			words := strings.Join(strings.Fields(clean(lines[best-1])), " ")
			entry += fmt.Sprintf("%d: %s\n", best, shorten(words, bestLineLen, " [line cut]"))
		}
		if described == mostRanked || b.Len()+len(entry)+len(moreRanked) > limit {
			return b.String() + moreRanked
		}
		b.WriteString(entry)
		described++
	}
	return b.String()
}

// A query numbers the stems of some words, which it calls terms.
type query struct {
	terms map[string]int
	// weights starts as how often each term was asked for, and weigh makes rare terms heavier.
	weights []float64
	// usualLength is the mean number of words in a file.
	usualLength float64
}

func newQuery(words string) query {
	q := query{terms: map[string]int{}}
	for word := range wordsIn([]byte(words)) {
		if len(word) < 2 || stopWords.Has(string(word)) {
			continue
		}
		term := string(stem(word))
		if i, known := q.terms[term]; known {
			q.weights[i]++
		} else if len(q.terms) < mostTerms {
			q.terms[term] = len(q.weights)
			q.weights = append(q.weights, 1)
		}
	}
	return q
}

// A tally is how often a text has each term, and how many words it has in all.
type tally struct {
	// counts is nil for a text with no term.
	counts []int32
	length int
}

func (q query) count(text []byte) tally {
	var t tally
	for word := range wordsIn(text) {
		t.length++
		i, wanted := q.terms[string(stem(word))]
		if !wanted {
			continue
		}
		if t.counts == nil {
			t.counts = make([]int32, len(q.terms))
		}
		t.counts[i]++
	}
	return t
}

// present returns the weight of the terms that a text has, each counted once.
func (q query) present(text string) float64 {
	total := 0.0
	for i, n := range q.count([]byte(text)).counts {
		if n > 0 {
			total += q.weights[i]
		}
	}
	return total
}

type candidate struct {
	path  string
	text  tally
	score float64
}

func (q *query) weigh(candidates []candidate) {
	filesWith := make([]float64, len(q.terms))
	files := float64(len(candidates))
	for _, c := range candidates {
		q.usualLength += float64(c.text.length) / files
		for i, n := range c.text.counts {
			filesWith[i] += float64(min(n, 1))
		}
	}
	for i, with := range filesWith {
		rarity := math.Log(1 + (files-with+0.5)/(with+0.5))
		q.weights[i] = math.Sqrt(q.weights[i]) * rarity
	}
}

// ranked returns the candidates that match at all, the best first.
func (q query) ranked(candidates []candidate) []candidate {
	for i := range candidates {
		candidates[i].score = q.score(candidates[i])
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.score == 0 })
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return candidates
}

func (q query) score(c candidate) float64 {
	folder, name := path.Split(c.path)
	score := nameWeight*q.present(name) + folderWeight*q.present(folder)
	damping := saturation * (1 - lengthWeight + lengthWeight*float64(c.text.length)/q.usualLength)
	for i, n := range c.text.counts {
		score += q.weights[i] * float64(n) * (saturation + 1) / (float64(n) + damping)
	}
	return score * kindWeights[kindOf(c.path)]
}

// bestLine returns the number of the line with the heaviest terms, or 0. A definition counts for
// more, and a line that is too long to show for less.
func (q query) bestLine(name string, lines []string) int {
	language := languageOf(name)
	best := 0
	bestScore := 0.0
	for i, line := range lines {
		score := q.present(line) * min(1, bestLineLen/float64(len(line)+1))
		if 2*score > bestScore && language.opened(line) != "" {
			score *= 2
		}
		if score > bestScore {
			best = i + 1
			bestScore = score
		}
	}
	return best
}
