package secret

import "strings"

// humps matches a word of a program: words in camel case, each with any number after it.
var humps = lazy(`^[a-z]*\d*(?:[A-Z]+[a-z]{2,}\d*)*[A-Z]*\d*$`)

// isIdentifier reports whether a token reads as a name of several words, such as
// ed25519.PrivateKey or NewKey1024. A random token hardly ever does.
func isIdentifier(token string) bool {
	words := strings.FieldsFunc(token, func(r rune) bool { return r == '.' || r == '_' })
	for _, word := range words {
		if !humps().MatchString(word) {
			return false
		}
	}
	mixedCase := token != strings.ToLower(token) && token != strings.ToUpper(token)
	return mixedCase || len(words) > 1
}
