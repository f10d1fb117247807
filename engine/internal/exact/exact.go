// Package exact owns decoding that loses nothing. A stored result with a field that its
// type lacks is an error, and never a result with that part left out.
package exact

import (
	"bytes"
	"encoding/json"
)

// Unmarshal is json.Unmarshal, but for refusing a field that v does not have.
func Unmarshal(data []byte, v any) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	return d.Decode(v)
}

// A Value is a field that is decoded exactly, within a struct that is not.
type Value[T any] struct{ V T }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value[T]) UnmarshalJSON(data []byte) error { return Unmarshal(data, &v.V) }
