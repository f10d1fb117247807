package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/internal/app/history"
	"gatehouse/safetext"
)

func (in *invocation) logCommand() *cobra.Command {
	var brief bool
	var key string
	cmd := &cobra.Command{
		Use: "log ID", GroupID: lookGroup, Args: takes(1, 1, "one session id"), ValidArgsFunction: in.completeSession,
		Short:   "Show every step of a session: prompt, reply, model, time and tokens",
		Example: "  gatehouse log 1a2b3c4d --brief\n  gatehouse log 1a2b3c4d --step design/1/candidate/c1 | less",
		RunE: func(_ *cobra.Command, args []string) error {
			log, err := history.ReadLog(in.app.Project().Store(), args[0], key)
			if err != nil {
				return err
			}
			if len(log.Steps) == 0 {
				return badUsage("session %s has no step %q; --brief lists its steps", args[0], key)
			}
			if brief {
				log.Abridge()
			}
			if in.json {
				printJSON(log)
				return nil
			}
			return printLog(log)
		},
	}
	cmd.Flags().BoolVar(&brief, "brief", false, "leave out the prompts, replies and tool results")
	cmd.Flags().StringVar(&key, "step", "", "show only the steps at and under this `KEY`")
	return cmd
}

func printLog(log history.Log) error {
	for _, s := range log.Steps {
		about, sections := describeStep(s)
		if s.Void {
			about = "(set aside) " + about
		}
		line := fmt.Sprintf("%s  %-8s %s  %s", s.Time.Local().Format(time.DateTime), s.Type, safetext.Line(s.Key), safetext.Line(about))
		fmt.Print(strings.TrimRight(line, " ") + "\n" + sections)
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\nPURPOSE\tCALLS\tTOKENS IN\tOF WHICH CACHED\tTOKENS OUT\tCOST")
	for _, s := range append(log.Spending, engine.Spend{Purpose: "Total", Usage: log.Usage}) {
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%s\n",
			safetext.Line(s.Purpose), s.Calls, s.InputTokens, s.CachedTokens, s.OutputTokens, s.Cost())
	}
	switch {
	case log.Usage.Scripted:
		fmt.Fprintln(w, "Some or all of these replies were scripted.")
	case log.Usage.Estimated:
		fmt.Fprintln(w, "A service gave no count for some calls, so their tokens are estimates.")
	}
	return w.Flush()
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
