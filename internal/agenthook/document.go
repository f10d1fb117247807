package agenthook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A document is JSON that is edited in place. hujson keeps every byte that is not touched, and
// what is added follows the file's own layout.
type document struct {
	root hujson.Value
	// indent is one level of indentation, or "" if the file has none.
	indent string
}

// parseDocument takes a blank text for an empty object. Its errors start with a line number.
func parseDocument(text string) (*document, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	// hujson would take comments and trailing commas, which are not JSON.
	var raw json.RawMessage
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &raw)); ok {
		return nil, faultAt(text, int(fault.Offset)-1, "%v", fault)
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, faultAt(text, 0, "%v", err)
	}
	top, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, faultAt(text, root.StartOffset, "the settings are not an object")
	}
	d := &document{root: root, indent: "  "}
	if len(top.Members) > 0 {
		d.indent = margin(top.Members[0].Name.BeforeExtra)
	}
	return d, nil
}

func faultAt(text string, offset int, format string, args ...any) error {
	line := 1 + strings.Count(text[:max(offset, 0)], "\n")
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

func (d *document) String() string { return d.root.String() }

// margin returns the indentation that some white space ends in.
func margin(space hujson.Extra) string {
	newline := bytes.LastIndexByte(space, '\n')
	if newline < 0 {
		return ""
	}
	return string(space[newline+1:])
}

// lineAt returns the white space that starts a line so many levels deep.
func (d *document) lineAt(depth int) hujson.Extra {
	if d.indent == "" {
		return nil
	}
	return hujson.Extra("\n" + strings.Repeat(d.indent, depth))
}

// encode lays out a value of ours for a place that the white space leads to.
func (d *document) encode(value any, space hujson.Extra) hujson.ValueTrimmed {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if bytes.ContainsRune(space, '\n') {
		encoder.SetIndent(margin(space), cmp.Or(d.indent, "  "))
	}
	err := encoder.Encode(value)
	parsed, parseErr := hujson.Parse(text.Bytes())
	if err := errors.Join(err, parseErr); err != nil {
		panic(err) // every value of ours is plain data
	}
	return parsed.Value
}

// addMember adds to the end of an object that is so many levels deep.
func (d *document) addMember(object *hujson.Object, depth int, name string, value any) {
	space := d.lineAt(depth + 1)
	if len(object.Members) == 0 {
		object.AfterExtra = d.lineAt(depth)
	} else {
		space = object.Members[len(object.Members)-1].Name.BeforeExtra
	}
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: space, Value: hujson.String(name)},
		Value: hujson.Value{Value: d.encode(value, space)},
	}
	if len(space) > 0 {
		member.Value.BeforeExtra = hujson.Extra(" ")
	}
	object.Members = append(object.Members, member)
}

// addElement adds to the end of an array that is so many levels deep.
func (d *document) addElement(array *hujson.Array, depth int, value any) {
	space := d.lineAt(depth + 1)
	if len(array.Elements) == 0 {
		array.AfterExtra = d.lineAt(depth)
	} else {
		space = array.Elements[len(array.Elements)-1].BeforeExtra
	}
	array.Elements = append(array.Elements, hujson.Value{BeforeExtra: space, Value: d.encode(value, space)})
}

// removeMembers reports whether it took the object's last member.
func removeMembers(object *hujson.Object, goes func(member hujson.ObjectMember) bool) (emptied bool) {
	had := len(object.Members)
	object.Members = slices.DeleteFunc(object.Members, goes)
	if len(object.Members) == had {
		return false
	}
	if len(object.Members) == 0 {
		object.AfterExtra = nil
		return true
	}
	object.Members[len(object.Members)-1].Value.AfterExtra = nil // or hujson writes a comma after it
	return false
}

// removeElements reports whether it took the array's last element.
func removeElements(array *hujson.Array, goes func(element hujson.Value) bool) (emptied bool) {
	had := len(array.Elements)
	array.Elements = slices.DeleteFunc(array.Elements, goes)
	if len(array.Elements) == had {
		return false
	}
	if len(array.Elements) == 0 {
		array.AfterExtra = nil
		return true
	}
	array.Elements[len(array.Elements)-1].AfterExtra = nil // or hujson writes a comma after it
	return false
}

func nameOf(member hujson.ObjectMember) string { return textOf(&member.Name) }

// textOf returns "" for a value that is missing or is not a string.
func textOf(value *hujson.Value) string {
	if value == nil || value.Value.Kind() != '"' {
		return ""
	}
	return value.Value.(hujson.Literal).String()
}

// arrayOf returns an empty array for a value that is missing or is not an array.
func arrayOf(value *hujson.Value) *hujson.Array {
	if value == nil || value.Value.Kind() != '[' {
		return &hujson.Array{}
	}
	return value.Value.(*hujson.Array)
}
