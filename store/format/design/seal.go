package design

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
)

const sealLabel = "**record_digest:** "

var (
	sealLine   = regexp.MustCompile(`(?m)^\*\*record_digest:\*\*[ \n]*([0-9a-f]{64})[ \t]*$`)
	quotedLine = regexp.MustCompile(`(?m)^>.*$`)
)

// sealOf returns the digest of a block, from its heading up to its record_digest line.
// Line ends, blank lines and spaces at the end of a line do not count.
// Format 2 tidies the text first, so that nothing else that a formatter changes counts either.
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
	sealed := b.Text[:at[0]]
	rest := b.Text[at[1]:]
	if b.extended() {
		sealed = markdown.Tidy(sealed)
		rest = strings.Replace(rest, "\n"+foldEnd, "", 1) // the digest stands in the last fold
	}
	return recorded, sealOf(sealed), withoutReplacedSummary(rest)
}

// withoutReplacedSummary drops the one thing that Choose itself puts after the digest.
func withoutReplacedSummary(text string) string {
	before, replaced, _ := strings.Cut(text, "\n"+replacedHeading+"\n")
	replaced = replacedNoteText.ReplaceAllString(replaced, "")
	return strings.TrimSpace(before + quotedLine.ReplaceAllString(replaced, ""))
}
