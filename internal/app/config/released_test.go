package config

import (
	"os"
	"testing"

	"gatehouse/internal/app/models"
	"gatehouse/internal/testkit"
)

func TestAUserConfigOfTheFirstReleaseIsReadAndSavedWhole(t *testing.T) {
	is := testkit.T{TB: t}
	text, err := os.ReadFile("testdata/0.1.0/config.toml")
	is.Must(err)
	env := account(is, string(text))
	want := User{
		Rigor:  "thorough",
		Allow:  []string{"go test", "make lint"},
		Search: Search{Provider: "searxng", URL: "https://search.invalid"},
		Choice: models.Choice{
			Endpoint:    models.Endpoint{Provider: "openrouter", BaseURL: "https://all.invalid/v1", KeyEnv: "ALL_KEY", API: "chat", Model: "any"},
			Routine:     models.Endpoint{Provider: "ollama", BaseURL: "https://routine.invalid/v1", KeyEnv: "ROUTINE_KEY", API: "chat", Model: "small"},
			Capable:     models.Endpoint{Provider: "anthropic", BaseURL: "https://capable.invalid/v1", KeyEnv: "CAPABLE_KEY", API: "messages", Model: "large"},
			Checker:     models.Endpoint{Provider: "openai", BaseURL: "https://checker.invalid/v1", KeyEnv: "CHECKER_KEY", API: "responses", Model: "other"},
			IdleTimeout: "90s",
			MaxCalls:    3,
			MaxTokens:   9000,
			Prices:      models.Prices{"large": {Input: 5, Output: 25, CachedInput: new(0.5)}},
		},
	}
	read, err := LoadUser(env)
	is.Must(err)
	is.Equal(read, want)

	clients, err := models.Sources{read.Choice}.Clients(env.With("ROUTINE_KEY", "r").With("CAPABLE_KEY", "c").With("CHECKER_KEY", "k"))
	is.Must(err)
	is.Equal(clients.Capable.Service.BaseURL, "https://capable.invalid/v1")

	is.Must(read.Save(env))
	saved, err := LoadUser(env)
	is.Must(err)
	is.Equal(saved, want)
}

func TestAProjectConfigOfTheFirstReleaseIsReadWhole(t *testing.T) {
	is := testkit.T{TB: t}
	read, err := LoadProject("testdata/0.1.0")
	is.Must(err)
	is.Equal(read, Project{
		Rigor:    "light",
		Lenses:   []string{"operability", "privacy=What we keep about people"},
		RedLines: []string{"Add no dependency"},
	})
}
