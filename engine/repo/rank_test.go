package repo

import (
	"fmt"
	"strings"
	"testing"
)

func TestRankPutsTheBestFileFirst(t *testing.T) {
	files := map[string]string{
		"src/send.go":     "package src\n\nfunc retryHTTPDelivery(user User) {}\n",
		"src/limits.py":   "MAX_UPLOAD_SIZE = 5\n",
		"src/invoice.ts":  "export default {}\n",
		"docs/sending.md": "We retry an HTTP delivery for the user.\n",
	}
	for i := range 20 {
		files[fmt.Sprintf("src/f%d.go", i)] = "user user user\n"
	}
	v := project(t, files)
	for words, want := range map[string]string{
		"When a user's deliveries fail, we should be retrying them.": "src/send.go (3 lines)\n3: func retryHTTPDelivery(user User) {}\ndocs/sending.md",
		"uploadSize":    "src/limits.py (1 line)\n1: MAX_UPLOAD_SIZE = 5\n",
		"user invoices": "src/invoice.ts (1 line)\n",
		"zebra":         noMatches,
	} {
		if got, err := v.Rank(t.Context(), words, ".", MaxResult); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, %v", words, got, err)
		}
	}
}
