package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"gatehouse/safetext"
)

// Enums gives the values that a property may take, by the property's name. For a
// list they are the values of its items.
type Enums map[string][]string

// Services cap the size of an enum, so a long one is left to the task's Check.
const maxEnum = 100

// A service may take a field of this name for an attempt to draw out the model's private
// thinking, and refuse the request. Records keep the name, and models see another.
const (
	refusedName = "reasoning"
	wireName    = "grounds"
)

type schema struct {
	json     json.RawMessage
	resolved *jsonschema.Resolved
	// renamed is true when some field goes by wireName.
	renamed bool
}

// schemaFor keeps to what every service takes: closed objects, no null, no
// references and no bounds. Optional fields are for code to fill, and are left
// out unless they are asked for.
func schemaFor[T any](enums Enums, asks ...string) (schema, error) {
	root, err := jsonschema.For[T](nil)
	if err != nil {
		return schema{}, err
	}
	n := narrowing{enums: enums, asks: asks}
	n.narrow(root, nil)
	data, err := json.Marshal(root)
	if err != nil {
		return schema{}, err
	}
	resolved, err := root.Resolve(nil)
	return schema{json: data, resolved: resolved, renamed: n.renamed}, err
}

type narrowing struct {
	enums   Enums
	asks    []string
	renamed bool
}

func (n *narrowing) narrow(s *jsonschema.Schema, values []string) {
	if s.Items != nil {
		s.Type = "array"
		s.Types = nil
		n.narrow(s.Items, values)
		return
	}
	if s.Type == "string" && len(values) <= maxEnum {
		for _, v := range values {
			s.Enum = append(s.Enum, v)
		}
	}
	if s.Properties == nil {
		return
	}
	properties := map[string]*jsonschema.Schema{}
	var names []string
	for _, name := range s.PropertyOrder {
		if !slices.Contains(s.Required, name) && !slices.Contains(n.asks, name) {
			continue
		}
		property := s.Properties[name]
		n.narrow(property, n.enums[name])
		if name == refusedName {
			name = wireName
			n.renamed = true
		}
		properties[name] = property
		names = append(names, name)
	}
	s.Properties = properties
	s.Required = names
	s.PropertyOrder = names
}

// rename gives a key another name throughout a value.
func rename(value any, from, to string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			rename(item, from, to)
		}
	case map[string]any:
		if field, has := v[from]; has {
			delete(v, from)
			v[to] = field
		}
		for _, field := range v {
			rename(field, from, to)
		}
	}
}

var (
	fenced      = regexp.MustCompile("(?s)^[^{]*?```[a-zA-Z]*\\s*(\\{.*\\})\\s*```[^{]*$")
	objectStart = regexp.MustCompile(`\{\s*"`)
	moreJSON    = regexp.MustCompile(`^\s*[\]}]|"\w+"\s*:`)
	schemaSteps = strings.NewReplacer("validating root: ", "", "/properties/", ".", "/items", "[]")
)

// Unwrap looks past thinking, a code fence and prose for the JSON in a reply. It mends nothing.
func Unwrap(text string) string {
	if json.Valid([]byte(text)) {
		return text
	}
	opensWithFence := strings.HasPrefix(strings.TrimSpace(text), "```")
	object := amidProse(text)
	tagIsData := opensWithFence || (object != text && strings.Contains(object, "</think>"))
	if _, after, thought := strings.Cut(text, "</think>"); thought && !tagIsData {
		text = after
	}
	if json.Valid([]byte(text)) {
		return text
	}
	if inFence := fenced.FindStringSubmatch(text); inFence != nil {
		return inFence[1]
	}
	return amidProse(text)
}

// amidProse returns the one object in a text, or else the text: a second object, or one
// that is broken, leaves it unclear what was meant.
func amidProse(text string) string {
	start := objectStart.FindStringIndex(text)
	if start == nil {
		return text
	}
	rest := text[start[0]:]
	var object json.RawMessage
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&object); err != nil {
		return text
	}
	if moreJSON.MatchString(text[:start[0]]) || moreJSON.MatchString(rest[len(object):]) {
		return text
	}
	return string(object)
}

// read returns the JSON in a reply, valid and with every string made safe.
func (s schema) read(text string) (json.RawMessage, error) {
	text = Unwrap(text)
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the reply is empty")
	}
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return nil, fmt.Errorf("the reply is not one JSON object (%w)", err)
	}
	value = clean(value)
	if s.renamed { // a model may have met the recorded name in its prompt
		rename(value, refusedName, wireName)
	}
	if err := s.resolved.Validate(value); err != nil {
		detail := schemaSteps.Replace(err.Error())
		if i := strings.LastIndex(detail, "validating ."); i >= 0 {
			detail = "at " + detail[i+len("validating ."):]
		}
		return nil, errors.New("the reply does not fit the schema: " + Shorten(detail, 600))
	}
	if copied := parroted(s.resolved.Schema(), value); copied != "" {
		return nil, fmt.Errorf("%q is the schema's description of a field, and not a value for it", copied)
	}
	if s.renamed {
		rename(value, wireName, refusedName)
	}
	return json.Marshal(value)
}

// parroted finds a field that a weak model has filled with its own description,
// in a value that fits the schema.
func parroted(s *jsonschema.Schema, value any) (copied string) {
	switch v := value.(type) {
	case string:
		if s.Description != "" && strings.TrimSuffix(v, ".") == s.Description {
			return v
		}
	case []any:
		for _, item := range v {
			copied = cmp.Or(copied, parroted(s.Items, item))
		}
	case map[string]any:
		for _, name := range s.Required {
			copied = cmp.Or(copied, parroted(s.Properties[name], v[name]))
		}
	}
	return copied
}

func clean(value any) any {
	switch v := value.(type) {
	case string:
		return strings.TrimSpace(safetext.Clean(v))
	case []any:
		for i := range v {
			v[i] = clean(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = clean(v[key])
		}
	}
	return value
}

// Shorten returns s on one line, cut to at most n characters.
func Shorten(s string, n int) string {
	runes := []rune(safetext.Line(s))
	if len(runes) <= n {
		return string(runes)
	}
	return string(runes[:n-1]) + "…"
}
