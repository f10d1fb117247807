package solve

import (
	"cmp"
	"math"
	"slices"

	"gatehouse/engine/agent"
)

// A rubric turns a model's ratings of a source into a CRAAP+ score out of 100.
type rubric struct {
	currency, relevance, authority, accuracy, purpose dimension
	// least is the lowest score that is worth an attempt.
	least float64
}

type dimension struct {
	weight float64
	// ratings has the best first.
	ratings []rating
}

type rating struct {
	name   string
	points float64
}

func (d dimension) names() []string {
	var names []string
	for _, r := range d.ratings {
		names = append(names, r.name)
	}
	return names
}

func (d dimension) best() string { return d.ratings[0].name }

// worth returns what a rating adds to a score.
func (d dimension) worth(name string) float64 {
	for _, r := range d.ratings {
		if r.name == name {
			return d.weight * r.points
		}
	}
	return 0
}

// enums gives the ratings that each field of an idea may have.
func (r rubric) enums() agent.Enums {
	return agent.Enums{
		"currency":  r.currency.names(),
		"relevance": r.relevance.names(),
		"authority": r.authority.names(),
		"accuracy":  r.accuracy.names(),
		"purpose":   r.purpose.names(),
	}
}

// score counts the repository as current and authoritative.
func (r rubric) score(i idea) float64 {
	if i.local() {
		i.Currency = r.currency.best()
		i.Authority = r.authority.best()
	}
	return r.currency.worth(i.Currency) +
		r.relevance.worth(i.Relevance) +
		r.authority.worth(i.Authority) +
		r.accuracy.worth(i.Accuracy) +
		r.purpose.worth(i.Purpose)
}

// rank returns the ideas that score enough, the best first. A tie keeps the model's order.
func (r rubric) rank(all []idea) []*alternative {
	var ranked []*alternative
	for _, i := range all {
		if score := r.score(i); score >= r.least {
			ranked = append(ranked, &alternative{idea: i, score: score})
		}
	}
	// Scores are compared to two places, so that no rounding error breaks a tie.
	hundredths := func(alt *alternative) float64 { return math.Round(100 * alt.score) }
	slices.SortStableFunc(ranked, func(a, b *alternative) int { return cmp.Compare(hundredths(b), hundredths(a)) })
	return ranked
}
