package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/history"
)

func (in *invocation) resumeCommand() *cobra.Command {
	var settings app.Settings
	cmd := &cobra.Command{
		Use: "resume [ID]", GroupID: runGroup, Args: takes(0, 1, "one session id"), ValidArgsFunction: in.completeSession,
		Short: "Go on with a session from where it stands",
		Long: "Goes on with a session. No finished call is made again, and no answered gate is asked again.\n" +
			"Without ID it takes the only unfinished session, or asks which.",
		Example: "  gatehouse resume\n  gatehouse resume 1a2b3c4d --model NAME",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return in.resume(cmd.Context(), args[0], settings)
			}
			id, err := in.findUnfinished(cmd.Context())
			if err != nil || id == "" {
				return err
			}
			return in.resume(cmd.Context(), id, settings)
		},
	}
	cmd.Flags().BoolVar(&settings.Pause, "pause", false, "open a gate at the next point where a design, council or solve session can be steered")
	addSettingsFlags(cmd.Flags(), &settings)
	return cmd
}

func (in *invocation) resume(ctx context.Context, id string, settings app.Settings) error {
	e, err := in.app.Resume(ctx, id, settings)
	return in.finish(ctx, e, err)
}

// findUnfinished returns "" if the operator leaves the picker.
func (in *invocation) findUnfinished(ctx context.Context) (string, error) {
	states, err := history.List(in.app.Project().Store())
	if err != nil {
		return "", err
	}
	question := gates.Gate{Title: "Which session?", Why: "More than one is unfinished."}
	var ids []string
	for _, s := range history.Unfinished(states) {
		ids = append(ids, s.Session)
		label := fmt.Sprintf("%s · %s · %s · %s", s.Title, s.Status, ago(s.Updated), s.Session)
		next := s.Workflow + ": " + history.Standing(s)
		question.Choices = append(question.Choices, gates.Choice{ID: s.Session, Label: label, Next: next})
	}
	switch {
	case len(ids) == 0:
		return "", gates.Errorf("session_not_found", "%s has no unfinished session; `gatehouse list` shows them all", in.app.Project().Root)
	case len(ids) == 1:
		return ids[0], nil
	case in.headless():
		return "", gates.Errorf("session_ambiguous", "%d sessions are unfinished; name one of: %s", len(ids), strings.Join(ids, ", "))
	}
	return in.pick(ctx, question)
}

// namedOrLatest returns the id among the arguments, or else that of the latest session.
func (in *invocation) namedOrLatest(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	states, err := history.List(in.app.Project().Store())
	if err != nil {
		return "", err
	}
	if len(states) == 0 {
		return "", gates.Errorf("session_not_found", "%s has no session yet; `gatehouse new` starts one", in.app.Project().Root)
	}
	latest := states[0].Session
	if len(states) > 1 && !in.json {
		in.warn(fmt.Sprintf("this is %s, the latest of %d sessions; `gatehouse list` shows them all", latest, len(states)))
	}
	return latest, nil
}

func (in *invocation) rewindCommand() *cobra.Command {
	var settings app.Settings
	var gate string
	cmd := &cobra.Command{
		Use: "rewind ID", GroupID: runGroup, Args: takes(1, 1, "one session id"), ValidArgsFunction: in.completeSession,
		Short: "Go back to an earlier gate, and answer it differently",
		Long: "Reopens a gate that you have answered. Work from before it is reused. Later work stays readable in\n" +
			"`show` and `log`, what it cost stays counted, and the files that it wrote are put back. `solve` asks first.",
		Example: "  gatehouse rewind 1a2b3c4d\n  gatehouse rewind 1a2b3c4d --gate 5e6f7a8b9c0d --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := in.app.Rewind(cmd.Context(), args[0], gate, settings)
			return in.finish(cmd.Context(), e, err)
		},
	}
	cmd.Flags().StringVar(&gate, "gate", "", "the id of the `GATE` to go back to (default: ask)")
	addSettingsFlags(cmd.Flags(), &settings)
	return cmd
}

func (in *invocation) rmCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "rm ID", GroupID: lookGroup, Args: takes(1, 1, "one session id"), ValidArgsFunction: in.completeSession,
		Short: "Delete a session; the files that it wrote stay", Example: "  gatehouse rm 1a2b3c4d",
		Long: "Deletes a session. The files that it wrote stay. An unfinished solve first applies the steps that passed.",
		RunE: func(cmd *cobra.Command, args []string) error {
			message, err := in.app.Remove(cmd.Context(), args[0], force)
			if err != nil {
				return err
			}
			return in.tell(message, nil)
		},
	}
	cmd.Flags().BoolVarP(&force, "force", "f", false, "at a terminal, do not ask about a session that is unfinished")
	return cmd
}
