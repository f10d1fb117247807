package llm

import (
	"context"
	"slices"

	"gatehouse/internal/secret"
)

// Guarded returns the model of a tier, behind the last line of defence: whatever way a
// secret took into a message, it is blanked before the request goes out.
func (m Models) Guarded(t Tier) Model { return guarded{Model: m.For(t), models: m} }

type guarded struct {
	Model
	models Models
}

func (g guarded) Complete(ctx context.Context, req Request, progress func(Progress)) (Reply, error) {
	req.Messages = g.models.Blank(req.Messages)
	return g.Model.Complete(ctx, req, progress)
}

// Blank returns the messages as a guarded model sends them. Tool calls and echoes are the
// model's own words, which a service may have signed, so they stay as they are.
func (m Models) Blank(messages []Message) []Message {
	blanked := slices.Clone(messages)
	for i, message := range messages {
		shared := secret.Blank(message.Content[:message.Shared], m.Keys)
		blanked[i].Content = shared + secret.Blank(message.Content[message.Shared:], m.Keys)
		blanked[i].Shared = len(shared)
	}
	return blanked
}
