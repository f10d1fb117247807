package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gatehouse/gates"
)

func TestANumberThatIsTakenAfterItWasPickedIsPassedOver(t *testing.T) {
	b := newBench(t, Header{})
	series := Series{
		Name: func(n int) string { return fmt.Sprintf("%d-ours.md", n) },
		Taken: func(file string) bool {
			namesakes, _ := filepath.Glob(filepath.Join(b.dir, file[:1]+"-*"))
			return len(namesakes) > 0
		},
	}
	var file string
	state := b.play(func(r *Run) (err error) {
		// Watches look just before a write, which is when the rival gets in.
		r.Watch(Watch{Name: "rival", Check: func() (*gates.Gate, string, error) {
			if _, picked := Recorded[string](r, "record/1/name"); !picked {
				return nil, "", nil
			}
			return nil, "", os.WriteFile(filepath.Join(b.dir, "1-theirs.md"), []byte("theirs"), 0o600)
		}})
		file, err = WriteNext(r, "record", series, "ours")
		return err
	})
	b.equal(file, "2-ours.md")
	b.equal(state.Files, []string{"2-ours.md"})
}
