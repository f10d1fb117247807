package intake

import (
	"slices"

	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
)

// Sorting is the one job that an import pays for.
const Sorting forecast.Job = `^import/\d+/sort$`

// Work is what comes before the gate.
func Work() forecast.Work { return Sorting.By(llm.Capable) }

// Usual is about what sorting a document takes.
func Usual(source repo.Document) forecast.Usual {
	const instructions, shortestReply = 1500, 300
	tokens := llm.EstimateTokens(len(source.Text))
	return forecast.Usual{Input: instructions + tokens*5/4, Output: shortestReply + tokens/20}
}

// SetOff says what each choice at the gate sets off, given the work that follows an import. The
// next gate comes after the survey if a question is open, and may else not come before the design.
func SetOff(at forecast.Place, survey, design forecast.Work) forecast.Choices {
	asksNext := slices.ContainsFunc(at.Facts, func(f gates.Fact) bool { return f.Label == openQuestionsLabel })
	onward := forecast.InTurn{survey, forecast.If(!asksNext, design)}
	return forecast.Choices{acceptAll: onward, edit: onward, requestChanges: Work()}
}
