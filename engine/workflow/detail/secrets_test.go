package detail

import (
	"strings"
	"testing"
)

func TestASecretInTheResearchIsBlankedInItsItem(t *testing.T) {
	r := newRunner(t)
	token := "npm_" + strings.Repeat("Fake", 9)
	r.Write(stage1File, strings.Replace(researchText(1, 1), "Usual way 1", "Publish with "+token, 1))
	at := r.gateOnly()
	r.Contains(at.Shown(), "Publish with [secret]")
	r.Contains(strings.Join(at.Notices, "\n"), "is blanked (")
	r.Contains(r.Read(stage1File), token)
}
