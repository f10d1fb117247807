package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/export"
	"gatehouse/gates"
	"gatehouse/internal/handoff"
	"gatehouse/internal/recordformat"
	"gatehouse/record"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/store/format/madr"
)

const briefFormat = "brief"

// exportFormats are the export package's, and the brief, which is for one slice.
func exportFormats() []string { return append(slices.Clone(export.Formats), briefFormat) }

// An exportRequest is the command line of an export.
type exportRequest struct {
	format, file, slice, out string
	force                    bool
}

func (in *invocation) exportCommand() *cobra.Command {
	var req exportRequest
	formats := strings.Join(exportFormats(), ", ")
	cmd := &cobra.Command{
		Use: "export FORMAT FILE", GroupID: lookGroup, Args: takes(2, 2, "a format and a design file"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return exportFormats(), cobra.ShellCompDirectiveDefault
		},
		Short: "Write a design in another tool's format, or one slice's brief",
		Long: "FORMAT is one of " + formats + ".\n" +
			"The last three are printed, unless --out names a file. The others go where their\n" +
			"tools look for them, under the project or under --out.\n" +
			"A brief is all that a coding agent needs to build one slice, or one PR of a\n" +
			"design document.",
		Example: "  gatehouse export brief Thoughts/retries_DESIGN.md --slice S1\n" +
			"  gatehouse export brief docs/design/retries.md --slice PR2 --out brief.md\n" +
			"  gatehouse export adr Thoughts/retries_DESIGN.md",
		RunE: func(cmd *cobra.Command, args []string) error {
			req.format = args[0]
			req.file = args[1]
			switch {
			case !slices.Contains(exportFormats(), req.format):
				return badUsage("%q is not a format; use one of %s", req.format, formats)
			case req.slice != "" && req.format != briefFormat:
				return badUsage("--slice is for brief; %s exports the whole design", req.format)
			}
			return in.export(cmd.Context(), req)
		},
	}
	cmd.Flags().StringVar(&req.slice, "slice", "", "the slice or PR that a brief is for, by its `ID`")
	cmd.Flags().StringVar(&req.out, "out", "", "the folder to write under, or the file for a format that is printed, as a `PATH`")
	cmd.Flags().BoolVar(&req.force, "force", false, "replace files that exist")
	_ = cmd.RegisterFlagCompletionFunc("slice", in.completeSlice) // the flag exists
	return cmd
}

// completeSlice offers the slices of the design that the command line names.
func (in *invocation) completeSlice(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) < 2 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	file := args[1]
	if !filepath.IsAbs(file) {
		file = filepath.Join(in.dir, file) // -C has not taken effect
	}
	design, _ := in.app.ReadDesign(file) // one that cannot be read has none
	var ids []string
	for _, s := range design.Slices {
		ids = append(ids, safetext.Line(s.ID)+"\t"+safetext.Line(s.Name))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (in *invocation) export(ctx context.Context, req exportRequest) error {
	if req.format == briefFormat {
		return in.exportBrief(req)
	}
	f, err := store.ReadText(req.file)
	switch {
	case err != nil:
		return err
	case handoff.IsDocument(f.Text):
		return in.exportDocument(req)
	}
	r, err := record.Read(req.file)
	if err != nil {
		return err
	}
	problems, _ := r.Audit()
	for _, p := range problems {
		if p.Code == "slices_invalid" || p.Code == recordformat.CodeTooNew {
			return gates.Errorf(p.Code, "%s:%d: %s", req.file, p.Line, p.Message)
		}
		warnOfExport(fmt.Sprintf("%s:%d: %s", req.file, p.Line, p.Message))
	}
	root := in.exportRoot(req)
	if folder, isNumbered := numberedFolders[req.format]; isNumbered && req.out == "" {
		// A council, or another export, may be taking a number too.
		unlock, err := in.app.Project().Store().Lock(ctx, realPath(filepath.Join(root, folder)))
		if err != nil {
			return err
		}
		defer unlock()
	}
	files := export.Files(req.format, r, root)
	if text, printable := files[""]; printable {
		return in.printExport(req, text)
	}
	return in.writeExport(root, files, req.force)
}

var numberedFolders = map[string]string{"adr": madr.Folder, "speckit": "specs"}

func (in *invocation) exportRoot(req exportRequest) string {
	return cmp.Or(req.out, in.app.Project().Top)
}

func warnOfExport(warnings ...string) {
	for _, warning := range warnings {
		warn("warning: " + safetext.Line(warning))
	}
}

func (in *invocation) exportBrief(req exportRequest) error {
	design, err := in.app.ReadDesign(req.file)
	if err != nil {
		return err
	}
	text, warnings, err := in.app.Brief(design, req.slice)
	if err != nil {
		return err
	}
	warnOfExport(warnings...)
	return in.printExport(req, text)
}

// exportDocument is for a design document, which has no requirements or candidates for the other formats to draw on.
func (in *invocation) exportDocument(req exportRequest) error {
	if req.format != "mermaid" && req.format != "issues" {
		return badUsage("%s is a design document, which exports as brief, issues or mermaid; %s needs a design file that `gatehouse solution` wrote", req.file, req.format)
	}
	design, err := in.app.ReadDesign(req.file)
	if err != nil {
		return err
	}
	if len(design.Slices) == 0 {
		return gates.Errorf("slices_invalid", "%s has no PR in a PR Plan section, so there is nothing for %s to list", req.file, req.format)
	}
	if faults := design.Plan().Faults(); len(faults) > 0 {
		return gates.Errorf("slices_invalid", "%s: in the PR plan, %s", req.file, faults[0])
	}
	warnOfExport(design.Warnings...)
	if req.format == "mermaid" {
		return in.printExport(req, design.Flowchart())
	}
	return in.writeExport(in.exportRoot(req), design.Issues(), req.force)
}

// printExport writes the text to a file instead, if --out names one.
func (in *invocation) printExport(req exportRequest, text string) error {
	switch {
	case req.out != "":
		return in.writeExport(filepath.Dir(req.out), map[string]string{filepath.Base(req.out): text}, req.force)
	case in.json && req.format != "json":
		printJSON(map[string]string{"text": text})
	default:
		fmt.Print(text)
	}
	return nil
}

// currentFeature only tells spec-kit which feature is being worked on, so each new one takes it over.
const currentFeature = ".specify/feature.json"

// writeExport writes nothing if any file is in the way.
func (in *invocation) writeExport(root string, files map[string]string, force bool) error {
	if err := os.MkdirAll(root, 0o777); err != nil {
		return gates.Errorf("write_failed", "cannot make %s: %v", root, errors.Unwrap(err))
	}
	names := slices.Sorted(maps.Keys(files))
	paths := map[string]string{}
	for _, name := range names {
		path, err := store.Confine(realPath(root), name)
		if err != nil {
			return err
		}
		if _, err := os.Lstat(path); err == nil && !force && name != currentFeature {
			return gates.Errorf("output_exists", "%s exists, so nothing was written; --force replaces it", path)
		}
		paths[name] = path
	}
	var written []string
	for _, name := range names {
		if err := writeWithFolder(paths[name], files[name]); err != nil {
			return gates.Errorf("write_failed", "cannot write %s: %v", paths[name], err)
		}
		written = append(written, in.app.Shown(paths[name]))
	}
	return in.tell("Wrote "+gates.Count(len(written), "file")+".", written)
}

func writeWithFolder(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return store.WriteFile(path, []byte(text), 0o644)
}
