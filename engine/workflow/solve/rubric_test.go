package solve

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

// rated returns an idea from the web, with its five ratings in the order of CRAAP.
func rated(description, ratings string) idea {
	i := idea{Description: description, URL: "https://docs.example"}
	fields := []*string{&i.Currency, &i.Relevance, &i.Authority, &i.Accuracy, &i.Purpose}
	for n, rating := range strings.Split(ratings, ", ") {
		*fields[n] = rating
	}
	return i
}

func TestScores(t *testing.T) {
	for ratings, want := range map[string]string{
		"under 3 months, direct, official documentation, cross-verified, educational": "100.00",
		"under a year, related, official repository, single source, informational":    "72.75",
		"under 2 years, tangential, known expert, unverified, commercial":             "43.00",
		"older, direct, curated community, cross-verified, educational":               "69.50",
		"older, direct, blog or forum, cross-verified, educational":                   "64.50",
		"older, tangential, unverified, unverified, commercial":                       "19.50",
	} {
		if got := fmt.Sprintf("%.2f", rubric1.score(rated("", ratings))); got != want {
			t.Errorf("%s: got %s, want %s", ratings, got, want)
		}
	}
}

func TestTheRepositoryCountsAsCurrentAndAuthoritative(t *testing.T) {
	i := rated("", "older, tangential, unverified, unverified, commercial")
	i.URL = ""
	testkit.T{TB: t}.Equal(fmt.Sprintf("%.2f", rubric1.score(i)), "62.50")
}

func TestRankingDropsWhatScoresUnderFiftyAndKeepsTiesInOrder(t *testing.T) {
	var got []string
	for _, alt := range rubric1.rank([]idea{
		rated("fifty", "older, tangential, curated community, cross-verified, informational"),
		rated("just under", "older, direct, curated community, unverified, commercial"),
		rated("first of a tie", "under a year, direct, known expert, single source, commercial"),
		rated("best", "under 3 months, direct, official documentation, cross-verified, educational"),
		rated("second of a tie", "under a year, related, official documentation, unverified, educational"),
	}) {
		got = append(got, alt.Description)
	}
	testkit.T{TB: t}.Equal(got, []string{"best", "first of a tie", "second of a tie", "fifty"})
}
