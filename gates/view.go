package gates

import (
	"regexp"
	"strings"
	"unicode"
)

// The kinds of view.
const (
	MarkdownView = "markdown"
	TableView    = "table"
	DiffView     = "diff"
	// ColumnsView sets markdown side by side: each row has a cell for each column.
	ColumnsView = "columns"
	GraphView   = "graph"
	// TextView is shown line for line, such as a command's output.
	TextView = "text"
)

// A View is one way of looking at the thing to judge.
type View struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Kind  string `json:"kind"`
	// Text is markdown, plain text or a unified diff. A table shows it above its rows.
	Text string `json:"text,omitempty"`
	// Prose marks a diff whose lines are paragraphs, and Comments are those that
	// were made on its earlier side.
	Prose    bool      `json:"prose,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
	// Columns come most important first: a narrow table drops the last ones.
	Columns []string `json:"columns,omitempty"`
	Rows    []Row    `json:"rows,omitempty"`
	// At is the row that a table starts at.
	At    int   `json:"at,omitempty"`
	Nodes Plan  `json:"nodes,omitempty"`
	Pins  []Pin `json:"pins,omitempty"`
	// Sheet is nil unless the view is of slices that can be edited.
	Sheet *Sheet `json:"sheet,omitempty"`
}

// A Pin is a note, such as a checker's finding, that is shown beside the passage which it is about.
type Pin struct {
	// Label heads the note, and Text is markdown.
	Label string `json:"label"`
	Text  string `json:"text"`
	// Quote is words of the passage. A pin whose words are in no passage is about the whole view.
	Quote string `json:"quote,omitempty"`
}

// A Row is one line of a table. Detail is markdown that holds the whole row.
type Row struct {
	Cells  []string `json:"cells"`
	Detail string   `json:"detail"`
	Links  []Link   `json:"links,omitempty"`
}

// A Link leads to the row of a view whose first cell is Row.
type Link struct {
	View string `json:"view"`
	Row  string `json:"row"`
}

// Markdown returns a view of a document.
func Markdown(id, title, text string) View {
	return View{ID: id, Title: title, Kind: MarkdownView, Text: text}
}

// Table returns a view with no rows yet.
func Table(id, title string, columns ...string) View {
	return View{ID: id, Title: title, Kind: TableView, Columns: columns}
}

// SideBySide returns a view in columns, with no rows yet.
func SideBySide(id, title string, columns ...string) View {
	return View{ID: id, Title: title, Kind: ColumnsView, Columns: columns}
}

// Graph returns a view of the order of a plan.
func Graph(p Plan) View { return View{ID: "graph", Title: "Graph", Kind: GraphView, Nodes: p} }

// Add appends a row.
func (v *View) Add(detail string, cells ...string) {
	v.Rows = append(v.Rows, Row{Cells: cells, Detail: detail})
}

// Words returns all that a view of any kind says, as markdown.
func (v View) Words() string {
	var b strings.Builder
	b.WriteString(v.Text)
	for _, row := range v.Rows {
		if v.Kind != ColumnsView {
			b.WriteString("### " + strings.Join(row.Cells, " · ") + "\n\n" + strings.TrimSpace(row.Detail) + "\n\n")
			continue
		}
		for i, cell := range row.Cells[:min(len(row.Cells), len(v.Columns))] {
			b.WriteString("### " + v.Columns[i] + "\n\n" + strings.TrimSpace(cell) + "\n\n")
		}
	}
	for _, n := range v.Nodes {
		b.WriteString(n.String() + "\n\n")
	}
	return b.String()
}

// Letters reduces text to its letters and digits in lower case, so that a quote may
// differ in spacing, markup and our escapes, but not in words.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(text, "&lt;", ""))
}

var stress = regexp.MustCompile(`(^|[\s(])\*\*?([\pL\pN!][^*\n]*[^*\s]|[\pL\pN])\*\*?($|[\s).,:;])`)

// Unstressed drops the asterisks of bold and italic text.
func Unstressed(text string) string { return stress.ReplaceAllString(text, "$1$2$3") }
