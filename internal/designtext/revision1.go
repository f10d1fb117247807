package designtext

import (
	"strings"

	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// Unescaped is for a document whose models' lines were escaped as they went in. It gives those back as written.
func (a *Authorship) Unescaped(doc designdoc.Document) designdoc.Document {
	lines := strings.Split(markdown.Plain(string(doc)), "\n")
	for n, line := range strings.Split(string(doc), "\n") {
		if a.origins[line] != byModel {
			lines[n] = line
		}
	}
	return designdoc.Document(strings.Join(lines, "\n"))
}
