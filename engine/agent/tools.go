package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
)

// A ToolUse is the journal's record of one tool call.
type ToolUse struct {
	Tool   string `json:"tool"`
	Result string `json:"result"`
}

func (u ToolUse) material() string { return Material(u.Tool, u.Result) }

// shown names the use for its lane, with the reason if nothing came of it.
func (u ToolUse) shown() string {
	failed := strings.HasPrefix(u.Result, "[error: ") || strings.HasPrefix(u.Result, "[not run: ")
	if failed {
		return u.Tool + " " + Shorten(u.Result, 200)
	}
	return u.Tool
}

// ToolName makes what a model gave a tool fit to name the result by.
func ToolName(text string) string { return Shorten(text, 200) }

func faultAsResult(err error) string { return "[error: " + Shorten(err.Error(), 400) + "]" }

// ReadingTools let a model find its way in a repository. They only read.
var ReadingTools = []llm.ToolSpec{
	{
		Name:        "list",
		Description: "List the files under a folder, at every depth, with one line for each folder. What does not fit is counted; list that folder to see it.",
		Schema:      closedSchema(folderParameter),
	},
	{
		Name:        "read",
		Description: "Read a file's numbered lines.",
		Schema: closedSchema(
			parameter{name: "path", kind: "string", description: "a file"},
			parameter{name: "from_line", kind: "integer", description: "1 is the start"},
			parameter{name: "to_line", kind: "integer", description: "the last line to read; 0 is the end"},
		),
	},
	{
		Name:        "search",
		Description: "Find the lines that match a regular expression, grouped by file, source first. A pattern in lower case ignores case.",
		Schema: closedSchema(
			parameter{name: "pattern", kind: "string", description: "RE2 syntax: as in Perl, without lookaround or backreferences"},
			scopeParameter,
			parameter{name: "source_only", kind: "boolean", description: "true shows only lines of source and settings, and just counts the matches in tests and docs; that costs far less"},
		),
	},
	{
		Name:        "find_files",
		Description: "Rank the files by how well their paths and text match some plain words. Use it when you do not know what the code calls a thing.",
		Schema: closedSchema(
			parameter{name: "words", kind: "string", description: "a few words or a paragraph; not a pattern"},
			folderParameter,
		),
	},
	{
		Name:        "find_symbol",
		Description: "Find where a function, type, constant or table is defined, and then where it is used.",
		Schema: closedSchema(
			parameter{name: "name", kind: "string", description: "one identifier, as the code spells it"},
			scopeParameter,
		),
	},
}

type parameter struct{ name, kind, description string }

var (
	folderParameter = parameter{name: "path", kind: "string", description: "a folder; . is the top"}
	scopeParameter  = parameter{name: "path", kind: "string", description: "a folder or file; . is the top"}
)

// closedSchema requires every parameter and allows no other, as strict services demand. It keeps
// their order, since a model writes its arguments in that order.
func closedSchema(parameters ...parameter) json.RawMessage {
	var properties, required []string
	for _, p := range parameters {
		properties = append(properties, fmt.Sprintf(`%q:{"type":%q,"description":%q}`, p.name, p.kind, p.description))
		required = append(required, fmt.Sprintf("%q", p.name))
	}
	const schema = `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`
	return fmt.Appendf(nil, schema, strings.Join(properties, ","), strings.Join(required, ","))
}

type readingArguments struct {
	Path    string     `json:"path"`
	From    lineNumber `json:"from_line"`
	To      lineNumber `json:"to_line"`
	Pattern string     `json:"pattern"`
	Words   string     `json:"words"`
	Name    string     `json:"name"`

	SourceOnly toggle `json:"source_only"`
}

// A toggle may come as true or "true". Anything else is false.
type toggle bool

func (t *toggle) UnmarshalJSON(data []byte) error {
	*t = strings.Trim(string(data), `" `) == "true"
	return nil
}

// A lineNumber may come as 12, 12.0 or "12". Anything else, such as "end", is 0.
type lineNumber int

func (n *lineNumber) UnmarshalJSON(data []byte) error {
	number, _ := json.Number(strings.Trim(string(data), `" `)).Float64()
	if number >= 1 {
		*n = lineNumber(min(number, math.MaxInt32))
	}
	return nil
}

// UseReadingTool runs one of ReadingTools, for an answer of at most limit bytes. It gives a fault
// as the result, so that the model can mend its call.
func UseReadingTool(ctx context.Context, view repo.View, call llm.ToolCall, limit int) ToolUse {
	var args readingArguments
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(call.Arguments), "{}")), &args); err != nil {
		return ToolUse{Tool: ToolName(call.Name), Result: faultAsResult(errors.New("the arguments do not fit the tool's schema"))}
	}
	args.Path = cmp.Or(args.Path, ".")
	result, err := args.run(ctx, view, call.Name, limit)
	if err != nil {
		result = faultAsResult(err)
	}
	return ToolUse{Tool: ToolName(args.title(call.Name)), Result: result}
}

func (a readingArguments) run(ctx context.Context, view repo.View, tool string, limit int) (string, error) {
	switch tool {
	case "list":
		return view.Map(ctx, a.Path, limit)
	case "read":
		return view.ReadRange(ctx, a.Path, int(a.From), int(a.To), limit)
	case "search":
		if a.SourceOnly {
			return view.GrepSource(ctx, a.sought(tool), a.Path, limit)
		}
		return view.Grep(ctx, a.sought(tool), a.Path, limit)
	case "find_files":
		return view.Rank(ctx, a.sought(tool), a.Path, limit)
	case "find_symbol":
		return view.Symbol(ctx, a.sought(tool), a.Path, limit)
	}
	return "", errors.New("the tools are list, read, search, find_files and find_symbol")
}

// sought returns what a tool is to look for, even if it came under another tool's parameter.
func (a readingArguments) sought(tool string) string {
	own := map[string]string{"search": a.Pattern, "find_files": a.Words, "find_symbol": a.Name}
	text, seeks := own[tool]
	if !seeks {
		return ""
	}
	return cmp.Or(text, a.Pattern, a.Words, a.Name)
}

// title names a result: "read a.go:10-40", "read a.go from line 10" or "search src for retry".
func (a readingArguments) title(tool string) string {
	title := tool + " " + a.Path
	switch {
	case tool == "read" && a.To > 0:
		return fmt.Sprintf("%s:%d-%d", title, max(a.From, 1), a.To)
	case tool == "read" && a.From > 1:
		return fmt.Sprintf("%s from line %d", title, a.From)
	case a.sought(tool) != "":
		return title + " for " + a.sought(tool)
	}
	return title
}
