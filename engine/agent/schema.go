package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"gatehouse/safetext"
)

// Enums gives the values that a property may take, by the property's name. For a
// list they are the values of its items.
type Enums map[string][]string

// Services cap the size of an enum, so a long one is left to the task's Check.
const maxEnum = 100

type schema struct {
	json     json.RawMessage
	resolved *jsonschema.Resolved
}

// schemaFor keeps to what every service takes: closed objects, no null, no
// references and no bounds. Fields tagged omitempty are for code to fill, and
// are left out.
func schemaFor[T any](enums Enums) (schema, error) {
	root, err := jsonschema.For[T](nil)
	if err != nil {
		return schema{}, err
	}
	narrow(root, nil, enums)
	data, err := json.Marshal(root)
	if err != nil {
		return schema{}, err
	}
	resolved, err := root.Resolve(nil)
	return schema{json: data, resolved: resolved}, err
}

func narrow(s *jsonschema.Schema, values []string, enums Enums) {
	if s.Items != nil {
		s.Type = "array"
		s.Types = nil
		narrow(s.Items, values, enums)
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
	all := s.Properties
	s.Properties = map[string]*jsonschema.Schema{}
	s.PropertyOrder = s.Required
	for _, name := range s.Required {
		s.Properties[name] = all[name]
		narrow(all[name], enums[name], enums)
	}
}

var (
	fenced      = regexp.MustCompile("(?s)^[^{]*?```[a-zA-Z]*\\s*(\\{.*\\})\\s*```[^{]*$")
	schemaSteps = strings.NewReplacer("validating root: ", "", "/properties/", ".", "/items", "[]")
)

// Unwrap looks past thinking and a code fence for the JSON in a reply. It mends nothing.
func Unwrap(text string) string {
	if json.Valid([]byte(text)) {
		return text
	}
	// In a reply that opens with a fence, the tag is part of the JSON.
	opensWithFence := strings.HasPrefix(strings.TrimSpace(text), "```")
	if _, after, thought := strings.Cut(text, "</think>"); thought && !opensWithFence {
		text = after
	}
	if inFence := fenced.FindStringSubmatch(text); inFence != nil && !json.Valid([]byte(text)) {
		return inFence[1]
	}
	return text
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
