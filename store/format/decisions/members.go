package decisions

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A member is one key of the file's object, with its value as it was written.
type member struct {
	key   string
	value json.RawMessage
}

// readMembers needs a text that is a valid JSON object, so nothing in it can fail.
func (f *File) readMembers(text string) {
	d := json.NewDecoder(strings.NewReader(text))
	_, _ = d.Token() // the opening brace
	for d.More() {
		key, _ := d.Token()
		var value json.RawMessage
		_ = d.Decode(&value)
		f.set(fmt.Sprint(key), value)
	}
}

func encode(value any) json.RawMessage {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(value) // plain data
	return b.Bytes()
}

func (f *File) index(key string) int {
	return slices.IndexFunc(f.members, func(m member) bool { return m.key == key })
}

// set keeps a key's place. Of two keys with one name, the later counts.
func (f *File) set(key string, value any) {
	if i := f.index(key); i >= 0 {
		f.members[i].value = encode(value)
		return
	}
	f.members = append(f.members, member{key: key, value: encode(value)})
}

// push adds a value to the list that a key holds.
func (f *File) push(key string, value any) {
	var list []json.RawMessage
	if i := f.index(key); i >= 0 {
		_ = json.Unmarshal(f.members[i].value, &list) // Parse has seen it
	}
	f.set(key, append(list, encode(value)))
}

// Text returns the file.
func (f File) Text() string {
	pairs := make([]string, len(f.members))
	for i, m := range f.members {
		pairs[i] = string(encode(m.key)) + ":" + string(m.value)
	}
	object := "{" + strings.Join(pairs, ",") + "}"
	var b bytes.Buffer
	_ = json.Indent(&b, []byte(object), "", "  ") // each part is valid
	return b.String() + "\n"
}
