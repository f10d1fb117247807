package typedlist

import (
	"reflect"
	"slices"
	"testing"
)

func TestItemsKeepEveryWordAndSign(t *testing.T) {
	for list, want := range map[string][]string{
		"- a\n\n* b\n1. c\nd":                 {"a", "b", "c", "d"},
		"- a\n  goes on\n  - and on\n- b":     {"a goes on - and on", "b"},
		"- - 1 is the end\n-\n-5 degrees":     {"- 1 is the end", "-5 degrees"},
		"- It waits\n  30.\n404. is its code": {"It waits 30.", "404. is its code"},
	} {
		if got := Items(list); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", list, got)
		}
	}
}

func TestALabelledLineIsAFieldOfTheEntryAbove(t *testing.T) {
	got := Entries("- a\n  - why: it is\n    so\n- b", "Why")
	want := []Entry{{Words: "a", Fields: map[string]string{"Why": "it is so"}}, {Words: "b", Fields: map[string]string{}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
