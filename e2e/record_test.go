package e2e

import (
	"regexp"
	"strings"
	"testing"
)

func TestTheRecordKeepsItsMarksThroughAFormatterAndOnScreen(t *testing.T) {
	const words = "Try 3~5 times, for 2*3*4 seconds, in __init__.py."
	w := newWorld(t)
	w.Model.Swaps("/elaborate", "Every event", words+" Every event")
	o := w.finish(w.start("--rigor", "minimal"))
	w.Contains(o.stdout, "Coverage check: passed")
	record := w.Read(designFile)
	w.Contains(record, "\n# Design: Webhook retries\n", "](webhook-retries_THOUGHT.md)", `Try 3\~5 times, for 2\*3\*4 seconds`, "```mermaid\n")

	bullets := regexp.MustCompile(`(?m)^( *)- `)
	w.Write(designFile, strings.ReplaceAll(bullets.ReplaceAllString(record, "$1* "), " | ", "   |  "))
	w.Equal(w.run("check", designFile).exit, 0)
	w.Contains(w.run("export", "json", designFile).stdout, words)

	printed := w.run("show", designFile).stdout
	w.Equal(strings.Count(printed, words), 1)
	w.Lacks(printed, "␊", "details>", "prettier", "flowchart", "--sonnet")
	w.Contains(printed, "CREATE TABLE outbox (\n", "##### D1 · ")

	app := w.open(80, 24, "show", designFile)
	app.see(words)
	app.fitsEverySize("Design: Webhook retries")
	app.press("q")
	w.Equal(app.exit(), 0)
}
