package store

import (
	"encoding/json"
	"os"
	"path/filepath"
)

type summary[T any] struct {
	summaryStamp
	Value T `json:"value"`
}

// A summaryStamp says what a summary was made from.
type summaryStamp struct {
	Version int `json:"version"`
	// Size and Modified are the journal's, from just before it was read.
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

// Summary returns what build makes of a session, from a small file beside its journal
// if the journal is as it was. That file is a cache: losing it loses nothing.
func Summary[T any](s Store, id string, build func() (T, error)) (T, error) {
	var none T
	dir, err := s.Dir(id)
	if err != nil {
		return none, err
	}
	info, err := os.Stat(filepath.Join(dir, journalName))
	if err != nil {
		return none, readFailed(err)
	}
	path := filepath.Join(dir, "summary.json")
	stamp := summaryStamp{Version: 1, Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if kept, ok := readSummary[T](path); ok && kept.summaryStamp == stamp {
		return kept.Value, nil
	}
	value, err := build()
	if err != nil {
		return none, err
	}
	data, err := json.Marshal(summary[T]{summaryStamp: stamp, Value: value})
	if err == nil && refuseLinks(path) == nil {
		_ = os.WriteFile(path, data, 0o600) // a torn or missing one is made again
	}
	return value, nil
}

func readSummary[T any](path string) (summary[T], bool) {
	var kept summary[T]
	f, err := ReadText(path)
	if err != nil {
		return kept, false
	}
	err = json.Unmarshal([]byte(f.Text), &kept)
	return kept, err == nil
}
