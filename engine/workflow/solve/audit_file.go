package solve

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"

	"gatehouse/engine/repo"
	"gatehouse/engine/snapshot"
)

// The audit file is for other tools. It is written from the journal, and never read for its state.
const (
	auditFile   = "ds/audit/solve.json"
	auditIgnore = "ds/audit/.gitignore"
	ignoreText  = "/solve.json\n/.gitignore\n/.gatehouse-*.tmp\n"
	// auditDrafts matches what a kill leaves of a write.
	auditDrafts = "ds/audit/.gatehouse-*.tmp"
)

// mirror writes the audit file.
func (s *session) mirror() {
	nothingYet := len(s.redLines) == 0 && len(s.plans) == 0
	if nothingYet || s.input.DryRun || s.achieved() {
		return
	}
	if s.mayAudit == nil {
		s.mayAudit = new(mayWriteAudit(s.run.Dir()))
		if !*s.mayAudit {
			s.run.Notify(false, "%s is not written, since that would change a file of yours", auditFile)
		}
	}
	if *s.mayAudit {
		_ = writeAudit(s.run.Dir(), s.audit()) // a failure does no harm, since the journal is the truth
	}
}

// mayWriteAudit reports whether the file can be written and ignored with no change to any of the operator's.
func mayWriteAudit(dir string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	if ignore, err := root.ReadFile(auditIgnore); err == nil && string(ignore) != ignoreText {
		ignored, _ := repo.View{Root: dir}.Ignored(context.Background(), []string{auditFile}) // if git fails, it is not
		if !ignored[auditFile] {
			return false
		}
	}
	return auditIsOurs(root) && !auditIsTracked(dir)
}

// auditIsOurs reports whether the file is missing, or names a session as only ours does.
func auditIsOurs(root *os.Root) bool {
	data, err := root.ReadFile(auditFile)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	var found struct{ Skill, Session string }
	return json.Unmarshal(data, &found) == nil && found.Skill != "" && found.Session != ""
}

// auditIsTracked is also true if git cannot say.
func auditIsTracked(dir string) bool {
	out, _, err := repo.View{Root: dir}.Git(context.Background(), "", 1024, "ls-files", "--", auditFile)
	return err != nil || len(out) > 0
}

func writeAudit(dir string, a audit) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if !auditIsOurs(root) {
		return fs.ErrExist
	}
	if err := ignoreAudit(root); err != nil {
		return err
	}
	data, err := json.MarshalIndent(a, "", "  ")
	if err != nil {
		return err
	}
	return snapshot.Put(root, auditFile, append(data, '\n'), 0o644)
}

// ignoreAudit has the folder ignore the file itself, so that the operator's own .gitignore stays as it is.
func ignoreAudit(root *os.Root) error {
	if _, err := root.Lstat(auditIgnore); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := root.MkdirAll(path.Dir(auditFile), 0o777); err != nil {
		return err
	}
	return snapshot.Put(root, auditIgnore, []byte(ignoreText), 0o644)
}

// RemoveAudit takes our audit file out of a work tree, with whatever was made only to hold it.
func RemoveAudit(dir string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer root.Close()
	if _, err := root.Lstat(path.Dir(auditFile)); err != nil || !auditIsOurs(root) || auditIsTracked(dir) {
		return
	}
	ours, _ := fs.Glob(root.FS(), auditDrafts) // the pattern is valid
	ours = append(ours, auditFile)
	ignore, _ := root.ReadFile(auditIgnore) // without it, the folders may be the operator's
	if string(ignore) == ignoreText {
		ours = append(ours, auditIgnore, "ds/audit", "ds")
	}
	for _, name := range ours {
		_ = root.Remove(name) // a folder that holds anything else stays
	}
}
