package history

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store"
	"gatehouse/store/format/markdown"
)

// Views returns a session's summary, its result or open gate, and the table of its answers.
func Views(st store.Store, id string) (gates.State, []gates.View, error) {
	moments, state, err := engine.History(st, id)
	if err != nil {
		return gates.State{}, nil, err
	}
	summary := state.Outcome.Summary
	if !state.Over {
		summary = markdown.Inline(fmt.Sprintf("This session is %s: %s", state.Status, Standing(state)))
	}
	views := slices.Concat([]gates.View{gates.Markdown("summary", "Summary", summary)}, state.Outcome.Views)
	if state.Gate != nil {
		views = append(views, state.Gate.Views...)
	}
	if table := answers(moments); len(table.Rows) > 0 {
		views = append(views, table)
	}
	return state, views, nil
}

const whenLayout = "01-02 15:04"

// answers holds each gate as it was shown, with those that a rewind has set aside.
func answers(moments []engine.Moment) gates.View {
	table := gates.Table("history", "History", "When", "Gate", "Answer")
	var open gates.Gate
	var asides []gates.Aside
	for _, m := range moments {
		switch {
		case m.Gate != nil:
			open = *m.Gate
		case m.Aside != nil:
			asides = append(asides, *m.Aside)
		case m.Answer != nil:
			closed := gates.Closed{Gate: open, Answer: *m.Answer}
			said := closed.Said()
			if m.Void {
				said = "(set aside) " + said
			}
			table.Add(describe(closed, asides), m.Time.Local().Format(whenLayout), open.Title, said)
			asides = nil
		case m.Outcome != nil && m.Void:
			table.Add(m.Outcome.Summary, m.Time.Local().Format(whenLayout), "An earlier ending", "(set aside)")
		}
	}
	return table
}

func describe(c gates.Closed, asides []gates.Aside) string {
	var asked markdown.Page
	for _, aside := range asides {
		asked.Labelled("You asked:", aside.Question.String())
		asked.Quote(aside.Reply)
	}
	var page markdown.Page
	page.Labelled("Answered:", fmt.Sprintf("%s, by %s via %s, at gate %s", c.Said(), c.Answer.By, c.Answer.Via, c.Gate.ID))
	page.Quote(c.Answer.Text)
	page.Items(agent.Lines(c.Answer.Comments))
	page.Raw(asked.String())
	if views := c.Gate.Views; len(views) > 0 && views[0].Kind != gates.DiffView {
		page.Raw("## As it was shown\n\n" + views[0].Words())
	}
	return page.String()
}
