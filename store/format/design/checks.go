package design

import (
	"fmt"
	"regexp"
	"strings"

	"gatehouse/store/format/markdown"
)

// checkLine is an entry of Verification as other tools read it. Its groups are the check's name and its verdict.
var checkLine = regexp.MustCompile(`^([^:]+): \w+ \(.*\) — (PASS|ESCALATE)\b`)

const (
	checksLegend = "Each check is made by models that did not write the work. `--sonnet` counts those on the routine model, " +
		"and `--opus` those on the more capable one. PASS means that nothing was left that must be mended."
	notPassedLegend = " ESCALATE means that something was, and that the operator went on."
)

// verdict returns "" for an entry that is no check, or one that did not run.
func verdict(e Entry) (check, outcome string) {
	m := checkLine.FindStringSubmatch(e.Text)
	switch {
	case m == nil:
		return "", ""
	case m[2] == "PASS":
		return m[1], passed
	}
	return m[1], notPassed
}

const (
	passed    = "passed"
	notPassed = "did not pass"
)

// checksFold says on its outside whether any check did not pass.
func (a Alternative) checksFold() string {
	count := map[string]int{}
	for _, e := range a.Verification {
		_, outcome := verdict(e)
		count[outcome]++
	}
	label := fmt.Sprintf(checksLabel, count[passed])
	legend := checksLegend
	if count[notPassed] > 0 {
		legend += notPassedLegend
		label += fmt.Sprintf(notPassedLabel, count[notPassed])
	}
	body := strings.TrimSpace(legend + "\n\n" + exactList(a.Verification))
	return fold(label, part(verificationTitle, body)+optional(findingsTitle, exactList(a.Findings)))
}

// checksOnScreen returns the Verification section with each verdict in plain words, which need no legend.
func checksOnScreen(s section) string {
	entries := readList(markdown.Scan(markdown.Reflow(s.text)))
	for i, e := range entries {
		if check, outcome := verdict(e); outcome != "" {
			entries[i].Text = check + ": " + outcome
		}
	}
	asItStands := func(text string) string { return text }
	return strings.TrimLeft(part(verificationTitle, list(entries, asItStands)), "\n") + "\n\n"
}
