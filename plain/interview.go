package plain

import (
	"context"
	"slices"
	"strings"

	"gatehouse/internal/interview"
)

// The lines that leave a question. They start with a full stop, so that any word can be an answer.
const (
	backLine  = ".back"
	quitLine  = ".quit"
	clearLine = ".clear"
)

// Questions puts an interview in lines.
type Questions struct {
	ctx      context.Context
	prompter *Prompter
}

// Questions returns a front end for an interview, whose work ends when ctx does.
func (p *Prompter) Questions(ctx context.Context) Questions { return Questions{ctx: ctx, prompter: p} }

// Ask puts one question. The end of input answers nothing.
func (q Questions) Ask(turn interview.Turn) interview.Reply {
	p := q.prompter
	if turn.Spends {
		p.hush()
	}
	if turn.Problem != "" {
		p.say("Warning: %s", turn.Problem)
	}
	p.say("\n%s", strings.TrimSpace(turn.Title+"\n"+turn.About))
	if len(turn.Options) > 0 {
		return q.choose(turn)
	}
	return q.input(turn)
}

// Wait does the work, and prints what it says.
func (q Questions) Wait(work interview.Work) interview.Move {
	q.prompter.say("%s.", work.Title)
	work.Do(q.ctx, func(line string) { q.prompter.say("  %s", line) })
	if q.ctx.Err() != nil {
		return interview.Quit
	}
	return interview.Onward
}

// read returns a line, or the move that the operator makes in its place.
func (q Questions) read(prompt string) (string, interview.Move) {
	line, ok := q.prompter.read(prompt)
	switch {
	case !ok || line == quitLine:
		return "", interview.Quit
	case line == backLine:
		return "", interview.Back
	}
	return line, interview.Onward
}

func (q Questions) choose(turn interview.Turn) interview.Reply {
	for i, o := range turn.Options {
		parts := slices.DeleteFunc([]string{o.Label, o.Note, o.More}, func(part string) bool { return part == "" })
		q.prompter.say("  %d. %s", i+1, strings.Join(parts, ". "))
	}
	usual := -1
	prompt := "Number, b to go back, or q to quit> "
	if !turn.Spends {
		usual = max(turn.Labelled(turn.Text), 0)
		q.prompter.say("An empty line takes %d.", usual+1)
	}
	for {
		line, move := q.read(prompt)
		line = strings.TrimSpace(line)
		picked, isNumber := position(line, len(turn.Options))
		switch {
		case move != interview.Onward:
			return interview.Reply{Move: move, Text: turn.Text}
		case line == "b":
			return interview.Reply{Move: interview.Back, Text: turn.Text}
		case line == "q":
			return interview.Reply{Move: interview.Quit, Text: turn.Text}
		case line == "":
			picked = usual
		case !isNumber:
			picked = turn.Labelled(line)
		}
		if picked >= 0 {
			return interview.Reply{Picked: picked, Text: turn.Options[picked].Label}
		}
		q.prompter.say("Give a number from 1 to %d.", len(turn.Options))
	}
}

// input asks until the text passes its check.
func (q Questions) input(turn interview.Turn) interview.Reply {
	q.prompter.say("A line that says only %s goes back, and %s quits.", backLine, quitLine)
	read := q.line
	if turn.Lines {
		read = q.lines
	}
	for {
		reply := read(turn.Question)
		problem := turn.Fault(reply.Text)
		if reply.Move != interview.Onward || problem == "" {
			return reply
		}
		q.prompter.say("Not taken: %s", problem)
	}
}

func (q Questions) line(question interview.Question) interview.Reply {
	if question.Text != "" {
		q.prompter.say("An empty line takes %s, and %s takes nothing.", question.Text, clearLine)
	}
	line, move := q.read("> ")
	switch line {
	case "":
		line = question.Text
	case clearLine:
		line = ""
	}
	return interview.Reply{Move: move, Text: line}
}

func (q Questions) lines(question interview.Question) interview.Reply {
	text := question.Text
	q.prompter.say("End with a line that has only a full stop.")
	if text != "" {
		q.prompter.say("You go on from this text; a line that says only %s drops it:\n%s", clearLine, text)
	}
	for {
		line, move := q.read("")
		switch {
		case move != interview.Onward || line == ".":
			return interview.Reply{Move: move, Text: text}
		case line == clearLine:
			text = ""
		default:
			text = strings.TrimPrefix(text+"\n"+line, "\n")
		}
		if question.Keep != nil {
			question.Keep(text)
		}
	}
}
