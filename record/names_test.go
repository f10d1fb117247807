package record_test

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
	"gatehouse/record"
	"gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

func TestAThoughtFileIsFoundWhateverItsName(t *testing.T) {
	const text = "# Discovery\n## Guiding Policy\nA.\n## Desired Outcome\nB.\n## Desired Solution\nC.\n## Metrics\nOMTM: d\n"
	link := regexp.MustCompile(`(?m)^The problem .*\]\(([\w%.~-]+)\)\.$`)
	check := testkit.T{TB: t}
	parsed, err := thought.Parse("x", text)
	check.Must(err)
	for _, topic := range []string{"C#-client", "retries [v2]", "a]]b", "100% (new)", "a|b & c", "<b> *x* _y_", " two  spaces", "再送 é", `a\b`} {
		for _, stem := range []string{topic + "_THOUGHT", topic} {
			for _, format := range []int{1, 2} {
				dir := t.TempDir()
				written := design.File{Parent: stem}.Choose("", design.Alternative{
					Format: format, Session: "00000001", Hash: parsed.Hash, Digest: parsed.Digest(), Description: "E.",
					Approvals: []design.Approval{{Of: "Design", By: "ann", At: "noon", Via: "app", Seen: "abc"}},
				})
				path := filepath.Join(dir, topic+"_DESIGN.md")
				check.Must(os.WriteFile(path, []byte(written), 0o644))
				check.Must(os.WriteFile(filepath.Join(dir, stem+".md"), []byte(text), 0o644))
				r, err := record.Read(path)
				check.Must(err)
				if problems, _ := r.Audit(); len(problems) > 0 {
					t.Errorf("%q in format %d: %v", stem, format, problems)
				}
				if format == 2 {
					target, err := url.PathUnescape(link.FindStringSubmatch(written)[1])
					check.Must(err)
					check.Equal(target, stem+".md")
				}
			}
		}
	}
}

func TestTheParentLineMayHaveAnAliasOrAHeading(t *testing.T) {
	for inner, want := range map[string]string{
		"C# [v2]_THOUGHT": "C# [v2]_THOUGHT", "a_THOUGHT|the a_THOUGHT": "a_THOUGHT", "a_THOUGHT#Scope": "a_THOUGHT", "notes|mine": "notes",
	} {
		if got := design.Parent(strings.Replace("Parent: [[X]]\n", "X", inner, 1)); got != want {
			t.Errorf("%q: got %q", inner, got)
		}
	}
}
