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
	"gatehouse/record"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/store/format/madr"
)

func (in *invocation) exportCommand() *cobra.Command {
	var out string
	var force bool
	cmd := &cobra.Command{
		Use: "export FORMAT FILE", GroupID: lookGroup, Args: takes(2, 2, "a format and a design file"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return export.Formats, cobra.ShellCompDirectiveDefault
		},
		Short: "Write a chosen design in another tool's format",
		Long: "FORMAT is one of " + strings.Join(export.Formats, ", ") + ". The last two are printed, unless --out names\n" +
			"a file. The others go where their tools look for them, under the project or under --out.",
		Example: "  gatehouse export adr Thoughts/retries_DESIGN.md\n  gatehouse export mermaid Thoughts/retries_DESIGN.md",
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(export.Formats, args[0]) {
				return badUsage("%q is not a format; use one of %s", args[0], strings.Join(export.Formats, ", "))
			}
			return in.export(cmd.Context(), args[0], args[1], out, force)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the folder to write under, or the file for mermaid and json, as a `PATH`")
	cmd.Flags().BoolVar(&force, "force", false, "replace files that exist")
	return cmd
}

func (in *invocation) export(ctx context.Context, format, file, out string, force bool) error {
	r, err := record.Read(file)
	if err != nil {
		return err
	}
	problems, _ := r.Audit()
	for _, p := range problems {
		if p.Code == "slices_invalid" || p.Code == record.CodeTooNew {
			return gates.Errorf(p.Code, "%s:%d: %s", file, p.Line, p.Message)
		}
		fmt.Fprintf(os.Stderr, "gatehouse: warning: %s:%d: %s\n", file, p.Line, safetext.Line(p.Message))
	}
	root := cmp.Or(out, in.app.Project().Top)
	if format == "adr" && out == "" {
		// A council, or another export, may be numbering a record too.
		unlock, err := in.app.Project().Store().Lock(ctx, realPath(filepath.Join(root, madr.Folder)))
		if err != nil {
			return err
		}
		defer unlock()
	}
	files := export.Files(format, r, root)
	text, printable := files[""]
	switch {
	case !printable:
		return in.writeExport(root, files, force)
	case out != "":
		return in.writeExport(filepath.Dir(out), map[string]string{filepath.Base(out): text}, force)
	case in.json && format != "json":
		printJSON(map[string]string{"text": text})
	default:
		fmt.Print(text)
	}
	return nil
}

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
		if _, err := os.Lstat(path); err == nil && !force {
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
