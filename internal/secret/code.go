package secret

import "strings"

// These rules tell the words of a program or a design from a token. The rules that go by a
// name such as "key" or "password" would otherwise blank whatever follows it.

var (
	// humps matches a word of a program: words in camel case, each with any number after it.
	humps = lazy(`^[a-z]*\d*(?:[A-Z]+[a-z]{2,}\d*)*[A-Z]*\d*$`)
	// terms matches the names of algorithms, encodings, types and versions that have a number in
	// them. The shortest count only as whole words, since a random token may well spell one.
	terms = lazy(`(?i)(?:sha3?|aes|rsa(?:pss)?|pkcs|ecdsa|hmac)[_-]?\d{1,4}|(?:curve|ed|x)(?:25519|448)|argon2|pbkdf2|blake[23]` +
		`|(?:chacha|salsa)20|poly1305|x509|oauth[12]|base(?:32|58|64)|utf-?(?:8|16)|(?:int|float)(?:8|16|32|64)|win32` +
		`|\b(?:[ehpr]s(?:256|384|512)|v\d{1,2}|s3|k8s|md5)\b|\bec2`)
	number = lazy(`^(?:0[xX][[:xdigit:]]{1,16}|\d+\.\d+(?:[eE][+-]?\d+)?)$`)
	// checksum matches the end of a line of go.sum, or of an npm lock file.
	checksum = lazy(`(?:\bh1:|\bsha(?:1|256|384|512)-)[A-Za-z0-9+/]{27,}=*\W*$`)
)

// isIdentifier reports whether a token reads as a name of several words, such as
// ed25519.PrivateKey or NewKey1024. A random token hardly ever does.
func isIdentifier(token string) bool {
	words := strings.FieldsFunc(token, func(r rune) bool { return r == '.' || r == '_' || r == '/' })
	for _, word := range words {
		if !humps().MatchString(word) {
			return false
		}
	}
	mixedCase := token != strings.ToLower(token) && token != strings.ToUpper(token)
	return mixedCase || len(words) > 1
}

// isOrdinary reports whether a catch-all rule has matched a number, a checksum, or words with
// no digit outside a term such as SHA256.
func isOrdinary(c candidate) bool {
	hasOwnDigit := strings.ContainsAny(terms().ReplaceAllString(c.token, ""), digits)
	return !hasOwnDigit || number().MatchString(c.token) || checksum().MatchString(c.match)
}
