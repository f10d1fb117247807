package e2e

import (
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"gatehouse/internal/testkit"
)

const configFile = "../home/.config/gatehouse/config.toml"

func TestTheWorkflowFinishesWhenThreeCallsInTenFail(t *testing.T) {
	steady := newWorld(t)
	want := steady.finish(steady.start())

	w := newWorldNow(t)
	var mu sync.Mutex
	dice, failed := map[string]*rand.Rand{}, 0
	w.Model.On("", func(c *testkit.Call) {
		mu.Lock()
		defer mu.Unlock()
		if dice[c.Step] == nil { // seeded by step, so the order of parallel calls changes nothing
			seed := fnv.New64()
			seed.Write([]byte(c.Step))
			dice[c.Step] = rand.New(rand.NewPCG(1, seed.Sum64()))
		}
		if roll := dice[c.Step].IntN(20); roll < 6 {
			failed++
			c.Status = []int{http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusServiceUnavailable, testkit.HangUp, testkit.BreakOff, testkit.ErrorInside}[roll]
		}
	})
	got := w.finish(w.start())
	w.Equal(got.Result, want.Result)
	w.Equal(got.Usage, want.Usage)
	w.Equal(w.Model.Count(""), want.Usage.Calls+failed)
	w.Equal(failed > want.Usage.Calls/4, true)
}

func TestARetryIsShownInItsLane(t *testing.T) {
	w := newWorld(t)
	w.Model.On("/candidate/c1/look/2", func(c *testkit.Call) { c.Status = http.StatusTooManyRequests })
	w.Model.On("/candidate/c2/look/2", (*testkit.Call).Hang)
	app := w.open(100, 24, w.solutionArgs()...)
	app.see("rate limited; try ", "read parcelpost/shipments.py")
	app.press("q")
	w.Equal(app.exit(), 130)
}

func TestCheckersCanLiveAtAnotherService(t *testing.T) {
	w := newWorld(t)
	other := testkit.NewService(t)
	w.env = []string{"GATEHOUSE_API_KEY=general-key", "OTHER_KEY=other-key"}
	w.Write(configFile, "base_url = '"+w.Model.URL+"'\nmodel = 'gpt-5'\n[checker]\nbase_url = '"+other.URL+"'\napi_key_env = 'OTHER_KEY'\nmodel = 'claude'\n")
	w.Lacks(w.until(w.run("solution"), "design-approval").shown(), "own kind")
	w.Equal([]int{w.Model.Count("/checker/"), other.Count("/checker/")}, []int{0, 8})
	w.Equal(other.Made("")[0].Request.Header.Get("Authorization"), "Bearer other-key")

	o := w.until(w.run("solution", "--checker-model", "o3"), "design-approval")
	w.Contains(o.shown(), "Checked by its own kind of model")
}

func TestTheTokenBudgetCoversResumesAndReRolls(t *testing.T) {
	w := newWorld(t)
	o := w.start("--budget-tokens", "1k")
	w.at(o, "budget", "raise", "stop")
	calls := w.Model.Count("")
	w.Equal([]bool{calls == o.Usage.Calls, calls <= 2}, []bool{true, true})
	w.Equal(w.run("resume").Gate.ID, o.Gate.ID)
	for _, text := range []string{"plenty", "100", "1,5"} {
		w.ended(w.answer(o, "raise", "--text", text), 2, "waiting", "invalid_answer")
	}
	w.Equal(w.Model.Count(""), calls)

	o = w.until(w.answer(o, "raise", "--text", "120k"), "design-approval")
	o = w.answer(o, "re-roll")
	w.at(o, "budget")
	w.Contains(o.shown(), "Budget 120k tokens", "Coverage check 12 ")
	o = w.answer(o, "stop")
	w.ended(o, 0, "stopped", "")
	w.ended(w.run("resume", o.Session), 0, "stopped", "")

	o = w.finish(w.run("resume", o.Session, "--budget-tokens", "0"))
	w.Equal(o.Usage.Calls, w.Model.Count(""))
	seen := map[string]bool{}
	for _, c := range w.Model.Made("") {
		w.Equal(seen[c.Step], false)
		seen[c.Step] = true
	}
}

func TestADollarBudgetNeedsPrices(t *testing.T) {
	w := newWorld(t)
	before := w.Disk()
	w.ended(w.start("--budget-usd", "1", "--price", "small=1,2"), 2, "failed", "budget_unpriced")
	w.ended(w.run("demo", "--budget-usd", "1"), 2, "failed", "budget_unpriced")
	w.ended(w.start("--budget-usd", "-1"), 2, "failed", "bad_usage")
	w.Unchanged(before)

	w.at(w.start("--budget-usd", "0.05", "--price", "small=10,20", "--price", "large=10,20"), "budget")
	app := w.open(80, 24, "resume")
	app.gate("The budget is spent")
	app.see("Budget $0.05", "Candidates")
	app.press("1", enter, "0.01", enter)
	app.see("give one number that is more than")
	app.press("\x15", "$20", enter)
	app.gate("Coverage check did not pass")
	app.press("q")
	app.exit()

	o := w.finish(w.run("resume"))
	want := float64(10*o.Usage.InputTokens+20*o.Usage.OutputTokens) / 1e6
	w.Equal(*o.Usage.CostUSD-want < 1e-9 && want-*o.Usage.CostUSD < 1e-9, true)
	w.Contains(o.Summary, "Coverage: PASS, 1 finding (12 calls · ", "tokens · $0.", "Closed: Payloads must be deleted")
}

func TestAServiceThatStopsReportingCostCannotOutrunTheBudget(t *testing.T) {
	w := newWorld(t)
	o := w.start("--provider", "openrouter", "--budget-usd", "1")
	w.ended(o, 1, "failed", "budget_unpriced")
	w.Equal(w.Model.Count(""), 2)
}

func TestTheLogHoldsEveryCallAndNoKey(t *testing.T) {
	w := newWorld(t)
	const key = "a-key-that-must-not-leak"
	w.env = []string{"GATEHOUSE_API_KEY=" + key}
	w.Edit("parcelpost/shipments.py", "STATUSES =", "KEY = '"+key+"'\nSTATUSES =")
	w.Model.Says("/selector$", "Your key is "+key+" \x1b[8m")
	o := w.finish(w.start())

	log, calls := w.log(o.Session), 0
	for _, s := range log.Steps {
		if s.Type == "call" {
			calls++
			w.Equal([]bool{s.Model != "", s.Reply != "", s.Usage.InputTokens > 0}, []bool{true, true, true})
		}
	}
	w.Equal([]any{calls, log.Usage, log.Spending[0].Purpose, log.Spending[0].Calls}, []any{w.Model.Count(""), o.Usage, "Candidates", 6})
	text := w.run("log", o.Session).stdout
	w.Contains(text, "# Your role: selector", "Your key is [key]", "not one JSON object", "KEY = '[secret]'", "approve (headless)", "unknown")
	w.Lacks(text+w.journal()+w.Model.Prompt("/candidate/c1"), key, "\x1b")
	w.Lacks(w.run("log", o.Session, "--brief").stdout, "Your role")
	w.Lacks(w.run("log", o.Session, "--step", "design/1/selector").stdout, "Your role: designer")
	w.Equal(w.run("log", "deadbeef").exit, 2)
}

func TestSetupOnFirstUseLeadsToADesign(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"GATEHOUSE_PROBE=llamacpp=" + w.Model.URL, "OPENAI_API_KEY=never-used"}
	app := w.open(100, 30, "solution")
	app.see("No model is chosen yet", "Set one up now")
	app.press(enter)
	app.see("Which service?", "✓ OPENAI_API_KEY is set", "running at "+w.Model.URL+", with 3 models")
	app.press(down)
	app.see("› llama.cpp")
	app.press(enter)
	app.see("It designs, ranks", "› large")
	w.Lacks(app.text(), "embedding")
	app.press(enter)
	app.see("Dollars per million", "> 0, 0")
	app.press(enter)
	app.see("It drafts a rival")
	app.press(down, enter)
	app.see("The price of small", "Dollars per million")
	app.press(enter)
	app.see("Who checks the designs?", "› These models")
	app.press(enter)
	app.gate("Coverage check did not pass")
	w.Contains(w.Read(configFile), "[prices.small]\ninput = 0.0", "provider = \"llamacpp\"\nbase_url = \""+w.Model.URL+"\"\n\n[routine]\nmodel = \"small\"\n\n[capable]\nmodel = \"large\"\n")
	w.Equal(w.Model.Count("^test-call$"), 2)
}

func TestSetupAsksForAPriceAndSavesOnlyTheKeysName(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"MY_KEY=the-key-itself"}
	w.Write(configFile, "# mine\nrigor = 'light'\n")
	app := w.open(100, 30, "setup")
	app.see("Which service?")
	app.press("G")
	app.see("› Another server")
	for _, step := range [][2]string{
		{"› Another server", ""}, {"Such as http", w.Model.URL}, {"Only the name is saved", "the-key-itself"}, {"and not the key", "\x15MY_KEY"},
		{"It designs, ranks", ""}, {"Dollars per million", "3, 15"}, {"It drafts a rival", ""}, {"blind spots", ""},
	} {
		app.see(step[0])
		app.press(step[1], enter)
	}
	w.Equal(app.exit(), 0)
	w.Contains(w.Read(configFile), `rigor = "light"`, `api_key_env = "MY_KEY"`, `model = "large"`, "[prices.large]\ninput = 3.0\noutput = 15.0")
	w.Lacks(w.Read(configFile), "the-key-itself")
	w.Contains(w.Read(configFile+".bak"), "# mine")
	w.Equal(w.Model.Made("test-call")[0].Request.Header.Get("Authorization"), "Bearer the-key-itself")
	w.Equal(w.run("doctor").exit, 0)
}

func TestDoctorAndSetupNameEachFaultWithItsCure(t *testing.T) {
	w := newWorld(t)
	gone := httptest.NewServer(nil)
	gone.Close()
	w.Model.On("test-call", func(c *testkit.Call) {
		c.Status = map[string]int{"typo": http.StatusNotFound, "locked": http.StatusUnauthorized}[c.Model]
		c.Reply = "Hello!"
	})
	before := w.Disk()
	for _, c := range [][4]string{
		{gone.URL, "small", "model_unreachable", "server is running"},
		{w.Model.URL, "typo", "model_not_found", "it offers large, small"},
		{w.Model.URL, "locked", "model_auth", "GATEHOUSE_API_KEY"},
		{w.Model.URL, "small", "invalid_reply", "stronger model"},
	} {
		for _, command := range []string{"doctor", "setup"} {
			o := w.run(command, "--base-url", c[0], "--model", c[1], "--json")
			w.Equal(o.exit, 1)
			w.Contains(o.stdout, `"ok": false`, c[2], c[3])
		}
	}
	w.Contains(strings.Join(strings.Fields(w.run("doctor").stdout), " "), "run `gatehouse setup`")
	w.Equal(w.run("setup").exit, 2)
	w.Unchanged(before)
}

func TestCallsThatQueueDoNotStartOnceTheBudgetIsSpent(t *testing.T) {
	w := newWorld(t)
	landed := func() bool { return strings.Contains(w.journal(), `"usage":{`) }
	w.Model.On("/candidate/", func(*testkit.Call) {
		if w.Model.Count("") > 1 { // this one may have started before the first was counted
			w.eventually("the first call was journaled", landed)
		}
	})
	w.at(w.start("--no-repo", "--candidates", "16", "--max-calls", "1", "--budget-tokens", "1"), "budget")
	w.Equal(w.Model.Count("") <= 2, true)
}
