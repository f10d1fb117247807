package spec

import (
	"slices"
	"strings"
	"testing"
)

// standing gives each passage that a model would see, with its id, headings and lead-in.
func standing(text string) []string {
	d := Cut(text)
	d.Passages = slices.DeleteFunc(d.Passages, func(p Passage) bool { return p.Aside != "" })
	var all []string
	for _, line := range outline(d) {
		_, rest, _ := strings.Cut(line, " ")
		all = append(all, rest)
	}
	return all
}

// lastPassages gives a document, and how its last passage must read.
var lastPassages = map[string]string{
	"Never do any of the following.\n\n- delete logs":                "Never do any of the following. delete logs",
	"Never do any of the following\n- delete logs":                   "Never do any of the following: delete logs",
	"以下は禁止する。\n\n- ログの削除":                                            "以下は禁止する。 ログの削除",
	"Never call services, e.g. these:\n- Stripe":                     "Never call services, e.g. these: Stripe",
	"Nie Dienste rufen, z. B. diese:\n- Stripe":                      "Nie Dienste rufen, z. B. diese: Stripe",
	"Never do these. They lose data:\n- drop":                        "Never do these. They lose data: drop",
	"Never do these.\n\nThey lose data.\n\n- drop":                   "Never do these. They lose data. drop",
	"Never do these:\n\n(In production.)\n\n- drop":                  "Never do these: (In production.) drop",
	"Never:\n\nOn Mondays:\n- drop":                                  "Never: On Mondays: drop",
	"Never run this.\n\n```\nrm\n```":                                "Never run this. ``` rm ```",
	"Never call these.\n\n| Name |\n|---|\n| Stripe |":               "Never call these. Name: Stripe",
	"Never:\n\nFR-1: drop\n\nFR-2: vacuum":                           "[FR-2] Never: vacuum",
	"Never:\n\n(a) drop\n\n(b) vacuum":                               "Never: (b) vacuum",
	"- Never:\n- drop":                                               "Never: drop",
	"- **FR-4**: It MUST NOT:\n  - **FR-4a**: delete":                "[FR-4a] It MUST NOT: delete",
	"- FR-4: Never do these.\n  - FR-4a: Here:\n    - FR-4b: delete": "[FR-4b] Never do these. Here: delete",
	"FR-4: It MUST NOT:\n- FR-4a: delete":                            "[FR-4a] It MUST NOT: delete",
	"# Never do\n\n- drop":                                           "{Never do} drop",
	"# Niemals\n\n## Daten\n\n- löschen":                             "{Niemals > Daten} löschen",
	"# Spec: what it never does\n\n## Data\n\n- drop":                "{Spec: what it never does > Data} drop",
	"---\ntitle: Never do\n---\n- drop":                              "{Never do} drop",
	"Never:\n\n1. drop\n\n```\nx\n```\n\n2. vacuum":                  "[2] Never: vacuum",
	"Never:\n\n1. drop\n\nIt locks.\n\n2. vacuum":                    "[2] Never: … It locks. vacuum",
	"Never:\n- drop\n* vacuum":                                       "Never: vacuum",
	"Never:\n- drop\n\nOr:\n- vacuum":                                "Never: … Or: vacuum",
	"Never:\n- drop\n\nOr:\n```\nrm\n```":                            "Never: Or: ``` rm ```",
	"**It MUST NOT:**\n- drop\n\nOr:\n- vacuum":                      "{It MUST NOT} Or: vacuum",
	"**It MUST NOT:**\n- drop\n\n**Or:**\n- vacuum":                  "{It MUST NOT} **Or:** vacuum",
	"**Never:**\n\n**In production:**\n- drop":                       "{In production} **Never:** drop",
	"## A\nNever:\n### Data\n- drop\n### Mail\n- send":               "{A > Mail} Never: send",
	"## A\nNever:\n### Data\n- drop\n## B\n- send":                   "{B} send",
	"It must never:\n- drop\n\nIt must:\n- log":                      "It must: log",
	"**It MUST NOT:**\n- drop\n\nIt must:\n- log":                    "It must: log",
	"Never:\n- drop\n\n## Wanted\n- log":                             "{Wanted} log",
	"Never:\n- drop\n\nIt is small.":                                 "It is small.",
	"Never " + strings.Repeat("x", mostLead) + ".\n- drop\n- vacuum": "Never " + strings.Repeat("x", mostLead) + ". - drop - vacuum",
}

func TestAPassageKeepsWhatIntroducesIt(t *testing.T) {
	for text, want := range lastPassages {
		if got := standing(text); got[len(got)-1] != want {
			t.Errorf("%q gives %q, want it to end in %q", text, got, want)
		}
	}
}

func TestAMarkOfUnclarityInALeadInIsAskedOnce(t *testing.T) {
	var asked []string
	for _, p := range Cut("Within [NEEDS CLARIFICATION: how long?] it must:\n- FR-1: pause\n- FR-2: resume").Passages {
		asked = append(asked, p.Unclear()...)
	}
	if want := []string{"“Within …”: how long?"}; !slices.Equal(asked, want) {
		t.Errorf("got %q", asked)
	}
}
