package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"gatehouse/engine/llm"
	"gatehouse/internal/app/models"
	"gatehouse/internal/shell"
	"gatehouse/tui"
)

// A wizard asks setup's questions. Once the operator quits, the rest answer themselves
// and form.Quit says so.
type wizard struct {
	env         shell.Env
	form        *tui.Forms
	suggestions []models.Suggestion
	// known holds the config's prices, and given those that the operator changes.
	known, given models.Prices
}

func (w *wizard) interview(ctx context.Context) models.Choice {
	w.suggestions = models.Discover(ctx, w.env)
	w.given = models.Prices{}
	service, names := w.service(ctx, "Which service?")
	capable := w.model(service, names, "The capable model", "It designs, ranks and completes. Take the strongest that you can afford.", "")
	routine := w.model(service, names, "The routine model", "It drafts a rival, and checks. A cheaper one will do.", capable)
	c := models.Choice{Endpoint: service, Prices: w.given}
	if routine == capable {
		c.Model = capable
	} else {
		c.Routine.Model = routine
		c.Capable.Model = capable
	}
	picked := w.form.Choose(
		"Who checks the designs?", "A model from another maker is less likely to share the author's blind spots.",
		tui.Option{Label: "These models"}, tui.Option{Label: "Another model, at any service"},
	)
	if picked == 1 {
		c.Checker, names = w.service(ctx, "Which service for the checkers?")
		c.Checker.Model = w.model(c.Checker, names, "The checking model", "It takes every checker's seat.", "")
	}
	return c
}

func (w *wizard) tryAgain() bool {
	return w.form.Choose("That did not work", "Nothing has been saved.", tui.Option{Label: "Choose again"}, tui.Option{Label: "Quit"}) == 0
}

// service asks until one can be reached, and returns the models that it lists.
func (w *wizard) service(ctx context.Context, title string) (models.Endpoint, []string) {
	var options []tui.Option
	for _, s := range w.suggestions {
		options = append(options, tui.Option{Label: s.Label, Note: s.Found, Good: s.Ready})
	}
	about := "Nothing is sent to a service until you choose it."
	for {
		picked := w.form.Choose(title, about, options...)
		if picked < 0 {
			return models.Endpoint{}, nil
		}
		e := w.complete(w.suggestions[picked])
		if w.form.Quit() {
			return models.Endpoint{}, nil
		}
		names, err := models.Reach(ctx, e, w.env)
		if err == nil {
			return e, names
		}
		about = "! " + err.Error()
	}
}

// complete asks for what could not be found of a service: its address, and where its key is.
func (w *wizard) complete(s models.Suggestion) models.Endpoint {
	p, _ := llm.ProviderNamed(s.Provider)
	e := s.Endpoint
	if p.BaseURL == "" || p.Local && !s.Ready {
		about := "Such as http://localhost:8080/v1, or https://NAME.openai.azure.com."
		e.BaseURL = w.form.Input("Its address", about, models.UsualAddress(p, w.env), func(text string) error {
			// An empty address would stand for the provider's usual one.
			_, _, err := models.Endpoint{Provider: s.Provider, BaseURL: cmp.Or(text, "none")}.Locate(w.env)
			return err
		})
	}
	keyless := p.Local && (s.Ready || w.env.Get(p.KeyEnv) == "")
	switch {
	case keyless:
	case s.Ready:
		e.KeyEnv = p.KeyEnv
	default:
		about := "Only the name is saved. Leave it empty if the server needs no key."
		e.KeyEnv = w.form.Input("The variable that holds its key", about, p.KeyEnv, models.CheckKeyEnv)
	}
	return e
}

// Lists of models hold others that cannot hold a conversation.
var notForChat = regexp.MustCompile(`embed|whisper|tts|dall-e|moderation|transcribe|realtime|imagen|gpt-image|rerank`)

func (w *wizard) model(e models.Endpoint, names []string, title, about, suggested string) string {
	p, _ := llm.ProviderNamed(e.Provider)
	if p.Name == "azure" { // its list holds models, but a call names a deployment
		names = nil
		about += " Give the deployment's name."
	}
	names = slices.DeleteFunc(slices.Clone(names), func(n string) bool { return notForChat.MatchString(n) || n == suggested })
	if suggested != "" && len(names) > 0 {
		names = slices.Insert(names, 0, suggested)
	}
	name := w.chooseName(title, about, names)
	if name == "" {
		name = w.form.Input(title, about, suggested, func(text string) error {
			if text == "" {
				return errors.New("a name is needed")
			}
			return nil
		})
	}
	if name != suggested && !p.ReportsCost {
		w.price(name, p.Local)
	}
	return name
}

// chooseName returns "" if the name is to be typed.
func (w *wizard) chooseName(title, about string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	var options []tui.Option
	for _, name := range names {
		options = append(options, tui.Option{Label: name})
	}
	picked := w.form.Choose(title, about, append(options, tui.Option{Label: "Type another name"})...)
	if picked < 0 || picked == len(names) {
		return ""
	}
	return names[picked]
}

func (w *wizard) price(model string, local bool) {
	usual := ""
	known, priced := w.known[model]
	if priced || local {
		usual = fmt.Sprintf("%g, %g", known.Input, known.Output)
	}
	about := "Dollars per million tokens, input then output, such as 3, 15. Left empty, costs show as unknown."
	text := w.form.Input("The price of "+model, about, usual, func(text string) error {
		if text == "" {
			return nil
		}
		_, err := models.ParsePrice(text)
		return err
	})
	unchanged := priced && text == usual
	if price, err := models.ParsePrice(text); err == nil && !unchanged {
		w.given[model] = price
	}
}
