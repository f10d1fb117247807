package agenthook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/store"
)

// The samples are what 0.2.0 made of the settings called "empty hooks", and its receipt.
func TestAHookThatTheSecondReleaseInstalledIsKnownAndTakenOutWhole(t *testing.T) {
	for _, agent := range []string{"claude", "codex"} {
		t.Run(agent, func(t *testing.T) {
			d := newDesk(t, agent)
			settings, err := os.ReadFile("testdata/0.2.0/" + agent + "-settings.json")
			d.Must(err)
			kept, err := os.ReadFile("testdata/0.2.0/" + agent + "-receipt.json")
			d.Must(err)
			d.write(string(settings))
			d.Must(os.Mkdir(d.site.Receipts, 0o700))
			d.Must(os.WriteFile(filepath.Join(d.site.Receipts, store.Digest(d.path)+".json"), kept, 0o600))

			d.install()
			d.Equal(strings.Count(d.read(), "gatehouse hook "+agent), 1)
			d.uninstall()
			d.Equal(d.read(), settingsFiles["empty hooks"])
		})
	}
}
