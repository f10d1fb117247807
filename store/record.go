package store

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"os"
	"slices"
	"strconv"
	"time"
)

// A Record is one line of a journal. Data is the engine's business.
type Record struct {
	// Version is set on the first record only.
	Version int             `json:"version,omitempty"`
	Seq     int             `json:"seq"`
	Time    time.Time       `json:"time"`
	Type    string          `json:"type"`
	Key     string          `json:"key,omitempty"`
	Data    json.RawMessage `json:"data"`
	// Sum catches damage that leaves a line valid JSON.
	Sum string `json:"sum"`
}

func (r Record) sum() string {
	sum := crc32.ChecksumIEEE([]byte(r.Type + "\n" + r.Key + "\n"))
	return strconv.FormatUint(uint64(crc32.Update(sum, crc32.IEEETable, r.Data)), 16)
}

func newRecord(seq int, kind, key string, data any) (Record, []byte, error) {
	raw, err := json.Marshal(data)
	if err != nil {
		return Record{}, nil, err
	}
	r := Record{Seq: seq, Time: time.Now().UTC(), Type: kind, Key: key, Data: raw}
	if seq == 1 {
		r.Version = journalVersion
	}
	r.Sum = r.sum()
	line, err := json.Marshal(r)
	return r, append(line, '\n'), err
}

// readJournal returns the records, and the lines that hold them.
func readJournal(path string) (records []Record, content []byte, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, readFailed(err)
	}
	content = wholeLines(data)
	records, err = parseJournal(path, content)
	return records, content, err
}

// wholeLines leaves out a last line that has no line end: its append never returned, so nothing acted on it.
func wholeLines(data []byte) []byte { return data[:bytes.LastIndexByte(data, '\n')+1] }

func parseJournal(path string, content []byte) ([]Record, error) {
	var records []Record
	for line := range bytes.Lines(content) {
		r, err := readRecord(path, len(records)+1, line)
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	if len(records) == 0 {
		return nil, damaged(path, 1, "it is empty")
	}
	return records, nil
}

// readRecord reads the line of a journal that must hold the record numbered seq.
func readRecord(path string, seq int, line []byte) (Record, error) {
	r, vouched := cutRecord(line)
	var malformed error
	if !vouched {
		malformed = json.Unmarshal(line, &r)
	}
	switch {
	case r.Version > journalVersion:
		return r, errorf("journal_too_new", "%s has format version %d, and this gatehouse reads up to %d; upgrade gatehouse", path, r.Version, journalVersion)
	case malformed != nil:
		return r, damaged(path, seq, "not a record")
	case r.Seq != seq:
		return r, damaged(path, seq, "a record is missing or out of order")
	case seq == 1 && r.Version < 1:
		return r, damaged(path, seq, "no format version")
	case !vouched && r.Sum != r.sum():
		return r, damaged(path, seq, "its checksum does not match")
	}
	return r, nil
}

// cutRecord reads a line as we write it, without scanning its data, if the checksum vouches for that.
func cutRecord(line []byte) (Record, bool) {
	head, rest, _ := bytes.Cut(line, []byte(`,"data":`))
	end := bytes.LastIndex(rest, []byte(`,"sum":`))
	var r Record
	if end < 0 || json.Unmarshal(slices.Concat(head, rest[end:]), &r) != nil {
		return Record{}, false
	}
	r.Data = rest[:end:end]
	if r.Sum != r.sum() {
		return Record{}, false
	}
	return r, true
}

func damaged(path string, line int, why string) error {
	return errorf("journal_damaged", "%s is damaged at line %d (%s) and was left as it is; restore it, or keep only the lines before that one to resume from there", path, line, why)
}
