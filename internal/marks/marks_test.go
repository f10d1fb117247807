package marks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func project(t testing.TB, files map[string]string) (*testkit.World, repo.View) {
	w := testkit.NewWorld(t)
	w.Must(os.RemoveAll(w.Dir))
	for name, text := range files {
		w.Write(name, text)
	}
	w.CommitAll()
	return w, repo.View{Root: w.Dir}
}

var shop = map[string]string{
	".gitignore":             "dist/\n*.log\nlocal_settings.py\n",
	"shop/__init__.py":       "\n",
	"shop/orders.py":         "class OrderStore:\n    def find_open(self):\n        return load('state/cache.json')\n",
	"shop/api/Routes.py":     "MAX_PAGE_SIZE = 50\n",
	"web/cart.ts":            "export function addToCart() {}\n",
	"web/(auth)/[id]/tab.ts": "\n",
	"docs/guide.md":          "A guide.\n",
	"docs/plan.md":           "only_in_the_plan\n",
	"config/secrets.yaml":    "kept_back_word: 1\n",
	"local_settings.py":      "ignored_word = 1\n",
	"notes.txt":              "beside_a_key\n-----BEGIN EC PRIVATE KEY-----\n",
}

func summary(marks []Mark) string {
	var lines []string
	for _, m := range marks {
		line := string(m.Standing) + " " + m.Name
		if m.Near != "" {
			line += " ~" + m.Near
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// check takes ' for a backtick, and ROOT for the project's folder.
func check(t *testing.T, cases map[string]string) {
	t.Parallel()
	_, view := project(t, shop)
	for plan, want := range cases {
		text := strings.NewReplacer("'", "`", "ROOT", view.Root).Replace(plan)
		report := Find(t.Context(), view, Plan{Text: text, File: "docs/plan.md"})
		if got := summary(report.Marks) + report.NotChecked; got != want {
			t.Errorf("%s\n got: %s\nwant: %s", plan, got, want)
		}
	}
}

func TestWhatThePlanCountsOnAndIsNotThereIsMissing(t *testing.T) {
	check(t, map[string]string{
		"Edit 'shop/billing.py'.":                          "missing shop/billing.py",
		"The total comes from shop/billing.py, as before.": "missing shop/billing.py",
		"See [the rules](../shop/billing.py#L3).":          "missing shop/billing.py",
		"See [the rules](shop/billing.py).":                "missing shop/billing.py",
		"It is at 'billing.py:10-20'.":                     "missing billing.py",
		"Edit ROOT/shop/billing.py and './web/pay.ts'.":    "missing shop/billing.py; missing web/pay.ts",
		"Edit '/shop/billing.py'.":                         "missing shop/billing.py",
		"Edit shop/api/__init__.py.":                       "missing shop/api/__init__.py ~shop/__init__.py",
		"Update everything in 'shop/jobs/'.":               "missing shop/jobs",
		"Add a retry to 'shop/billing.py'.":                "missing shop/billing.py",
		"## Files to modify\n\n- 'shop/billing.py'":        "missing shop/billing.py",
		"Edit 'web/orders.py'.":                            "missing web/orders.py ~shop/orders.py",
		"Edit 'shop/api/routes.py'.":                       "missing shop/api/routes.py ~shop/api/Routes.py",
		"Edit 'web/cart.tsx'.":                             "missing web/cart.tsx ~web/cart.ts",
		"See 'orders.py:40'.":                              "missing orders.py:40",
		"Call 'OrderStore.find_closed()'.":                 "missing OrderStore.find_closed()",
		"It uses 'findOpen'.":                              "missing findOpen ~find_open",
		"Reuse 'orders::settle' and 'PriceList'.":          "missing orders::settle; missing PriceList",
		"'retry_later' already does that.":                 "missing retry_later",
		"Use 'MAX_PAGE'.":                                  "missing MAX_PAGE",
		"Use 'only_in_the_plan'.":                          "missing only_in_the_plan",
		"Use the existing 'tax_rate'.\n\n    tax_rate()":   "missing tax_rate",
	})
}

func TestANameInTheWrongNumberGetsANearMatch(t *testing.T) {
	check(t, map[string]string{
		"Edit 'shop/order.py'": "missing shop/order.py ~shop/orders.py",
		"Edit 'web/carts.ts'":  "missing web/carts.ts ~web/cart.ts",
	})
}

func TestWhatThePlanMakesIsNew(t *testing.T) {
	check(t, map[string]string{
		"Create 'shop/tax.py'. Then edit 'tax.py'.":                              "new shop/tax.py",
		"Use 'tax_rate'.\n\nAdd 'tax_rate' to 'shop/orders.py'.":                 "new tax_rate",
		"- 'shop/tax.py' (new)":                                                  "new shop/tax.py",
		"'shop/tax.py' will be created.":                                         "new shop/tax.py",
		"## Files to create\n\n- 'shop/tax.py'\n\n## Then\n\n- 'a/b.py'":         "new shop/tax.py; missing a/b.py",
		"New files:\n\n- 'shop/tax.py'":                                          "new shop/tax.py",
		"| File | Action |\n|-|-|\n| 'a/b.py' | Create |\n| 'a/c.py' | Modify |": "new a/b.py; missing a/c.py",
		"Rename 'find_open' to 'find_unpaid'.":                                   "new find_unpaid",
		"Create 'shop/tax/'. Edit 'shop/tax/eu.py'.":                             "new shop/tax; new shop/tax/eu.py",
		"'tax_rate()' rounds.\n\n'''py\ndef tax_rate(): other_call()\n'''":       "new tax_rate()",
	})
}

func TestWhatMayNotBeOursIsNoWarning(t *testing.T) {
	check(t, map[string]string{
		"Use 'itertools.zip_longest'.":                          "unclear itertools.zip_longest",
		"Use a module, such as 'shop/tax.py'.":                  "unclear shop/tax.py",
		"Update the settings: parse 'tax_rate'.":                "unclear tax_rate",
		"Add a test in 'shop/tax.py'. Then edit 'shop/tax.py'.": "unclear shop/tax.py",
		"Do not use 'global_lock'.":                             "unclear global_lock",
		"Read 'state/cache.json'.":                              "unclear state/cache.json",
		"**Files:** 'shop/orders.py', 'shop/x.py'":              "unclear shop/x.py",
	})
}

func TestWhatIsThereOrIsNoNameHasNoMark(t *testing.T) {
	cases := map[string]string{}
	for _, words := range []string{
		"'shop/orders.py:3', orders.py, 'api/', 'shop/api', './shop/orders.py', ROOT/web/cart.ts and [it](guide.md#2-goals)",
		"'web/cart', 'web/cart.js', 'web/(auth)/[id]/tab.ts', 'shop/orders.py::find_open' and 'shop/orders.OrderStore'",
		"'OrderStore.find_open()', 'addToCart' and 'MAX_PAGE_SIZE'",
		"'go test ./...', 'python shop/gone.py', '--dry-run' and '--out=a/b.py'",
		"https://example.com/a/b.py, 'example.com/a/b.py' and [gone.py](https://example.com/gone.py)",
		"'/api/v1/orders', /api/v1/x, '/etc/hosts', '/tmp/run.sh', '~/notes/a.py' and '../../other/a.py'",
		"and/or, shop/web, Node.js, v1.2.3, '1.2.3', 'pending', 'origin/main', 'application/json' and text/html",
		"'shop/*.py', 'shop/{a,b}.py', 'shop/<name>.py', '.py', '_test.go', 'path/to/file.py' and '@scope/pkg/a.js'",
		"'dist/app.js', 'dist/', 'local_settings.py', 'config/secrets.yaml' and 'config/.env'",
		"this:\n\n'''\nshop/gone.py gone_too()\n'''",
	} {
		cases["Use "+words] = ""
	}
	cases["---\norigin: shop/gone.py\n---\n\n# A plan"] = ""
	check(t, cases)
}

func TestACopyOfThePlanOrFeedbackOnItHasNoSymbols(t *testing.T) {
	const plan = "# Refunds\n\nCall `refund_order()` and `in_the_guide()`.\n"
	_, view := project(t, map[string]string{
		"plans/saved.txt":  plan,
		"plans/earlier.md": "# Refunds\n\nCall `refund_order()` twice.\n",
		"feedback.md":      "The reviewer says that `refund_order()` is not in the repository.\n",
		"guide.md":         "# Guide\n\nUse `in_the_guide()`.\n",
	})
	report := Find(t.Context(), view, Plan{Text: plan, Replies: []string{"The reviewer says"}})
	testkit.T{TB: t}.Equal(summary(report.Marks), "missing refund_order()")
}

func TestWhatIsKeptBackIsNeverRead(t *testing.T) {
	check(t, map[string]string{
		"Use 'kept_back_word', 'ignored_word' and 'beside_a_key'.": "missing kept_back_word; missing ignored_word; missing beside_a_key",
		"See 'config/secrets.yaml:90' and 'local_settings.py:90'.": "",
		"See the existing 'config/secrets.py'.":                    "missing config/secrets.py",
	})
}

func TestALinkLeadsToNothingKeptBack(t *testing.T) {
	w, view := project(t, shop)
	w.Must(os.Symlink("secrets.yaml", filepath.Join(w.Dir, "config/link.py")))
	w.Equal(summary(Find(t.Context(), view, Plan{Text: "Use `kept_back_word`."}).Marks), "missing kept_back_word")
}

func TestAReportCountsAndPlacesItsNames(t *testing.T) {
	w, view := project(t, shop)
	report := Find(t.Context(), view, Plan{Text: "# Plan\n\n> Use `find_open` and\n> `shop/orders.py:9` in `web/`.\n"})
	w.Equal(report, Report{Files: 10, Found: 2, Marks: []Mark{{Name: "shop/orders.py:9", Kind: Lines, Standing: Missing, Line: 4, Length: 3}}})
}

func TestACutIsAnnouncedAndWarnsOfNothingUnread(t *testing.T) {
	w, view := project(t, shop)
	plan := Plan{Text: "Use `find_closed` and `shop/gone.py`."}
	for _, b := range []bounds{{names: 9, files: 2, bytes: 1 << 20}, {names: 9, files: 99, bytes: 10}} {
		report := b.find(t.Context(), view, plan)
		w.Contains(report.Cut, "too large")
		w.Equal(summary(report.Marks), "missing shop/gone.py; unclear find_closed")
	}
	report := bounds{names: 1, files: 99, bytes: 1 << 20}.find(t.Context(), view, plan)
	w.Equal(report.Cut, "Only the first 1 of the plan's 2 names were looked up.")
}

func TestARepositoryThatCannotBeSeenIsNotChecked(t *testing.T) {
	w, view := project(t, shop)
	w.Write(".git/index", "damaged")
	report := Find(t.Context(), view, Plan{Text: "Edit `shop/gone.py`."})
	w.Contains(report.NotChecked, "git")
	w.Equal(report.Marks, []Mark{})
}

func FuzzRead(f *testing.F) {
	f.Add("# A `b_c`\n\n> - [x](a/b.go#L1) `a\n>   b` — c/d.py:3\n\n| a |\n|-|\n| `x\\|y` | z |\n")
	f.Fuzz(func(t *testing.T, plan string) {
		for _, m := range read(plan, "/root").mentions {
			if m.line < 1 || m.line > strings.Count(plan, "\n")+1 {
				t.Errorf("%q is put on line %d", m.written, m.line)
			}
			if m.kind == Symbol {
				spellings(m.identifier())
			}
		}
	})
}

// BenchmarkFind has a thousand files of 5 KB, with tiny ones beyond that, and a plan with symbols that none of them has, so that all are read.
func BenchmarkFind(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(size, " files"), func(b *testing.B) {
			code, err := os.ReadFile("prose.go")
			testkit.T{TB: b}.Must(err)
			code = append(code, code...)
			files := map[string]string{}
			for i := range size {
				text := "package filler\n"
				if i < 1000 {
					text = fmt.Sprintf("%s\nfunc handleOrder%d() {}\n", code[:5000], i)
				}
				files[fmt.Sprintf("pkg%d/file%d.go", i/20, i)] = text
			}
			w, view := project(b, files)
			var plan strings.Builder
			for i := range 20 {
				fmt.Fprintf(&plan, "- Edit `pkg%d/file%d.go:9`, and call `handleOrder%d` there.\n", i, i*20, i*45)
			}
			plan.WriteString("\nUse `settleOrder` from `pkg1/gone.go`. Add `retry_count`.\n")
			const rounds = 10
			for b.Loop() {
				for range rounds {
					w.Equal(len(Find(b.Context(), view, Plan{Text: plan.String()}).Marks) >= 3, true)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*rounds), "ms/plan")
		})
	}
}
