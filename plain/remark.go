package plain

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
)

// A remark is about a passage: a comment that goes with the answer, or a question for a model.
type remark struct {
	asking bool
	prompt string
}

var (
	commentRemark  = remark{prompt: "Your comment."}
	questionRemark = remark{prompt: "Your question.", asking: true}
)

func (d *dialog) comment(start string) ending {
	said, ok := d.draft(commentRemark, start)
	if !ok {
		return quit
	}
	if strings.TrimSpace(said.Text) != "" {
		d.kept.Comments = append(d.kept.Comments, said)
		d.say("Comment %d is kept, and goes with your answer.", len(d.kept.Comments))
	}
	d.dropDraft()
	return again
}

func (d *dialog) askModel(start string) ending {
	said, ok := d.draft(questionRemark, start)
	if !ok {
		return quit
	}
	if strings.TrimSpace(said.Text) != "" {
		aside, _, err := d.session.Ask(d.Gate.ID, said)
		if err != nil {
			d.say("No reply: %v", err)
			return again // with the draft kept, for another try
		}
		d.say("%s replies:\n%s", aside.Model, indented(aside.Reply))
	}
	d.dropDraft()
	return again
}

// draft has the operator type a remark, or finish a half-typed one of the same kind.
// It is not ok at the end of input.
func (d *dialog) draft(kind remark, start string) (said gates.Comment, ok bool) {
	if d.kept.Draft == nil || d.kept.Asking != kind.asking {
		passage, ok := d.passage()
		if !ok {
			return gates.Comment{}, false
		}
		d.kept.Draft = &passage
		d.kept.Asking = kind.asking
	}
	d.kept.Draft.Text = strings.TrimSpace(d.kept.Draft.Text + "\n" + start)
	if !d.text(kind.prompt, &d.kept.Draft.Text) {
		return gates.Comment{}, false
	}
	return *d.kept.Draft, true
}

// passage asks until the operator quotes a view, and returns a comment with no text yet.
func (d *dialog) passage() (gates.Comment, bool) {
	for {
		quote, ok := d.read("First, which passage? Give a few of its words, or leave it empty for the whole> ")
		if !ok {
			return gates.Comment{}, false
		}
		trial := gates.Comment{Quote: strings.TrimSpace(quote), Text: "?"} // Place refuses one without text
		if d.Gate.Place(&trial) == nil {
			return d.whichMention(trial)
		}
		d.say("No view has those words.")
	}
}

// whichMention asks which passage a placed comment is about, if several have its words. It
// returns the comment without its text. A piped script cannot know that the question will come, and
// would lose its next lines to it, so its comment is about them all.
func (d *dialog) whichMention(c gates.Comment) (gates.Comment, bool) {
	view := d.Gate.Views[slices.IndexFunc(d.Gate.Views, func(v gates.View) bool { return v.ID == c.View })]
	for count := view.Mentions(c.Quote); d.typed && c.Quote != "" && count > 1; {
		reply, ok := d.read(fmt.Sprintf("%d passages say that. Which, from 1 to %d? For all, leave it empty> ", count, count))
		if !ok {
			return gates.Comment{}, false
		}
		reply = strings.TrimSpace(reply)
		i, isNumber := position(reply, count)
		if isNumber {
			c.Nth = i + 1
		}
		if reply == "" || isNumber && d.Gate.Place(&c) == nil {
			break
		}
	}
	c.Text = ""
	return c, true
}

func (d *dialog) dropDraft() {
	d.kept.Draft = nil
	d.save()
}

func (d *dialog) deleteComment(number string) {
	i, ok := position(number, len(d.kept.Comments))
	if !ok {
		d.say("There is no such comment.")
		return
	}
	d.kept.Comments = slices.Delete(d.kept.Comments, i, i+1)
	d.save()
}
