package repo

import (
	"path/filepath"

	"gatehouse/gates"
	"gatehouse/internal/secret"
	"gatehouse/safetext"
	"gatehouse/store"
)

const maxDocumentSize = 256 << 10

// A Document is a file that the operator hands to every model, from anywhere.
type Document struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// ReadDocument is View.Document with no project, and without its warning.
func ReadDocument(path string, keys []string) (Document, error) {
	document, _, err := View{Keys: keys}.Document(path)
	return document, err
}

// Document takes an ignored file, since the operator names it, but none that is kept back.
// If it blanks anything, it returns a warning for the operator.
func (v View) Document(path string) (document Document, warning string, err error) {
	f, err := store.ReadText(path)
	if err != nil {
		return Document{}, "", err
	}
	if err := v.RefuseSecrets(path, f.Text); err != nil {
		return Document{}, "", err
	}
	if len(f.Text) > maxDocumentSize {
		return Document{}, "", gates.Errorf("bad_input", "%s is larger than the %d KiB that goes with every prompt at most; cut it down, or keep it in the repository, where models read what they need", path, maxDocumentSize>>10)
	}
	document = Document{Name: safetext.Line(filepath.Base(path)), Text: safetext.Clean(v.Blank(f.Text))}
	return document, secret.Warning(document.Name, secret.Find(f.Text, v.Keys)), nil
}

// RefuseSecrets fails for a file that is kept back from the models. It has just been read, and has the text.
func (v View) RefuseSecrets(path, text string) error {
	target, _ := filepath.EvalSymlinks(path)
	if v.KeptBack(v.nameOf(path)) || v.KeptBack(v.nameOf(target)) || HoldsPrivateKey(text) {
		return gates.Errorf("bad_input", "%s looks like a file of secrets, and those are never sent; copy what the models need into another file", path)
	}
	return nil
}

// nameOf returns what a file is judged by: its path in the project, or else its name and
// its folder's. The folders further up say nothing about it.
func (v View) nameOf(path string) string {
	path = filepath.Clean(path)
	if rel, inside := store.Within(v.Root, path); inside && v.Root != "" {
		return rel
	}
	return filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
}
