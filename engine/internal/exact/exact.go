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
