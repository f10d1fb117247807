package testkit

import (
	"reflect"
	"strings"
	"testing"
)

// T adds assertions to a test. Each ends the test when it fails.
type T struct{ testing.TB }

// Must fails on an error.
func (t T) Must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails unless the values are deeply equal.
func (t T) Equal(got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

// Contains fails unless text holds every part.
func (t T) Contains(text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// Lacks fails if text holds any part.
func (t T) Lacks(text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q should not be in:\n%s", part, text)
		}
	}
}
