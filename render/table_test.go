package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

func TestColumnWidths(t *testing.T) {
	for name, c := range map[string]struct {
		natural []int
		width   int
		want    []int
	}{
		"all fit exactly":                    {natural: []int{2, 10, 7}, width: 25, want: []int{2, 10, 7}},
		"the last gives way":                 {natural: []int{2, 10, 7}, width: 24, want: []int{2, 10}},
		"a long column is trimmed first":     {natural: []int{2, 60, 7}, width: 49, want: []int{2, 34, 7}},
		"but not until it is cramped":        {natural: []int{2, 60, 7}, width: 48, want: []int{2, 42}},
		"the widest stays though it is last": {natural: []int{2, 7, 60}, width: 30, want: []int{2, 7, 15}},
	} {
		var v gates.View
		for _, n := range c.natural {
			v.Columns = append(v.Columns, strings.Repeat("x", n))
		}
		if got := ColumnWidths(v, c.width); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestATableShowsAWindowOfItsRows(t *testing.T) {
	v := gates.Table("t", "T", "ID", "Name")
	v.Add("", "S1", "Outbox")
	v.Add("", "S2", "A long\nname")
	v.Add("", "S3")
	v.Add("", "S4", "Verify")
	const selected = 1
	shows(t, Theme{}.Table(v, []int{2, 8}, selected, 1, 2),
		"  ID  Name",
		"› S2  A long …",
		"  S3",
	)
}

func TestATableFitsAnyWidth(t *testing.T) {
	v := gates.Table("t", "T", "ID", "Name", "Model")
	v.Add("", "S1", strings.Repeat("日本語🚀\n", 30), "routine")
	for width := 12; width < 200; width++ {
		lines := Theme{}.Table(v, ColumnWidths(v, width), 0, 0, 5)
		if len(lines) != 2 {
			t.Fatalf("at %d, want a header and a row: %q", width, lines)
		}
		row := lines[1]
		switch {
		case ansi.StringWidth(row) > width:
			t.Fatalf("%q is wider than %d", row, width)
		case !strings.Contains(row, "S1"):
			t.Fatalf("at %d, %q has lost its id", width, row)
		case !strings.Contains(row, "日"):
			t.Fatalf("at %d, %q has lost its name", width, row)
		}
	}
}

func TestFacts(t *testing.T) {
	facts := []gates.Fact{{Label: "Cost", Value: "$1"}, {Label: "Checks", Value: "two are still open", Warning: true}}
	for name, c := range map[string]struct {
		width  int
		flowed bool
		want   []string
	}{
		"aligned":             {width: 22, want: []string{"Cost    $1", "Checks  ! two are", "        still open"}},
		"flowed":              {width: 40, flowed: true, want: []string{"Cost: $1 · ! Checks: two are still open"}},
		"too narrow to align": {width: 17, want: []string{"Cost: $1", "! Checks: two are", "still open"}},
	} {
		t.Run(name, func(t *testing.T) { shows(t, Theme{}.Facts(facts, c.width, c.flowed), c.want...) })
	}
}
