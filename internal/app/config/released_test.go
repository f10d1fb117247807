package config

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/internal/app/models"
	"gatehouse/internal/app/project"
	"gatehouse/internal/catalog"
	"gatehouse/internal/shell"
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

func TestTheConfigsOfTheSecondReleaseAreReadAndSavedWhole(t *testing.T) {
	is := testkit.T{TB: t}
	text, err := os.ReadFile("testdata/0.2.0/config.toml")
	is.Must(err)
	env := account(is, string(text))
	want := User{
		KeepBack: []string{"*.vault"},
		OpenWith: "a-terminal -e gatehouse",
		Choice: models.Choice{
			Endpoint: models.Endpoint{Effort: "medium"},
			Routine:  models.Endpoint{Effort: "low"},
			Capable:  models.Endpoint{Provider: "claude-code", Effort: "high"},
			Checker:  models.Endpoint{Provider: "codex", Effort: "low"},
			Window:   64000,
			Prices:   models.Prices{"large": {Input: 5, Output: 25, CacheWrite: new(6.25)}},
			Headers:  models.Headers{"https://gateway.invalid": {"X-Team": "parcels"}},
		},
	}
	read, err := LoadUser(env)
	is.Must(err)
	is.Equal(read, want)

	is.Must(read.Save(env))
	saved, err := LoadUser(env)
	is.Must(err)
	is.Equal(saved, want)

	ofProject, err := LoadProject("testdata/0.2.0")
	is.Must(err)
	is.Equal(ofProject, Project{KeepBack: []string{"deploy/*.conf"}})
}

func TestAnAccountsStateOfTheSecondReleaseIsReadWhole(t *testing.T) {
	is := testkit.T{TB: t}
	state, err := filepath.Abs("testdata/0.2.0/state")
	is.Must(err)
	env := shell.Env{"XDG_STATE_HOME=" + state}

	is.Equal(LeftoversOf(env, "/srv/shop"), Leftovers{Demos: []string{"/srv/demo"}, Task: "Retry webh"})
	is.Equal(LoadListed(env), models.Listed{"https://all.invalid/v1 large": {
		Provider: "openrouter", Name: "large",
		Price: &catalog.Rates{Input: 5, Output: 25, CacheRead: 0.5, CacheWrite: 6.25},
		Long:  &catalog.Rates{Input: 10, Output: 50}, LongAbove: 200000,
		Window: 400000, MaxOutput: 64000, Thinking: catalog.ByEffort,
	}})
	is.Equal(Recall(env, "0a1b2c3d"), Memory{
		Whereabouts: Whereabouts{
			Dir: "/srv/shop/.gatehouse/worktrees/retries", Project: "/srv/shop", Header: "0123456789ab",
			Worktree: project.Mark{Name: "retries", Branch: "gatehouse/retries"},
		},
		Given:  models.Sources{{Endpoint: models.Endpoint{Provider: "openai", Effort: "high"}, Window: 64000}},
		Env:    models.Choice{Endpoint: models.Endpoint{Model: "small"}},
		Config: models.Choice{Endpoint: models.Endpoint{Model: "large"}},
		Tuned:  models.Choice{MaxCalls: 3},
	})
}
