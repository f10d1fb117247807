package solve

import (
	"encoding/json"
	"os"
	"path"
	"strings"

	"gatehouse/engine/snapshot"
)

// The audit file is for other tools. It is written from the journal, and never read.
const (
	auditFile   = "ds/audit/solve.json"
	auditIgnore = "ds/audit/.gitignore"
	ignoreText  = "/solve.json\n/.gitignore\n/.gatehouse-*.tmp\n"
)

// mirror writes the audit file.
func (s *session) mirror() {
	nothingYet := len(s.redLines) == 0 && len(s.plans) == 0
	if nothingYet || s.input.DryRun || s.achieved() {
		return
	}
	_ = writeAudit(s.run.Dir(), s.audit()) // a failure does no harm, since the journal is the truth
}

func writeAudit(dir string, a audit) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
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
	existing, _ := root.ReadFile(auditIgnore) // there is usually none
	if strings.Contains(string(existing), "solve.json") {
		return nil
	}
	text := ignoreText
	if len(existing) > 0 {
		text = string(existing) + "\n/solve.json\n"
	}
	if err := root.MkdirAll(path.Dir(auditFile), 0o777); err != nil {
		return err
	}
	return root.WriteFile(auditIgnore, []byte(text), 0o644)
}

// RemoveAudit takes the audit file out of a work tree, with whatever was made only to hold it.
func RemoveAudit(dir string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer root.Close()
	_ = root.Remove(auditFile)
	if ignore, _ := root.ReadFile(auditIgnore); string(ignore) != ignoreText {
		return
	}
	for _, name := range []string{auditIgnore, "ds/audit", "ds"} {
		_ = root.Remove(name) // a folder that holds anything else stays
	}
}
