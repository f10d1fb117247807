package repo

import (
	"fmt"

	"gatehouse/internal/secret"
)

// Secret reports whether a path is named as files of keys and passwords are.
func Secret(name string) bool { return secret.Named(name) != "" }

// HoldsPrivateKey reports whether text has a private key in PEM form.
func HoldsPrivateKey(text string) bool { return secret.HoldsPrivateKey(text) }

// Redact blanks the given keys, private keys, and tokens in the well-known formats. Every
// line keeps its number.
func Redact(text string, keys []string) string { return secret.Blank(text, keys) }

// KeptBack reports whether a file's name keeps its content from the models. It does not look at the disk.
func (v View) KeptBack(name string) bool { return v.whyKeptBack(name) != "" }

// whyKeptBack returns "" for a name that is on show.
func (v View) whyKeptBack(name string) string {
	if why := secret.Named(name); why != "" {
		return why
	}
	if pattern := secret.Matching(v.KeepBack, name); pattern != "" {
		return fmt.Sprintf("it matches %q in keep_back", pattern)
	}
	return ""
}

// Blank returns text without the secrets in it.
func (v View) Blank(text string) string { return secret.Blank(text, v.Keys) }
