package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

const maxTextSize = 16 << 20

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// A TextFile is a file's text together with the way that it was saved.
type TextFile struct {
	// Text has no byte order mark, and "\n" for every line end.
	Text  string
	saved string // Text with its own line ends
	bom   []byte
	utf16 binary.AppendByteOrder
	mode  fs.FileMode
}

type notFoundError struct{ path string }

func (e notFoundError) Error() string        { return e.path + " does not exist; check the path" }
func (e notFoundError) ErrorCode() string    { return "file_not_found" }
func (e notFoundError) Is(target error) bool { return target == fs.ErrNotExist }

// ReadText reads UTF-8, or UTF-16 with a byte order mark, with any line ends.
func ReadText(path string) (TextFile, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return TextFile{}, notFoundError{path: path}
	}
	if err != nil {
		return TextFile{}, unreadable(path, err)
	}
	data, err := readRegular(path, info)
	if err != nil {
		return TextFile{}, unreadable(path, err)
	}
	f, err := DecodeText(path, data)
	f.mode = info.Mode().Perm()
	return f, err
}

func readRegular(path string, info fs.FileInfo) ([]byte, error) {
	switch {
	case info.IsDir():
		return nil, errors.New("it is a folder; name a file in it")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxTextSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxTextSize>>20)
	}
	return os.ReadFile(path)
}

func unreadable(path string, err error) error {
	return errorf("file_unreadable", "cannot read %s: %v", path, cause(err))
}

// DecodeText is ReadText for bytes that came from the named place.
func DecodeText(name string, data []byte) (TextFile, error) {
	var f TextFile
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		f.bom = data[:3]
		f.saved = string(data[3:])
	case bytes.HasPrefix(data, []byte("\xFF\xFE")) && len(data)%2 == 0:
		f.bom = data[:2]
		f.utf16 = binary.LittleEndian
		f.saved = fromUTF16(data[2:], binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")) && len(data)%2 == 0:
		f.bom = data[:2]
		f.utf16 = binary.BigEndian
		f.saved = fromUTF16(data[2:], binary.BigEndian)
	default:
		f.saved = string(data)
	}
	if strings.Contains(f.saved, "\x00") {
		return TextFile{}, errorf("file_not_text", "%s is not a text file (it holds NUL bytes); save it as UTF-8 text", name)
	}
	f.Text = toLF.Replace(f.saved)
	n := 0
	for line := range strings.Lines(f.Text) {
		n++
		if !utf8.ValidString(line) {
			return TextFile{}, errorf("file_not_text", "%s:%d is not valid UTF-8; save the file as UTF-8", name, n)
		}
	}
	return f, nil
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// Encode saves text the way f was saved.
func (f TextFile) Encode(text string) []byte {
	out := bytes.Clone(f.bom)
	text = f.restoreLineEnds(text)
	if f.utf16 == nil {
		return append(out, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		out = f.utf16.AppendUint16(out, unit)
	}
	return out
}

// restoreLineEnds gives each unchanged line its own line end, and each new line
// the commonest one.
func (f TextFile) restoreLineEnds(text string) string {
	usual, mixed := usualLineEnd(f.saved)
	if !mixed {
		return strings.ReplaceAll(text, "\n", usual)
	}
	// The same place in f.Text and in f.saved.
	var inText, inSaved int
	advance := func(to int) string {
		from := inSaved
		for ; inText < to; inText++ {
			if strings.HasPrefix(f.saved[inSaved:], "\r\n") {
				inSaved++
			}
			inSaved++
		}
		return f.saved[from:inSaved]
	}
	var b strings.Builder
	for _, edit := range udiff.Lines(f.Text, text) {
		b.WriteString(advance(edit.Start))
		advance(edit.End)
		b.WriteString(strings.ReplaceAll(edit.New, "\n", usual))
	}
	b.WriteString(advance(len(f.Text)))
	return b.String()
}

// usualLineEnd returns the commonest line end in text, and whether there are others.
func usualLineEnd(text string) (usual string, mixed bool) {
	crlf := strings.Count(text, "\r\n")
	cr := strings.Count(text, "\r") - crlf
	lf := strings.Count(text, "\n") - crlf
	mixed = max(crlf, cr, lf) < crlf+cr+lf
	switch {
	case crlf > lf && crlf >= cr:
		return "\r\n", mixed
	case cr > lf:
		return "\r", mixed
	}
	return "\n", mixed
}
