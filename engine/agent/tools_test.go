package agent_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
)

func TestReadingToolsForgiveAndNameTheirResults(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "README.md"), []byte("The manual.\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "a.go"), []byte("package a\n\nfunc Retry() {}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ tool, arguments, title, result string }{
		{tool: "list", title: "list .", result: "./: README.md a.go\n"},
		{tool: "read", arguments: `{"path":"a.go"}`, title: "read a.go", result: "1: package a\n"},
		{tool: "read", arguments: `{"path":"a.go","from_line":"3","to_line":3.0}`, title: "read a.go:3-3", result: "3: func"},
		{tool: "read", arguments: `{"path":"a.go","from_line":3,"to_line":"end"}`, title: "read a.go from line 3", result: "3: func"},
		{tool: "read", arguments: `{"path":"b.go","from_line":null}`, title: "read b.go", result: "[error: b.go is not among"},
		{tool: "search", arguments: `{"pattern":"ret\\w+"}`, title: `search . for ret\w+`, result: "a.go\n3: func"},
		{tool: "search", arguments: `{"pattern":"manual","source_only":"true"}`, title: "search . for manual", result: "[also in README.md (1)]"},
		{tool: "search", arguments: `{"pattern":"manual","source_only":false}`, title: "search . for manual", result: "README.md\n1: "},
		{tool: "search", arguments: `{}`, title: "search .", result: "[error: the pattern is empty"},
		{tool: "find_files", arguments: `{"words":"retries","path":""}`, title: "find_files . for retries", result: "a.go (3 lines)"},
		{tool: "find_symbol", arguments: `{"pattern":"Retry"}`, title: "find_symbol . for Retry", result: "Defined:\na.go\n3: "},
		{tool: "read", arguments: `{"path":`, title: "read", result: "[error: the arguments"},
		{tool: "write", title: "write .", result: "[error: the tools are"},
	} {
		got := agent.UseReadingTool(t.Context(), repo.View{Root: root}, llm.ToolCall{Name: c.tool, Arguments: c.arguments}, 1000)
		if got.Tool != c.title || !strings.HasPrefix(got.Result, c.result) {
			t.Errorf("%s %s: got %+v", c.tool, c.arguments, got)
		}
	}
}

func TestReadingToolsHaveClosedSchemas(t *testing.T) {
	for _, tool := range agent.ReadingTools {
		var schema struct {
			Properties           map[string]any
			Required             []string
			AdditionalProperties any
		}
		err := json.Unmarshal(tool.Schema, &schema)
		slices.Sort(schema.Required)
		if err != nil || schema.AdditionalProperties != false || !slices.Equal(schema.Required, slices.Sorted(maps.Keys(schema.Properties))) {
			t.Errorf("%s: got %s, %v", tool.Name, tool.Schema, err)
		}
	}
}
