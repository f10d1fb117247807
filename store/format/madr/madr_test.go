package madr

import (
	"testing"
)

func TestAFullRecord(t *testing.T) {
	r := Record{
		Title:          "Use a queue.",
		Date:           "2026-01-02",
		DecisionMakers: `Ann "A"` + "\nstatus: rejected",
		Consulted:      "two models",
		Scripted:       true,
		Context:        "# Sends\nThey fail.",
		Drivers:        []string{"Lose nothing"},
		Options: []Option{
			{Title: "A queue", About: "One table.", Good: []string{"it lasts"}, Bad: []string{"it grows"}},
			{Title: "Nothing."},
		},
		Chosen:       "A queue",
		Because:      "it lasts.\n",
		Details:      "The details.",
		Good:         []string{"sends are kept"},
		Bad:          []string{"there is a worker"},
		Confirmation: "Stop the server.",
		More:         []string{"# See the design"},
	}
	const want = `---
status: "accepted"
date: 2026-01-02
decision-makers: "Ann \"A\" status: rejected"
consulted: "two models"
---

# Use a queue

> Made from scripted replies, as a demonstration. No model wrote or checked them.

## Context and Problem Statement

**Sends**

They fail.

## Decision Drivers

* Lose nothing

## Considered Options

* A queue
* Nothing.

## Decision Outcome

Chosen option: "A queue", because it lasts.

The details.

### Consequences

* Good, because sends are kept
* Bad, because there is a worker

### Confirmation

Stop the server.

## Pros and Cons of the Options

### A queue

One table.

* Good, because it lasts
* Bad, because it grows

### Nothing

## More Information

* \# See the design
`
	if got := r.Text(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestABodyStartsAtItsLevelAndLeavesOutEmptySections(t *testing.T) {
	r := Record{Title: "T", Options: []Option{{Title: "A"}}, Chosen: "A", Because: "it is alone"}
	const want = "## T\n\n### Considered Options\n\n* A\n\n" +
		"### Decision Outcome\n\nChosen option: \"A\", because it is alone.\n\n" +
		"### Pros and Cons of the Options\n\n#### A\n\n"
	if got := r.Body(2); got != want {
		t.Errorf("got:\n%s", got)
	}
}
