package design

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

const sealLabel = "**record_digest:** "

var (
	sealLine   = regexp.MustCompile(`(?m)^\*\*record_digest:\*\* *([0-9a-f]{64})[ \t]*$`)
	quotedLine = regexp.MustCompile(`(?m)^>.*$`)
)

// sealOf returns the digest of a block, from its heading up to its record_digest line.
// Line ends, blank lines and spaces at the end of a line do not count.
func sealOf(text string) string {
	sum := sha256.New()
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n")
		if line != "" {
			sum.Write([]byte(line + "\n"))
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Sealed returns the digest that the block records, or "", and the one that it has now.
// extra is whatever has been put into the block after the digest.
func (b Block) Sealed() (recorded, now, extra string) {
	at := sealLine.FindStringIndex(b.Text)
	if at == nil {
		return "", "", ""
	}
	recorded = strings.TrimSpace(strings.TrimPrefix(b.Text[at[0]:at[1]], strings.TrimSpace(sealLabel)))
	return recorded, sealOf(b.Text[:at[0]]), withoutReplacedSummary(b.Text[at[1]:])
}

// withoutReplacedSummary drops the one thing that Choose itself puts after the digest.
func withoutReplacedSummary(text string) string {
	before, replaced, _ := strings.Cut(text, "\n"+replacedHeading+"\n")
	replaced = strings.Replace(replaced, replacedNote, "", 1)
	return strings.TrimSpace(before + quotedLine.ReplaceAllString(replaced, ""))
}
