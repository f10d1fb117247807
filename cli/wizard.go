package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/app/checkup"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/models"
	"gatehouse/internal/interview"
	"gatehouse/internal/shell"
)

// A wizard is the script of set-up's questions.
type wizard struct {
	*interview.Interview
	env shell.Env
	// old is the config as it was found.
	old         config.User
	suggestions []models.Suggestion
	// given holds the prices that the operator changes.
	given models.Prices
	// report is that of the latest test calls, and tested the answers that led to them.
	// If it is OK, the choice has been saved.
	report checkup.Report
	tested []gates.Fact
}

// offer asks first, for an operator who came to do something else. It reports whether they went on.
func (w *wizard) offer() bool {
	picked := w.Choose(interview.Question{
		Title: "No model is chosen yet", Subject: "Models",
		About:   "Set-up finds your keys and local servers, and takes about a minute.",
		Options: labels("Set one up now", "Not now"),
	})
	if picked == 0 {
		w.setUp()
	}
	return picked == 0
}

// setUp asks until a choice passes its test calls, or the operator gives up.
func (w *wizard) setUp() {
	w.suggestions = interview.Await(w.Interview, "Looking for keys and local servers", func(ctx context.Context, _ func(string)) []models.Suggestion {
		return models.Discover(ctx, w.env)
	})
	start := w.Mark()
	user := w.old
	user.Choice = w.choice().Replacing(w.old.Choice)
	answers := w.AnswersSince(start)
	faults := interview.Await(w.Interview, "Making one small test call to each model", func(ctx context.Context, say func(string)) []string {
		w.tested = answers
		return w.adopt(ctx, user, say)
	})
	if len(faults) == 0 {
		return
	}
	picked := w.Choose(interview.Question{
		Title:   "That did not work",
		About:   strings.Join(append(faults, "Nothing has been saved."), "\n"),
		Options: labels("Choose again", "Quit"),
	})
	if picked == 0 {
		w.Return(start, "")
	}
}

// adopt saves a config that passes its test calls, or else returns what is wrong with it.
func (w *wizard) adopt(ctx context.Context, user config.User, say func(string)) (faults []string) {
	w.report = checkup.Adopt(ctx, user, w.env, func(d checkup.Diagnosis) {
		line := d.Subject + ": " + d.Message
		if d.Error != nil {
			faults = append(faults, "! "+line)
		}
		say(line)
	})
	return faults
}

func labels(names ...string) []interview.Option {
	var options []interview.Option
	for _, name := range names {
		options = append(options, interview.Option{Label: name})
	}
	return options
}

func (w *wizard) choice() models.Choice {
	w.given = models.Prices{}
	s := w.service("Which service?", "Service")
	capable := w.model(s, "The capable model", "It designs, ranks and completes. Take the strongest that you can afford.", "")
	routine := w.model(s, "The routine model", "It drafts a rival, and checks. A cheaper one will do.", capable)
	c := models.Choice{Endpoint: s.Endpoint, Prices: w.given}
	if routine == capable {
		c.Model = capable
	} else {
		c.Routine.Model = routine
		c.Capable.Model = capable
	}
	picked := w.Choose(interview.Question{
		Title: "Who checks the designs?", Subject: "Checkers",
		About:   "A model from another maker is less likely to share the author's blind spots.",
		Options: labels("These models", "Another model, at any service"),
	})
	if picked == 1 {
		s = w.service("Which service for the checkers?", "The checkers' service")
		c.Checker = s.Endpoint
		c.Checker.Model = w.model(s, "The checking model", "It makes every check.", "")
	}
	return c
}

// A service is one that the operator has chosen, with what came of asking it for its models.
type service struct {
	models.Endpoint
	label string
	names []string
	err   error
}

// service asks until one can be reached.
func (w *wizard) service(title, subject string) service {
	var options []interview.Option
	for _, s := range w.suggestions {
		options = append(options, interview.Option{Label: s.Label, Note: s.Found, Good: s.Ready})
	}
	start := w.Mark()
	picked := w.Choose(interview.Question{
		Title: title, Subject: subject, About: "Nothing is sent to a service until you choose it.", Options: options,
	})
	if w.Stopped() {
		return service{}
	}
	suggestion := w.suggestions[picked]
	e := w.complete(suggestion, subject)
	s := interview.Await(w.Interview, "Asking the service for its models", func(ctx context.Context, _ func(string)) service {
		names, err := models.Reach(ctx, e, w.env)
		return service{Endpoint: e, label: suggestion.Label, names: names, err: err}
	})
	if s.err != nil {
		w.Return(start, s.err.Error())
	}
	return s
}

// complete asks for what could not be found of a service: its address, and where its key is.
func (w *wizard) complete(s models.Suggestion, role string) models.Endpoint {
	p, _ := llm.ProviderNamed(s.Provider)
	e := s.Endpoint
	if p.BaseURL == "" || p.Local && !s.Ready {
		e.BaseURL = w.Input(interview.Question{
			Title: "Its address", Subject: "Address", Key: role + s.Label + " address",
			About: "Such as http://localhost:8080/v1, or https://NAME.openai.azure.com.",
			Text:  models.UsualAddress(p, w.env),
			Check: func(text string) error {
				// An empty address would stand for the provider's usual one.
				_, _, err := models.Endpoint{Provider: s.Provider, BaseURL: cmp.Or(text, "none")}.Locate(w.env)
				return err
			},
		})
	}
	keyless := p.Local && (s.Ready || w.env.Get(p.KeyEnv) == "")
	switch {
	case keyless:
	case s.Ready:
		e.KeyEnv = p.KeyEnv
	default:
		e.KeyEnv = w.Input(interview.Question{
			Title: "The variable that holds its key", Subject: "The key's variable", Key: role + s.Label + " key",
			About: "Only the name is saved. Leave it empty if the server needs no key.",
			Text:  p.KeyEnv, Check: models.CheckKeyEnv,
		})
	}
	return e
}

// Lists of models hold others that cannot hold a conversation.
var notForChat = regexp.MustCompile(`embed|whisper|tts|dall-e|moderation|transcribe|realtime|imagen|gpt-image|rerank`)

func (w *wizard) model(s service, title, about, suggested string) string {
	p, _ := llm.ProviderNamed(s.Provider)
	unfit := func(name string) bool { return notForChat.MatchString(name) || name == suggested }
	names := slices.DeleteFunc(slices.Clone(s.names), unfit)
	if p.Name == "azure" { // its list holds models, but a call names a deployment
		names = nil
		about += " Give the deployment's name."
	}
	if suggested != "" && len(names) > 0 {
		names = slices.Insert(names, 0, suggested)
	}
	name := w.name(interview.Question{Title: title, About: about, Key: s.label + title, Text: suggested}, names)
	if name != suggested && !p.ReportsCost {
		w.price(name, p.Local)
	}
	return name
}

// name has one of the names picked, or another typed.
func (w *wizard) name(q interview.Question, names []string) string {
	if len(names) > 0 {
		list := q
		list.Key += " from the list"
		list.Options = append(labels(names...), interview.Option{Label: "Type another name"})
		if picked := w.Choose(list); picked >= 0 && picked < len(names) {
			return names[picked]
		}
	}
	q.Check = func(text string) error {
		if text == "" {
			return errors.New("a name is needed")
		}
		return nil
	}
	return w.Input(q)
}

func (w *wizard) price(model string, local bool) {
	usual := ""
	known, priced := w.old.Prices[model]
	if priced || local {
		usual = fmt.Sprintf("%g, %g", known.Input, known.Output)
	}
	text := w.Input(interview.Question{
		Title: "The price of " + model, Text: usual,
		About: "Dollars per million tokens, input then output, such as 3, 15. Left empty, costs show as unknown.",
		Check: func(text string) error {
			if text == "" {
				return nil
			}
			_, err := models.ParsePrice(text)
			return err
		},
	})
	unchanged := priced && text == usual
	if price, err := models.ParsePrice(text); err == nil && !unchanged {
		w.given[model] = price
	}
}
