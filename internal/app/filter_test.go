package app

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// ownKey is in no known format, so only being the session's key gives it away.
const ownKey = "a-key-that-must-not-leak"

func TestAKeyInATaskIsBlankedBeforeAnythingIsMadeOfIt(t *testing.T) {
	words := []string{"Rotate secrets such as", ownKey}
	for name, task := range map[string]Task{
		"clarify": Clarify{Idea: words},
		"design":  Design{Description: words},
		"council": Council{Outcome: words, Approaches: []string{"Keep " + ownKey, "Drop it"}, Rounds: 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.setenv("OPENAI_API_KEY", ownKey) // of a provider that the session does not use
			e := w.start(task)
			w.Contains(e.Note, "is blanked (session-key on line 1)")
			w.Contains(e.Title, "such as [secret]")
			w.Lacks(w.Model.Sent(), ownKey)
			for path, text := range w.Disk() {
				w.Lacks(path+text, ownKey)
			}
		})
	}
}

func TestARevisedThoughtFileKeepsTheSecretThatTheDrafterSawBlanked(t *testing.T) {
	w := newWorld(t)
	w.setenv("GATEHOUSE_API_KEY", ownKey)
	w.Edit(thoughtFile, "Prefer a duplicate", "Sign with "+ownKey+". Prefer a duplicate")
	w.Model.On("draft", func(c *testkit.Call) {
		c.Reply = strings.Replace(c.Reply, "Prefer a duplicate", "Always sign with [secret]. Prefer a duplicate", 1)
	})
	e := w.start(Clarify{From: thoughtFile, Idea: []string{"Allow a loss in test mode"}})
	e = w.answer(w.answer(e, "guiding-policy"), "lock")
	w.Equal(e.Status, gates.Done)
	w.Contains(w.Read(thoughtFile), "Always sign with "+ownKey+".")
	w.Lacks(w.Model.Sent(), ownKey)
}

func TestAPatternHoldsForTheContextOfAThoughtFileElsewhere(t *testing.T) {
	w := newWorld(t)
	const elsewhere = "../other/retries_THOUGHT.md"
	w.Write(elsewhere, w.Read(thoughtFile))
	w.Write(".gatehouse.toml", "keep_back = ['/data/']\n")
	w.Write("data/raw/2024/orders.csv", "id\n")
	sight := Sight{Context: []string{"data/raw/2024/orders.csv"}}
	_, err := w.app().Start(t.Context(), Solution{Thought: elsewhere}, sight, w.settings())
	w.refused(err, "bad_input", "never sent")
}
