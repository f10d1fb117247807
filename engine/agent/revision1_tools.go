package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
)

// RepoTools are the tools of revision 1. They only read.
var RepoTools = []llm.ToolSpec{
	{Name: "list", Description: "List the files under a folder of the repository.", Schema: json.RawMessage(
		`{"type":"object","properties":{"path":{"type":"string","description":"a folder; . is the top"}},"required":["path"],"additionalProperties":false}`)},
	{Name: "search", Description: "Find lines that match a POSIX extended regular expression. A pattern in lower case ignores case.", Schema: json.RawMessage(
		`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string","description":"a folder or file; . is the top"}},"required":["pattern","path"],"additionalProperties":false}`)},
	{Name: "read", Description: "Read a file's numbered lines.", Schema: json.RawMessage(
		`{"type":"object","properties":{"path":{"type":"string"},"from_line":{"type":"integer","description":"1 is the start"}},"required":["path","from_line"],"additionalProperties":false}`)},
}

type toolArguments struct {
	Path    string      `json:"path"`
	Pattern string      `json:"pattern"`
	From    json.Number `json:"from_line"`
}

// UseTool runs one of RepoTools. It gives a fault as the result, so that the model can mend its call.
func UseTool(ctx context.Context, view repo.View, call llm.ToolCall) ToolUse {
	var args toolArguments
	invalid := json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &args)
	args.Path = cmp.Or(args.Path, ".")
	name := call.Name + " " + args.Path
	var result string
	var err error
	switch {
	case invalid != nil:
		err = errors.New("the arguments do not fit the tool's schema")
	case call.Name == "list":
		result, err = view.List(ctx, args.Path)
	case call.Name == "read":
		from, _ := args.From.Int64() // with no whole number, it reads from the start
		result, err = view.Read(ctx, args.Path, int(from))
	case call.Name == "search" && args.Pattern != "":
		name += " for " + args.Pattern
		result, err = view.Search(ctx, args.Pattern, args.Path)
	default:
		err = errors.New("the tools are list, read, and search with a pattern")
	}
	if err != nil {
		result = faultAsResult(err)
	}
	return ToolUse{Tool: ToolName(name), Result: result}
}
