package spec

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// outline gives each passage on a line: "!" if it binds, then its line, id, headings and words.
func outline(d Document) []string {
	var lines []string
	for _, p := range d.Passages {
		line := fmt.Sprint(p.Line)
		if p.Binding {
			line = "!" + line
		}
		if p.Aside != "" {
			line += " (" + p.Aside + ")"
		}
		if p.ID != "" {
			line += " [" + p.ID + "]"
		}
		if len(p.Under) > 0 {
			line += " {" + strings.Join(p.Under, " > ") + "}"
		}
		lines = append(lines, line+" "+oneLine(p.Words()))
	}
	return lines
}

const rfc = `
Internet Engineering Task Force (IETF)                          A. Writer
Request for Comments: 99999                                    March 2031


                          Parcel Notices

1.  Notices

   A sender MUST sign each notice, and the time-
   stamp in it is

Writer                      Standards Track                     [Page 1]
␌
RFC 99999                    Parcel Notices                   March 2031

   part of what is signed.

1.1.  Format

   A notice is laid out as follows:

        +-----+------+
        | VER | BODY |
        +-----+------+

   A receiver does two things:

   o  It checks the signature.

   o  It SHOULD drop a repeat.

Retries

   Nothing is said of them.
`

var cases = map[string]struct {
	text, title string
	want        []string
}{
	"spec-kit": {
		text: "# Feature Specification: Pause\n\n**Created**: 2031-03-01\n**Status**: Draft\n\n## User Scenarios *(mandatory)*\n\n" +
			"### User Story 1 - Pause (Priority: P1)\n\n**Acceptance Scenarios**:\n\n1. **Given** a shop, **When** it pauses, **Then** events wait.\n" +
			"2. **Given** a pause, **When** it ends, **Then** they go.\n\nIt is small.\n\n## Requirements\n\n- **FR-001**: It pauses. It resumes.\n",
		title: "Feature Specification: Pause",
		want: []string{
			"3 {Feature Specification: Pause} **Created**: 2031-03-01",
			"4 {Feature Specification: Pause} **Status**: Draft",
			"!12 [User Story 1.1] {User Scenarios > User Story 1 - Pause (Priority: P1) > Acceptance Scenarios} **Given** a shop, **When** it pauses, **Then** events wait.",
			"!13 [User Story 1.2] {User Scenarios > User Story 1 - Pause (Priority: P1) > Acceptance Scenarios} **Given** a pause, **When** it ends, **Then** they go.",
			"15 [User Story 1] {User Scenarios > User Story 1 - Pause (Priority: P1)} It is small.",
			"!19 [FR-001] {Requirements} It pauses. It resumes.",
		},
	},
	"Kiro, counted by markdown": {
		text: "### Requirement 2\n\n**User Story:** As a shop, I want a pause.\n\n#### Acceptance Criteria\n\n1. WHEN a THEN b\n1. WHEN c THEN d\n",
		want: []string{
			"3 [Requirement 2] {Requirement 2} **User Story:** As a shop, I want a pause.",
			"!7 [Requirement 2.1] {Requirement 2 > Acceptance Criteria} WHEN a THEN b",
			"!8 [Requirement 2.2] {Requirement 2 > Acceptance Criteria} WHEN c THEN d",
		},
	},
	"OpenSpec": {
		text: "## REMOVED Requirements\n### Requirement: Pause\nIt SHALL pause.\n\n#### Scenario: Twice\n- **GIVEN** a pause\n- **WHEN** it is paused\n- **THEN** nothing changes\n- **AND** it says so\n",
		want: []string{
			"!3 [Requirement: Pause] {REMOVED Requirements > Requirement: Pause} It SHALL pause.",
			"!6 [Scenario: Twice] {REMOVED Requirements > Requirement: Pause > Scenario: Twice} **GIVEN** a pause **WHEN** it is paused **THEN** nothing changes **AND** it says so",
		},
	},
	"a piped issue, from a template": {
		text: "title:\tPause hooks\nstate:\tOPEN\nlabels:\t\n--\n<!-- Thanks!\nYou MUST search first. -->\n**What do you want?**\nA pause. <!-- be brief --> Soon.\n\n" +
			"**Checks**\n- [x] I searched\n- [ ] ~~It must fly~~\n",
		title: "Pause hooks",
		want: []string{
			"1 Pause hooks",
			"2 (the document's header) state: OPEN labels: --",
			"5 (a hidden comment) <!-- Thanks! You MUST search first. -->",
			"8 (a hidden comment) <!-- be brief -->",
			"8 {Pause hooks > What do you want?} A pause. Soon.",
			"11 {Pause hooks > Checks} I searched",
			"12 (struck out) {Pause hooks > Checks} ~~It must fly~~",
		},
	},
	"an issue's comments": {
		text: "author:\tkim\nedited:\tfalse\n--\nKeep them.\n--\nauthor:\tlee\n--\nFor a day.\n--\n",
		want: []string{"1 (the document's header) author: kim edited: false --", "4 Keep them.", "6 (the document's header) author: lee --", "8 For a day."},
	},
	"an RFC": {
		text: rfc, title: "Parcel Notices",
		want: []string{
			"2 (the document's header) Internet Engineering Task Force (IETF) A. Writer Request for Comments: 99999 March 2031",
			"!10 [§1] {1. Notices} A sender MUST sign each notice, and the time-stamp in it is part of what is signed.",
			"21 [§1.1] {1. Notices > 1.1. Format} A notice is laid out as follows: ``` +-----+------+ | VER | BODY | +-----+------+ ```",
			"29 [§1.1] {1. Notices > 1.1. Format} A notice is laid out as follows: … A receiver does two things: It checks the signature.",
			"!31 [§1.1] {1. Notices > 1.1. Format} A notice is laid out as follows: … A receiver does two things: It SHOULD drop a repeat.",
			"35 [§1.1] {1. Notices > 1.1. Format > Retries} Nothing is said of them.",
		},
	},
	"an RFC's values, each with its meaning below it": {
		text: "Request for Comments: 9\n\n1.  Types\n\n   The type is:\n\n      o  X'01'\n\n   a short address\n",
		want: []string{"1 (the document's header) Request for Comments: 9", "7 [§1] {1. Types} The type is: X'01' — a short address"},
	},
	"items keep what introduces them": {
		text: "Logs matter. The job must never:\n\n- delete a log\n- block\n  - on disk\n",
		want: []string{"!1 Logs matter. The job must never:", "!3 Logs matter. The job must never: delete a log", "!4 Logs matter. The job must never: block - on disk"},
	},
	"a numbered requirement keeps its list": {
		text: "REQ-7: It exports:\n- CSV\n- JSON\n",
		want: []string{"!1 [REQ-7] It exports: - CSV - JSON"},
	},
	"ids inside a group": {
		text: "- Export\n  - FR-1: CSV\n  - **FR-2: JSON** too\n",
		want: []string{"!2 [FR-1] Export: CSV", "!3 [FR-2] Export: **JSON** too"},
	},
	"lines of plain text": {
		text: "R1. It pauses.\nR2. It resumes,\nat once.\nS3 buckets and\nUTF-8 stay.\n\n---\n• one\n• two\n",
		want: []string{"!1 [R1] It pauses.", "!2 [R2] It resumes, at once. S3 buckets and UTF-8 stay.", "8 one", "9 two"},
	},
	"markup between two words": {
		text: "It<!-- x -->pauses.\n\nIt</summary>resumes.\n",
		want: []string{"1 (a hidden comment) <!-- x -->", "1 It pauses.", "3 It resumes."},
	},
	"text from a browser": {
		text: "##\u00A0Needs\n\n-\u00A0FR-1:\u00A0Pause\n",
		want: []string{"!3 [FR-1] {Needs} Pause"},
	},
	"a table": {
		text: "Needs:\n| ID | Need | Rank |\n|---|---|---|\n| FR-1 | Split on `a|b` | P0 |\n| | Be quick | | spare |\n",
		want: []string{"!4 [FR-1] Needs: Need: Split on `a|b`; Rank: P0", "5 Needs: Need: Be quick; spare"},
	},
	"code": {
		text: "It answers:\n\n```json\n{\"a\": 1}\n```\n\n```gherkin\n# no heading\nWhen it rains\nThen it waits\n```\n",
		want: []string{"1 It answers: ```json {\"a\": 1} ```", "!7 It answers: ```gherkin # no heading When it rains Then it waits ```"},
	},
	"a heading that is all of a requirement": {
		text: "Plan\n====\n\n## FR-1: It must pause\n## FR-2: Resume\nAt once.\n", title: "Plan",
		want: []string{"!4 [FR-1] {Plan} It must pause", "6 [FR-2] {Plan > FR-2: Resume} At once."},
	},
	"a question keeps its answer": {
		text: "- Q: How long?\n- A: A day.\n- Q: Who?\n",
		want: []string{"1 Q: How long? A: A day.", "3 Q: Who?"},
	},
	"front matter, quotes and folds": {
		text: "---\ntitle: \"Pause\"\n---\n> It must pause.\n\n<details><summary>More</summary>\n\nIt resumes.\n</details>\n", title: "Pause",
		want: []string{`1 (the document's header) --- title: "Pause" ---`, "!4 {Pause} It must pause.", "6 {Pause} More", "8 {Pause} It resumes."},
	},
}

func TestEachKindOfDocumentIsCutIntoPassagesThatStandAlone(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			d := Cut(c.text)
			if got := outline(d); !slices.Equal(got, c.want) || d.Title != c.title {
				t.Errorf("got the title %q and\n%s\nwant\n%s", d.Title, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
		})
	}
}

func TestADocumentOfAsidesIsEmpty(t *testing.T) {
	for text, empty := range map[string]bool{"": true, "\n---\n": true, "<!-- Say what you want. -->": true, "# Pause": false} {
		if Cut(text).Empty() != empty {
			t.Errorf("Empty is %v for %q", !empty, text)
		}
	}
}

func TestAPassageStandsOnlyInItsOwnLines(t *testing.T) {
	lines := []string{"- It must *not* pause.", "- It resumes."}
	for text, stands := range map[string]bool{"It must not pause": true, "It may not pause": false, "It must pause not": false, "It resumes": false} {
		if got := (Passage{Line: 1, End: 1, Text: text}).StandsIn(lines); got != stands {
			t.Errorf("StandsIn is %v for %q", got, text)
		}
	}
}

func TestAMarkOfUnclarityBecomesAQuestionWithItsContext(t *testing.T) {
	got := Passage{Text: "Keep it for [NEEDS CLARIFICATION: how long?] in [NEEDS CLARIFICATION]."}.Unclear()
	want := []string{"“Keep it for …”: how long?", "“Keep it for … in …”: What is meant here?"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// FuzzNoWordIsLostOrMadeUp holds Cut to the two promises that the import rests on.
func FuzzNoWordIsLostOrMadeUp(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	for text := range lastPassages {
		f.Add(text)
	}
	for text := range struckCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r", ""), "")
		d := Cut(text)
		lines := strings.Split(text, "\n")
		kept := d.Title
		for _, p := range d.Passages {
			if !p.StandsIn(lines) {
				t.Errorf("lines %d to %d do not say %q", p.Line, p.End, p.Text)
			}
			kept += " " + p.ID + " " + p.Words() + " " + p.Row + " " + strings.Join(p.Under, " ")
		}
		for i, line := range lines {
			if isMarkup(lines, i) {
				continue
			}
			for _, word := range strings.FieldsFunc(line, notWord) {
				if isWord := len(word) > 1 && strings.Trim(word, "0123456789") != ""; isWord && !strings.Contains(kept, word) {
					t.Errorf("%q of line %d is lost", word, i+1)
				}
			}
		}
	})
}

// isMarkup is true for the lines that have words which Cut drops on purpose.
func isMarkup(lines []string, i int) bool {
	line := strings.TrimSpace(lines[i])
	namesColumns := i+1 < len(lines) && strings.Contains(lines[i+1], "-") && strings.Trim(lines[i+1], "|-:> \t") == ""
	return namesColumns || strings.HasPrefix(line, "title:") || foldTag.MatchString(line) || templateNote.MatchString(line) ||
		pageFooter.MatchString(line) || pageHeader.MatchString(line)
}
