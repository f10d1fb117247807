package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"gatehouse/internal/app"
	"gatehouse/internal/app/models"
	"gatehouse/store"
)

// addSettingsFlags adds those of every command that may call a model.
func addSettingsFlags(set *pflag.FlagSet, s *app.Settings) {
	set.StringVar(&s.BudgetUSD, "budget-usd", "", "ask before the whole session spends more than this `AMOUNT`; 0 is no limit")
	set.StringVar(&s.BudgetTokens, "budget-tokens", "", "the same in tokens, with an `AMOUNT` such as 500k")
	addModelFlags(set, &s.Models)
}

func addModelFlags(set *pflag.FlagSet, c *models.Choice) {
	set.SortFlags = false
	set.StringVar(&c.Provider, "provider", "", "the service's `NAME`: "+models.ProviderNames())
	set.StringVar(&c.BaseURL, "base-url", "", "the `URL` of any OpenAI-compatible server, or the provider's if it is not the usual")
	set.StringVar(&c.Model, "model", "", "the `MODEL` for all work")
	set.Var((*effortFlag)(&c.Effort), "effort", "how hard the models think: low, medium or high; --routine-effort, --capable-effort and --checker-effort are for one role")
	addRoleFlags(set, &c.Routine, "routine", "routine work")
	addRoleFlags(set, &c.Capable, "capable", "the hardest work")
	addRoleFlags(set, &c.Checker, "checker", "every checker")
	set.Var((*priceFlag)(&c.Prices), "price", "a model's price in dollars per million tokens; repeatable")
	set.Var((*windowFlag)(&c.Window), "window", "the models' context window, which sizes what they read (default: what is known of them, or else 100k)")
	set.IntVar(&c.MaxCalls, "max-calls", 0, "make at most `N` calls to a service at once (default 8, or 2 for a local provider)")
	set.StringVar(&c.IdleTimeout, "idle-timeout", "", "give up on a call after this `DURATION` of silence (default 10m, or 30m on this machine)")
}

func addRoleFlags(set *pflag.FlagSet, e *models.Endpoint, role, work string) {
	usage := fmt.Sprintf("the `MODEL` for %s; --%s-provider and --%s-base-url say where it is", work, role, role)
	set.StringVar(&e.Model, role+"-model", "", usage)
	set.StringVar(&e.Provider, role+"-provider", "", "")
	set.StringVar(&e.BaseURL, role+"-base-url", "", "")
	set.Var((*effortFlag)(&e.Effort), role+"-effort", "")
	for _, name := range []string{"-provider", "-base-url", "-effort"} {
		set.Lookup(role + name).Hidden = true
	}
}

type effortFlag string

func (*effortFlag) String() string { return "" }
func (*effortFlag) Type() string   { return "LEVEL" }

func (e *effortFlag) Set(text string) error {
	*e = effortFlag(text)
	return models.CheckEffort(text)
}

type priceFlag models.Prices

func (*priceFlag) String() string { return "" }
func (*priceFlag) Type() string   { return "MODEL=INPUT,OUTPUT" }

func (p *priceFlag) Set(text string) error {
	at := strings.LastIndex(text, "=")
	price, err := models.ParsePrice(text[at+1:])
	if at < 1 || err != nil {
		return errors.New("give a model's name, then its input and output prices, such as NAME=3,15")
	}
	if *p == nil {
		*p = priceFlag{}
	}
	(*p)[text[:at]] = price
	return nil
}

type windowFlag int

func (*windowFlag) String() string { return "" }
func (*windowFlag) Type() string   { return "TOKENS" }

func (w *windowFlag) Set(text string) error {
	tokens, err := models.ParseWindow(text)
	*w = windowFlag(tokens)
	return err
}

// startFlags are those of every command that starts a session, whatever its workflow.
type startFlags struct {
	sight    app.Sight
	settings app.Settings
}

func (f *startFlags) add(set *pflag.FlagSet) {
	set.StringArrayVar(&f.sight.Paths, "path", nil, "let the models read only this `DIR` of the repository; repeatable")
	set.StringArrayVar(&f.sight.Context, "context", nil, "give every model this `FILE` as background; repeatable")
	set.BoolVar(&f.sight.NoRepo, "no-repo", false, "keep the repository from the models")
	addSettingsFlags(set, &f.settings)
}

func addSliceFlags(set *pflag.FlagSet, s *app.Slice) {
	set.StringVar(&s.ID, "slice", "", "take the task from this slice or PR of a design, by its `ID`")
	set.StringVar(&s.Design, "design", "", "the design `FILE` for --slice (default: the project's only one), or one with no slices to take whole")
}

// readArgument reads a file, or standard input for "-".
func readArgument(path string) (store.TextFile, error) {
	if path != "-" {
		return store.ReadText(path)
	}
	data, _ := io.ReadAll(io.LimitReader(os.Stdin, mostPiped)) // what is missing fails to parse
	return store.DecodeText("standard input", data)
}
