package repo

import (
	"path"
	"regexp"
	"strings"
)

var (
	secretFolder = regexp.MustCompile(`(^|/)\.(git|gatehouse|ssh|aws|gnupg|kube|docker|azure)(/|$)`)
	secretFile   = regexp.MustCompile(`^(\.env([._-].*)?|.*\.env|\.envrc|\.dev\.vars|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|kubeconfig` +
		`|id_(rsa|dsa|ecdsa|ed25519).*|(.*[._-])?(secrets?|credentials?)(\.(json|ya?ml|toml|ini|txt|xml|csv|properties|enc))?|service[_-]?account.*\.json` +
		`|.*\.(pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate(\..*)?))$`)
	privateKey = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY`)
	token      = regexp.MustCompile(`\b(?:sk-[\w-]{20,}|[sr]k_live_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{10,}|AKIA[0-9A-Z]{16}|AIza[\w-]{35})`)
)

// Secret reports whether a path is named as files of keys and passwords are.
func Secret(name string) bool {
	name = strings.ToLower(name)
	return secretFile.MatchString(path.Base(name)) || strings.Contains(name, ".") && secretFolder.MatchString(name)
}

// HoldsPrivateKey reports whether text has a private key in PEM form.
func HoldsPrivateKey(text string) bool { return privateKey.MatchString(text) }

// Redact blanks the given keys, and tokens in the well-known formats.
func Redact(text string, keys []string) string {
	for _, key := range keys {
		if len(key) >= 8 {
			text = strings.ReplaceAll(text, key, "[secret]")
		}
	}
	return token.ReplaceAllString(text, "[secret]")
}

// KeptBack reports whether a file's name keeps its content from the models.
func (v View) KeptBack(name string) bool { return Secret(name) }

// Blank returns text without the secrets in it.
func (v View) Blank(text string) string { return Redact(text, v.Keys) }
