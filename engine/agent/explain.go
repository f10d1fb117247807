package agent

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

//go:embed explain.md
var explainPrompt string

const maxExplained = 60_000

// Explain has a model answer the operator's question about what a gate shows. The reply
// is prose, and nothing acts on it.
func Explain(ctx context.Context, model llm.Model, g gates.Gate, earlier []gates.Aside, question gates.Comment) (gates.Aside, gates.Usage, error) {
	parts := []string{Material("screen", screenText(g, question.View)), Material("question before the operator", questionText(g))}
	for _, a := range earlier {
		parts = append(parts, Material("earlier question and reply", a.Question.String()+"\n\n"+a.Reply))
	}
	parts = append(parts, explainPrompt, Material("passage", markdown.Plain(question.Quote)), Material("question", question.Text))
	reply, err := model.Complete(ctx, llm.Request{
		Step:     fmt.Sprintf("aside/%s/%d", g.ID, len(earlier)+1),
		Messages: []llm.Message{{Role: llm.System, Content: systemPrompt}, {Role: llm.User, Content: strings.Join(parts, "\n\n")}},
	}, func(llm.Progress) {})
	return gates.Aside{Question: question, Reply: prose(reply), Model: model.Name()}, reply.Usage, err
}

// screenText puts the view in question first, so that the limit cuts the others.
func screenText(g gates.Gate, inQuestion string) string {
	shown := ""
	for _, v := range g.Views {
		text := "# View: " + v.Title + "\n\n" + viewText(v) + "\n\n"
		if v.ID == inQuestion {
			shown = text + shown
		} else {
			shown += text
		}
	}
	if len(shown) > maxExplained {
		return strings.ToValidUTF8(shown[:maxExplained], "") + "\n[the rest is cut]"
	}
	return shown
}

// viewText leaves alone a view that is shown line for line, since that has no escapes.
func viewText(v gates.View) string {
	if v.Kind == gates.TextView || v.Kind == gates.DiffView {
		return v.Words()
	}
	return markdown.Plain(v.Words())
}

func questionText(g gates.Gate) string {
	text := g.Title + "\n" + g.Why + "\n"
	for _, c := range g.Choices {
		text += "- " + c.Label + "\n"
	}
	return text
}

// prose returns a reply without the thinking before it, and says so if it is not whole.
func prose(reply llm.Reply) string {
	text := reply.Text
	if _, after, thought := strings.Cut(text, "</think>"); thought {
		text = after
	}
	text = strings.TrimSpace(text)
	if reply.Unfinished != "" || text == "" {
		text += "\n\n(The model gave no whole reply.)"
	}
	return text
}
