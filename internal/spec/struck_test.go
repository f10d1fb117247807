package spec

import (
	"slices"
	"testing"
)

// struckCases gives a document, and all of it that stands.
var struckCases = map[string][]string{
	"## ~~Retired~~\n- FR-1: XML\n### More\nIt must fly.\n## Live\n- CSV": {"{Live} CSV"},
	"## 4. ~~Export~~\n- XML":                                  nil,
	"## ~~Export~~ (dropped)\n- XML":                           nil,
	"### Requirement: ~~Export~~\nIt SHALL export.":            nil,
	"# ~~Export~~\n- XML":                                      nil,
	"**~~Also:~~**\n- XML":                                     nil,
	"~~It must also:~~\n- XML\n\nIt must:\n- CSV":              {"It must: CSV"},
	"~~It must also~~:\n1. XML\n\n```\nx\n```\n\n2. PDF":       nil,
	"~~It must also do these.~~\n- XML":                        nil,
	"~~It must also:~~\n\nFR-1: XML\n\nFR-2: PDF":              nil,
	"~~It must also:~~\n- XML\n\nOr:\n- PDF":                   nil,
	"~~Also:~~\n\nDo these.\n- CSV":                            {"Do these.", "Do these. CSV"},
	"~~It is old.~~\n- FR-1: CSV":                              {"[FR-1] CSV"},
	"- ~~**FR-6**: Export to XML.~~ Dropped.":                  nil,
	"- **FR-6**: ~~Export to XML.~~ Dropped.":                  nil,
	"- ~~FR-6~~: Export all of it to XML.":                     nil,
	"- ~~FR-6: XML.~~ FR-7: CSV.":                              {"[FR-7] CSV."},
	"- FR-6: ~~Use XML.~~ Use CSV.":                            {"[FR-6] Use CSV."},
	"- ~~Export:~~\n  - XML":                                   nil,
	"- ~~FR-6: Export:~~\n  - FR-6a: XML":                      nil,
	"- Export:\n  - ~~XML~~\n    - zipped\n  - CSV":            {"Export: - CSV"},
	"- <del>XML</del>\n- <s>PDF</s>\n- ~~DOC~~ ~~and\n  RTF~~": nil,
	"Keep it ~~30~~ 90 days.":                                  {"Keep it 90 days."},
	"# ~~XML~~ CSV\n## ~~Old~~ New\n- rows":                    {"{CSV > New} rows"},
	"It must ~~not~~ send:\n- mail":                            {"It must send:", "It must send: mail"},
	"Run `a ~~b~~`.\n\n## C\n```\n- ~~d~~\n```":                {"Run `a ~~b~~`.", "{C} ``` - ~~d~~ ```"},
	"| ID | Need |\n|---|---|\n| ~~FR-1~~ | XML |\n| FR-2 | ~~PDF~~ |\n| FR-3 | ~~DOC~~ CSV |": {"[FR-3] Need: CSV"},
}

func TestWhatIsStruckOutIsAnAsideWithAllUnderIt(t *testing.T) {
	for text, want := range struckCases {
		if got := standing(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
