package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/safetext"
)

func (in *invocation) answerCommand() *cobra.Command {
	var settings app.Settings
	var gate, text, commentsFile string
	cmd := &cobra.Command{
		Use: "answer ID --gate GATE [CHOICE...]", GroupID: runGroup,
		Args: takes(1, -1, "a session id and the choice"), ValidArgsFunction: in.completeSession,
		Short: "Answer a gate without the app, and run on to the next",
		Long: "Records an answer, runs on to the next gate and prints one JSON object. It has to trust that a\n" +
			"person is behind it, so the record marks the answer as headless.",
		Example: "  gatehouse answer 1a2b3c4d --gate 5e6f7a8b9c0d approve\n" +
			"  gatehouse answer 1a2b3c4d --gate 5e6f7a8b9c0d request-changes --text 'Drop the cache.'",
		RunE: func(cmd *cobra.Command, args []string) error {
			if gate == "" {
				return badUsage("--gate is missing: give the id of the gate, which `gatehouse resume ID --json` shows")
			}
			comments, err := readComments(commentsFile)
			if err != nil {
				return err
			}
			answer := gates.Answer{Gate: gate, Choices: args[1:], Text: typed(text), Comments: comments, Via: gates.ViaHeadless}
			e, err := in.app.Answer(cmd.Context(), args[0], answer, settings)
			// Once a session has run, what follows is JSON even at a terminal.
			if ran := e.Session != ""; ran && !in.headless() {
				in.json = true
			}
			return in.finish(cmd.Context(), e, err)
		},
	}
	set := cmd.Flags()
	set.StringVar(&gate, "gate", "", "the id of the `GATE` that this answers")
	set.StringVar(&text, "text", "", "the `TEXT` for a choice that needs it")
	set.StringVar(&commentsFile, "comments", "", "a JSON `FILE` of comments, as [{view, quote, text}]; - is standard input")
	set.BoolVar(&settings.Pause, "pause", false, "then open a gate at the next point where the session can be steered")
	addSettingsFlags(set, &settings)
	return cmd
}

func typed(text string) string { return strings.TrimSpace(safetext.Clean(text)) }

// readComments returns none if no file is named.
func readComments(path string) ([]gates.Comment, error) {
	if path == "" {
		return nil, nil
	}
	f, err := readArgument(path)
	if err != nil {
		return nil, err
	}
	var comments []gates.Comment
	if err := decodeStrictly(f.Text, &comments); err != nil {
		return nil, gates.Errorf("bad_input", `%s must hold one JSON list such as [{"view": "design", "quote": "its words", "text": "your comment"}]`, path)
	}
	for i, c := range comments {
		comments[i].Quote = safetext.Clean(c.Quote)
		comments[i].Text = typed(c.Text)
	}
	return comments, nil
}
