package snapshot

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A file's name is bytes, and JSON holds only Unicode. So a name that is not UTF-8 is
// stored as a NUL, which no name has, and then as Go would quote it.
const quotedName = "\x00"

func encodeName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	return quotedName + strconv.Quote(name)
}

func decodeName(stored string) string {
	quoted, ok := strings.CutPrefix(stored, quotedName)
	name, err := strconv.Unquote(quoted)
	if !ok || err != nil {
		return stored
	}
	return name
}

// Names are paths in a work tree. They come back from JSON byte for byte.
type Names []string

// MarshalJSON implements json.Marshaler.
func (names Names) MarshalJSON() ([]byte, error) {
	var stored []string
	for _, name := range names {
		stored = append(stored, encodeName(name))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (names *Names) UnmarshalJSON(data []byte) error {
	var stored []string
	err := json.Unmarshal(data, &stored)
	*names = nil
	for _, name := range stored {
		*names = append(*names, decodeName(name))
	}
	return err
}
