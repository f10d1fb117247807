package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"gatehouse/store/format/markdown"
)

// Prompts is a folder of prompt templates. A template marks its inputs with
// {{material "name" .Text}}, and can give a value as {{json .Value}}. {{plain .Text}} undoes the escapes of a file of ours.
type Prompts struct{ parsed func() *template.Template }

// PromptsIn returns the *.md templates in the prompts folder of files.
func PromptsIn(files fs.FS) Prompts {
	funcs := template.FuncMap{"material": Material, "json": wireJSON, "join": strings.Join, "plain": markdown.Plain}
	return Prompts{parsed: sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(funcs).ParseFS(files, "prompts/*.md"))
	})}
}

// Fill returns the named prompt. The templates are part of the program, so a
// faulty one is a bug, and Fill panics.
func (p Prompts) Fill(name string, data any) string {
	var b strings.Builder
	if err := p.parsed().ExecuteTemplate(&b, name+".md", data); err != nil {
		panic(err)
	}
	return strings.TrimSpace(b.String())
}

var materialTag = regexp.MustCompile(`(?i)<(\s*/?\s*material)`)

// Material marks text off in a way that the text cannot undo.
func Material(name, text string) string {
	// A name may hold a search's pattern, in which a doubled backslash would be another pattern.
	quoted := strings.ReplaceAll(strconv.Quote(name), `\\`, `\`)
	return fmt.Sprintf("<material name=%s>\n%s\n</material>", withoutTags(quoted), withoutTags(strings.TrimSpace(text)))
}

func withoutTags(text string) string { return materialTag.ReplaceAllString(text, "&lt;$1") }

// JSON returns a value of ours as a prompt shows it.
func JSON(value any) string {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", " ")
	if err := e.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(b.String())
}

// wireJSON gives fields the names that schemas have, since a model that revises a value writes it as it was shown.
// Inside a string the quotes would be escaped, so only a key can match.
func wireJSON(value any) string {
	return strings.ReplaceAll(JSON(value), ` "`+refusedName+`":`, ` "`+wireName+`":`)
}
