package e2e

import "testing"

func TestNothingIsLostWhenGitTakesTheSessionsFolderAtAGate(t *testing.T) {
	t.Parallel()
	for name, commands := range map[string][][]string{
		"git clean":         {{"clean", "-fdxq"}},
		"git stash and pop": {{"stash", "-aq"}, {"stash", "pop", "-q"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.CommitAll()
			first := w.start("--rigor", "minimal")
			app := w.open(80, 24, "resume")
			app.gate(questionsTitle)
			for _, args := range commands {
				w.Git(args...)
			}
			app.acceptRecommendations()
			app.gate(escalationTitle)
			app.press("q")
			w.Equal(app.exit(), 3)

			calls := w.Model.Count("")
			o := w.run("resume", first.Session)
			w.at(o, "check-escalation")
			w.Equal(w.Model.Count(""), calls)
			w.Equal(o.Usage.Calls, calls)
			w.finish(o)
		})
	}
}
