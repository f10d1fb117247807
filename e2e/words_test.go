package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
)

// jargon matches the sources' terms. They stay in JSON and in files that other tools read, and off every screen.
var jargon = regexp.MustCompile(`(?i:hard[ -]gates?|\bbinding\b|advisory|its own kind|locked fields?|CRAAP|wontfix|capitulation|ungrounded)` +
	`|ESCALATE|\bECD\b|CONVERGED|DEADLOCK|\[(USER|SPEC|SILENT)\]|\b\d\.? +[A-H]: `)

// speaksPlainly fails on each line of a screen that has such a term.
func (w *world) speaksPlainly(where, text string) {
	w.Helper()
	for line := range strings.Lines(text) {
		if term := jargon.FindString(line); term != "" {
			w.Errorf("%s says %q: %s", where, term, strings.TrimSpace(line))
		}
	}
}

// typed returns a way's answers as they are given to the line prompter.
func typed(answers [][]string) string {
	var lines []string
	for _, answer := range answers {
		at := slices.Index(answer, "--text")
		if at < 0 {
			lines = append(lines, strings.Join(answer, " "))
		} else {
			lines = append(lines, answer[0], ".clear", answer[at+1], ".")
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// gateWords returns all that a screen can show of a gate.
func gateWords(g gates.Gate) string {
	words := []string{g.Title, g.Why}
	for _, f := range g.Facts {
		words = append(words, f.Label+" "+f.Value)
	}
	for _, c := range g.Choices {
		words = append(words, "1 "+c.Label, c.Next, c.Prompt)
	}
	for _, v := range g.Views {
		words = append(words, v.Title, strings.Join(v.Columns, " "), v.Words())
		for _, pin := range v.Pins {
			words = append(words, pin.Label, pin.Text)
		}
	}
	return strings.Join(words, "\n")
}

// opened returns every gate of the project's only session.
func (w *world) opened() []gates.Gate {
	var all []gates.Gate
	lines, records := w.records(w.journal())
	for i, r := range records {
		if r.Type == "gate" {
			var opening struct{ Data struct{ Gate gates.Gate } }
			w.Must(json.Unmarshal([]byte(lines[i]), &opening))
			all = append(all, opening.Data.Gate)
		}
	}
	return all
}

func TestNoScreenUsesTheSourcesTerms(t *testing.T) {
	t.Parallel()
	with := func(name string, more ...[]string) way {
		return way{args: ways[name].args, answers: slices.Concat(ways[name].answers, more)}
	}
	for _, c := range []struct {
		name    string
		way     way
		prepare func(*world)
		// endsOn is the view that the closing screen opens on.
		endsOn string
	}{
		{name: "solution", way: ways["solution"]},
		{
			name: "solution without a pass",
			way: way{
				args:    ways["solution"].args,
				answers: [][]string{{"accept-all"}, {"proceed"}, {"approve"}, {"approve"}, {"reject"}, {"accept-all"}},
			},
		},
		{name: "clarify", way: ways["clarify"], endsOn: "file"},
		{name: "design", way: ways["design"], endsOn: "document"},
		{name: "council", way: ways["council"], endsOn: "record"},
		{
			name: "council undecided", endsOn: "findings",
			way: way{args: append(slices.Clone(councilArgs), "--rounds", "1"), answers: [][]string{{"start"}, {"undecided"}}},
		},
		{
			name: "detail", way: with("detail", []string{"proceed"}), endsOn: "blueprint",
			prepare: (*world).faultTheBlueprint,
		},
		{name: "review", way: ways["review"], prepare: (*world).addPlan, endsOn: "feedback"},
		{name: "solve", way: ways["solve"], prepare: (*world).breakEstimates, endsOn: "diff"},
		{
			name: "solve stuck", endsOn: "report",
			prepare: func(w *world) {
				w.breakEstimates()
				w.Model.Swaps("/draft/", `"obvious_fix":"[^"]*"`, `"obvious_fix":""`) // two attempts are then too few
			},
			way: way{args: append(slices.Clone(ways["solve"].args), "--budget", "1x1x2"), answers: [][]string{{"approve"}, {"abort"}}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			if c.prepare != nil {
				c.prepare(w)
			}
			cmd := w.program("gatehouse", append(w.with(c.way.args...), "--plain")...)
			cmd.Stdin = strings.NewReader(typed(c.way.answers))
			o := w.finished(cmd)
			if o.exit != 0 || w.answered() != len(c.way.answers) {
				w.Fatalf("exit %d, after %d answers:\n%s%s", o.exit, w.answered(), o.stdout, o.stderr)
			}
			w.speaksPlainly("--plain", o.stdout+o.stderr)
			opened := w.opened()
			w.Equal(len(opened), len(c.way.answers))
			for _, g := range opened {
				w.Contains(o.stdout, "\n"+g.Title+"\n", g.Choices[0].Next)
				w.speaksPlainly(g.Kind, gateWords(g))
			}
			w.speaksPlainly("--help", w.run(c.way.args[0], "--help").stdout)

			// The first view is the summary, and those of the ending follow.
			var ending gates.Gate
			w.Must(json.Unmarshal([]byte(w.run("show", w.session(), "--json").stdout), &ending))
			w.speaksPlainly("the ending", gateWords(ending))
			if c.endsOn != "" {
				w.Equal(ending.Views[1].ID, c.endsOn)
			}
			if c.endsOn == "diff" {
				w.Equal(slices.ContainsFunc(ending.Views, func(v gates.View) bool { return v.ID == "attempt" }), true)
			}
		})
	}
}

func TestTriageIsOneListWhoseDigitsTick(t *testing.T) {
	atEachSize(t, func(w *world, size screenSize) {
		w.until(w.begin("detail", "Retry webhooks", "--gate-only"), "triage")
		app := w.open(size.width, size.height, "resume")
		if size.height < usualSize.height { // there is room for the pane or the list
			app.see("tab answer")
			app.press("\t")
		}
		app.see("Which will you decide", "[x]")
		app.framed()
		if size == usualSize {
			app.see("1 [x] D1 How long to keep trying (users see it)", "(hard to undo)", "Risk if wrong")
			w.Lacks(app.text(), "[USE", "ID ")
		}
		app.press("1")
		app.see("1 [ ] D1")
		app.press("2")
		app.see("2 [x] D2")
		app.framed()
	})
}

func TestAnIssueAndAFindingArePinnedOnTheWork(t *testing.T) {
	t.Parallel()
	t.Run("design", func(t *testing.T) {
		w := newWorld(t)
		w.at(w.begin("design", "Rotate secrets"), "stalemate")
		app := w.open(80, 24, "resume")
		app.gate("Who is right?")
		app.press("f")
		app.see("[Document]", "Both secrets are stored as", "I2 · major · in dispute", "Anybody with a database backup")
		app.framed()
	})
	t.Run("detail", func(t *testing.T) {
		w := newWorld(t)
		w.faultTheBlueprint()
		w.until(w.begin("detail", "Retry webhooks"), "check-escalation")
		app := w.open(80, 24, "resume")
		app.see("Blueprint check did not pass", "Findings: 1 open", "5 Edit it myself")
		app.press("f")
		app.see("[Blueprint]", "A batch holds 100", "F1 · must be mended", "It turns left.")
		app.framed()
	})
}
