package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode/utf16"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/safetext"
)

// A report is the one JSON object that a headless command prints.
type report struct {
	Session  *string         `json:"session"`
	Workflow *string         `json:"workflow"`
	Project  *string         `json:"project"`
	Parent   *string         `json:"parent"`
	Next     *string         `json:"next"`
	Status   gates.Status    `json:"status"`
	Gate     *gates.Gate     `json:"gate"`
	Result   json.RawMessage `json:"result"`
	Files    []string        `json:"files"`
	Error    *string         `json:"error"`
	Message  *string         `json:"message"`
	Summary  *string         `json:"summary"`
	Usage    gates.Usage     `json:"usage"`
	// AlternativeN is present, as null, only when solution fails.
	AlternativeN json.RawMessage `json:"alternative_n,omitempty"`
}

func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// orEmpty keeps a list from being printed as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func newReport(s gates.State, message string) report {
	r := report{
		Session:  orNull(s.Session),
		Workflow: orNull(s.Workflow),
		Parent:   orNull(s.Parent),
		Status:   s.Status,
		Gate:     s.Gate,
		Result:   s.Outcome.Result,
		Files:    orEmpty(s.Files),
		Message:  orNull(message),
		Summary:  orNull(s.Outcome.Summary),
		Usage:    s.Usage,
	}
	if s.Next != nil {
		r.Next = &s.Next.Session
	}
	if s.Err != nil {
		r.Error = &s.Err.Code
		if s.Workflow == app.MainWorkflow && s.Status == gates.Failed {
			r.AlternativeN = json.RawMessage("null")
		}
	}
	return r
}

// printJSON escapes more than JSON must, so that its output is safe on a terminal.
func printJSON(value any) {
	var data bytes.Buffer
	e := json.NewEncoder(&data)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	if err := e.Encode(value); err != nil {
		panic(err) // every value printed is plain data
	}
	var out strings.Builder
	for _, r := range data.String() {
		if !safetext.Unsafe(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	fmt.Print(out.String())
}

func warn(message string) { fmt.Fprintln(os.Stderr, "gatehouse: "+safetext.Clean(message)) }

func (in *invocation) printReport(e app.Ending) {
	message := in.whatNext(e)
	if e.Demo {
		message += " The demo project is in " + e.Project
	}
	r := newReport(e.State, strings.TrimSpace(e.Note+" "+message))
	r.Project = &e.Project
	r.Files = orEmpty(in.filesWritten(e))
	printJSON(r)
	if e.Status == gates.Failed && !in.json {
		warn(message)
	}
}

func (in *invocation) whatNext(e app.Ending) string {
	if e.Over && e.Next == nil {
		return e.Outcome.Message
	}
	program := in.program(e.Project)
	switch {
	case e.Over:
		return fmt.Sprintf("%s A %s session has been started for this: `%s resume %s`.",
			e.Outcome.Message, e.Next.Workflow, program, e.Next.Session)
	case e.Status == gates.Waiting && e.Gate.NeedsPerson:
		return fmt.Sprintf("Only a person at a terminal may answer: `%s resume %s`.", program, e.Session)
	case e.Status == gates.Waiting:
		answer := program + " answer " + e.Session + " --gate " + e.Gate.ID + " CHOICE"
		return fmt.Sprintf("A person must answer: `%s`, or `%s resume %s` at a terminal.", answer, program, e.Session)
	case e.Unsaved:
		return e.Err.Message + "."
	case e.Status == gates.Failed:
		return fmt.Sprintf("%s. The session is saved: `%s resume %s`.", strings.TrimSuffix(e.Err.Message, "."), program, e.Session)
	}
	return fmt.Sprintf("The session is saved: `%s resume %s`.", program, e.Session)
}

// tell reports on a command that runs no workflow.
func (in *invocation) tell(message string, files []string) error {
	in.closeWindow()
	if in.json {
		printJSON(newReport(gates.State{Status: gates.Done, Files: files}, message))
		return nil
	}
	_, err := fmt.Println(safetext.Clean(strings.Join(append([]string{message}, files...), "\n  ")))
	return err
}
