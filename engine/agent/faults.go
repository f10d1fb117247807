package agent

import (
	"fmt"
	"slices"
	"strings"
)

// Faults collects what a Check finds.
type Faults []string

// Addf adds a fault, unless it is there already.
func (f *Faults) Addf(format string, args ...any) {
	if fault := fmt.Sprintf(format, args...); !slices.Contains(*f, fault) {
		*f = append(*f, fault)
	}
}

// Need adds a fault for each text that is empty. Pairs are a name, then its text.
func (f *Faults) Need(where string, pairs ...string) {
	for i := 0; i+1 < len(pairs); i += 2 {
		name := pairs[i]
		text := pairs[i+1]
		if strings.TrimSpace(text) == "" {
			f.Addf("%s has an empty %s", where, name)
		}
	}
}

// Once adds a fault unless got holds each of want exactly once, and nothing else.
func (f *Faults) Once(where string, want, got []string) {
	count := map[string]int{}
	for _, id := range got {
		count[id]++
	}
	var missing []string
	for _, id := range want {
		if count[id] == 0 {
			missing = append(missing, id)
		} else if count[id] > 1 {
			f.Addf("%s lists %s more than once", where, id)
		}
		delete(count, id)
	}
	if len(missing) > 0 {
		f.Addf("%s leaves out %s", where, strings.Join(missing, ", "))
	}
	for _, id := range got {
		if count[id] > 0 {
			f.Addf("%s lists %q, which does not exist", where, id)
			delete(count, id)
		}
	}
}
