package export_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/export"
	"gatehouse/record"
	"gatehouse/store/format/design"
)

// read returns a record from testdata. The others there are written.md as a formatter left it:
//
//	prettier.md        prettier --prose-wrap always --print-width 60 --tab-width 4
//	mdformat.md        mdformat --wrap 80, with mdformat-gfm
func (p *project) read(name string, edit *strings.Replacer) record.Record {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	p.Must(err)
	p.write("x_THOUGHT.md", thoughtText)
	p.write("web-hooks_DESIGN.md", edit.Replace(string(text)))
	r, err := record.Read(filepath.Join(p.root, "web-hooks_DESIGN.md"))
	p.Must(err)
	return r
}

var unedited = strings.NewReplacer()

// codes returns those of a record's problems, and then of its warnings.
func codes(r record.Record) []string {
	problems, warnings := r.Audit()
	var all []string
	for _, found := range append(problems, warnings...) {
		all = append(all, found.Code)
	}
	return all
}

func TestAFormatterChangesNeitherTheAuditNorAnExport(t *testing.T) {
	p := newProject(t)
	written := p.read("written.md", unedited)
	for _, name := range []string{"written.md", "prettier.md", "mdformat.md"} {
		formatted := p.read(name, unedited)
		p.Equal(codes(formatted), []string{"check_overridden", "scripted"})
		p.Equal(formatted.Block.Design(), written.Block.Design())
		for _, format := range export.Formats {
			p.Equal(export.Files(format, formatted, p.root), export.Files(format, written, p.root))
		}
	}
}

func TestAnEditToAFormattedRecordIsCaught(t *testing.T) {
	p := newProject(t)
	for old, edited := range map[string]string{
		"gives up":                   "gives in",
		"-5%":                        "5%",
		`3\~5`:                       "35",
		"[1,2]":                      "[1,3]",
		"\t./worker":                 "./worker",
		"page_test.go":               "pagetest.go",
		"n1 --> n3":                  "n1 --> n2",
		"0 passed, and 1":            "1 passed, and 0",
		"\n\n### Solution":           "\n\n<details><summary>We never retry</summary>\n\n</details>\n\n### Solution",
		"#### Known Limits":          "<!-- Mine. -->\n\n#### Known Limits",
		"example.org/docs/web_hooks": "example.com/docs/web_hooks",
	} {
		p.Equal(codes(p.read("prettier.md", strings.NewReplacer(old, edited)))[0], "design_edited")
	}
}

func TestExportsKeepMarksAndCarryHandEdits(t *testing.T) {
	p := extendedProject(t)
	p.design.KnownLimits = []string{`At most 2*3*4 of \d+\.`}
	p.design.HandEdits = []design.HandEdit{{Of: "design", Where: "D1 · Storage", Was: "3~5 files.", Now: "A table."}}
	p.design.Slices[0].Name = "Pack __init__.py"
	p.design.Slices[0].WriteTargets = []string{"pkg/__init__.py"}
	for _, format := range []string{"adr", "speckit", "openspec", "issues"} {
		text := joined(p.export(format))
		p.Contains(text, `At most 2\*3\*4 of \d+\\.`, `Edited by hand in the design (D1 · Storage): “3\~5 files.” became “A table.”`)
		p.Lacks(text, "__init__")
	}
	p.Contains(joined(p.export("json")), `"At most 2*3*4 of \\d+\\."`, `"was": "3~5 files."`, `"Pack __init__.py"`, `"pkg/__init__.py"`)
}
