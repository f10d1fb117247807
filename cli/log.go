package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/render"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
	"gatehouse/tui"
)

func (in *invocation) logCommand() *cobra.Command {
	var brief bool
	var key string
	cmd := &cobra.Command{
		Use: "log [ID]", GroupID: lookGroup, Args: takes(0, 1, "one session id"), ValidArgsFunction: in.completeSession,
		Short: "Show every step of a session: prompt, reply, model, time and tokens",
		Long: "Without ID it takes the project's only session, or the latest.\n" +
			"At a terminal, a log that is longer than the screen opens in the viewer. Piped, it is plain text.",
		Example: "  gatehouse log\n  gatehouse log 1a2b3c4d --brief\n  gatehouse log 1a2b3c4d --step design/1/candidate/c1",
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := in.namedOrLatest(args)
			if err != nil {
				return err
			}
			log, err := history.ReadLog(in.app.Project().Store(), id, key)
			if err != nil {
				return err
			}
			if len(log.Steps) == 0 {
				return badUsage("session %s has no step %q; --brief lists its steps", id, key)
			}
			if brief {
				log.Abridge()
			}
			if in.json {
				printJSON(log)
				return nil
			}
			return in.showLog(cmd.Context(), log)
		},
	}
	cmd.Flags().BoolVar(&brief, "brief", false, "leave out the prompts, replies and tool results")
	cmd.Flags().StringVar(&key, "step", "", "show only the steps at and under this `KEY`")
	return cmd
}

// showLog pages a log that would scroll past, and prints any other.
func (in *invocation) showLog(ctx context.Context, log history.Log) error {
	text := logText(log)
	if !in.lingers() || fitsScreen(text) {
		_, err := fmt.Print(text)
		return err
	}
	header := render.Header{Workflow: "log", Title: log.Workflow + " session " + log.Session, Usage: log.Usage}
	views := []gates.View{{ID: logViewID, Title: "Log", Kind: gates.TextView, Text: text}, stepsView(log), costView(log)}
	return terminalFailed(tui.Show(in.terminal(), header, views, ctx.Done()))
}

const logViewID = "log"

// fitsScreen reports whether text can be printed whole, with a line left for the shell's prompt.
func fitsScreen(text string) bool {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == 0 {
		return true
	}
	for line := range strings.Lines(text) {
		height -= max(ansi.StringWidth(line)-1, 0)/width + 1
		if height < 1 {
			return false
		}
	}
	return true
}

// stepsView is an index to the log: each row leads to its step's line.
func stepsView(log history.Log) gates.View {
	v := gates.Table("steps", "Steps", "Time", "Step", "Kind")
	for _, s := range log.Steps {
		line, _ := stepLines(s)
		v.Rows = append(v.Rows, gates.Row{
			Cells:  []string{s.Time.Local().Format(time.TimeOnly), s.Key, s.Type},
			Detail: markdown.Inline(line),
			Links:  []gates.Link{{View: logViewID, Row: line}},
		})
	}
	return v
}

func costView(log history.Log) gates.View {
	var page markdown.Page
	rows := [][]string{{"Purpose", "Calls", "Tokens in", "Cached", "Tokens out", "Cost"}}
	for _, s := range withTotal(log) {
		rows = append(rows, []string{
			s.Purpose, strconv.Itoa(s.Calls), gates.Tokens(s.InputTokens), gates.Tokens(s.CachedTokens), gates.Tokens(s.OutputTokens), s.Cost(),
		})
	}
	page.Table(rows...)
	page.Paragraph(caveat(log.Usage))
	return gates.Markdown("cost", "Cost", page.String())
}

func withTotal(log history.Log) engine.Spending {
	return append(slices.Clone(log.Spending), engine.Spend{Purpose: "Total", Usage: log.Usage})
}

// caveat says what keeps the figures from being a bill, or is "".
func caveat(u gates.Usage) string {
	switch {
	case u.Scripted:
		return "Some or all of these replies were scripted."
	case u.Estimated:
		return "A service gave no count for some calls, so their tokens are estimates."
	}
	return ""
}

// stepLines returns a step's own line, and the sections under it.
func stepLines(s history.Step) (line, sections string) {
	about, sections := describeStep(s)
	if s.Void {
		about = "(set aside) " + about
	}
	line = fmt.Sprintf("%s  %-8s %s  %s", s.Time.Local().Format(time.DateTime), s.Type, safetext.Line(s.Key), safetext.Line(about))
	return strings.TrimRight(line, " "), sections
}

func logText(log history.Log) string {
	var b strings.Builder
	for _, s := range log.Steps {
		line, sections := stepLines(s)
		b.WriteString(line + "\n" + sections)
	}
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\nPURPOSE\tCALLS\tTOKENS IN\tOF WHICH CACHED\tTOKENS OUT\tCOST")
	for _, s := range withTotal(log) {
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%s\n",
			safetext.Line(s.Purpose), s.Calls, s.InputTokens, s.CachedTokens, s.OutputTokens, s.Cost())
	}
	if note := caveat(log.Usage); note != "" {
		fmt.Fprintln(w, note)
	}
	_ = w.Flush() // a builder takes anything
	return b.String()
}

// describeStep returns the end of a step's line, and the sections under it.
func describeStep(s history.Step) (about, sections string) {
	switch {
	case s.Exchange != nil:
		took := time.Duration(s.Millis) * time.Millisecond
		u := s.Usage
		about = fmt.Sprintf("%s · %s · %s · %d in, %d out · cost %s", s.Role, s.Model, took, u.InputTokens, u.OutputTokens, u.Cost())
		return about, callSections(s.Exchange)
	case s.ToolUse != nil:
		return s.Tool, section("result", s.Result)
	case s.Answer != nil:
		return strings.Join(s.Answer.Choices, ", ") + " (" + s.Answer.Via + ")", section("text", s.Answer.Feedback())
	case s.Aside != nil:
		return s.Text, section("question", s.Aside.Question.String()) + section("reply", s.Aside.Reply)
	case s.Gate != "":
		return s.Gate + " " + s.Text, ""
	}
	return s.Text, ""
}

var promptTitles = map[string]string{llm.System: "system prompt", llm.User: "prompt"}

func callSections(e *agent.Exchange) string {
	var b strings.Builder
	for _, m := range e.Sent {
		title := promptTitles[m.Role]
		if e.Follows != "" {
			title += ", following " + safetext.Line(e.Follows)
		}
		b.WriteString(section(title, m.Content))
	}
	b.WriteString(section("reply", e.Reply))
	for _, c := range e.Calls {
		b.WriteString(section("tool call", c.Name+" "+c.Arguments))
	}
	b.WriteString(section("faults", strings.Join(e.Faults, "\n")))
	return b.String()
}

// section sets text behind a bar, which keeps a reply from passing for a line of the log.
func section(title, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("  %s\n  │ %s\n", title, strings.ReplaceAll(strings.TrimSpace(safetext.Clean(text)), "\n", "\n  │ "))
}
