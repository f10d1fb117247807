package gates

import (
	"slices"
	"strconv"
	"strings"
)

func invalid(format string, args ...any) error { return Errorf("invalid_answer", format, args...) }

// PersonRequired is the code of the refusal of any other answer to a gate that NeedsPerson.
const PersonRequired = "person_required"

// Validate returns an error that says why a is not an answer to g, if so.
func (g Gate) Validate(a Answer) error {
	if a.Gate != g.ID {
		return Errorf("stale_answer", "gate %q is not open; the open gate is %s (%s)", a.Gate, g.ID, g.Title)
	}
	if g.NeedsPerson && !AtTerminal(a.Via) {
		return Errorf(PersonRequired, "this gate takes an answer only from a person at a terminal")
	}
	ids := make([]string, len(g.Choices))
	for i, c := range g.Choices {
		ids[i] = c.ID
	}
	if !g.Multiple && len(a.Choices) != 1 {
		return invalid("this gate takes exactly one of: %s", strings.Join(ids, ", "))
	}
	if AtTerminal(a.Via) && !g.Allows(len(a.Choices)) {
		return invalid("this gate takes %s of: %s", g.Limit(), strings.Join(ids, ", "))
	}
	takesText := false
	for n, id := range a.Choices {
		i := slices.Index(ids, id)
		switch {
		case i < 0:
			return invalid("%q is not a choice at this gate; it takes: %s", id, strings.Join(ids, ", "))
		case slices.Contains(a.Choices[:n], id):
			return invalid("%q is given twice", id)
		}
		choice := g.Choices[i]
		if err := choice.validate(a); err != nil {
			return err
		}
		takesText = takesText || choice.TakesText()
	}
	if a.Text != "" && !takesText {
		return invalid("this choice takes no text, so yours would be lost: leave out --text")
	}
	return nil
}

// validate checks the text that goes with the choice.
func (c Choice) validate(a Answer) error {
	text := strings.TrimSpace(a.Text)
	commentsStandIn := c.Feedback && len(a.Comments) > 0
	if c.NeedsText && text == "" && !commentsStandIn {
		return invalid("%q needs text: add --text", c.ID)
	}
	if c.Above != nil {
		if n, ok := ParseAmount(text); !ok || n <= *c.Above {
			return invalid("give one number that is more than the %s already spent", strconv.FormatFloat(*c.Above, 'f', -1, 32))
		}
	}
	if c.Most > 0 {
		if n, _ := strconv.Atoi(text); n < 1 || n > c.Most {
			return invalid("give a whole number from 1 to %d", c.Most)
		}
	}
	return nil
}

// Place returns an error unless the comment is about something that g shows. A
// comment that names no view gets the first that holds its quote.
func (g Gate) Place(c *Comment) error {
	if strings.TrimSpace(c.Text) == "" {
		return invalid("a comment has no text")
	}
	var ids []string
	for _, v := range g.Views {
		ids = append(ids, v.ID)
		meant := c.View == "" || c.View == v.ID
		if meant && v.says(c.Quote) {
			c.View = v.ID
			return v.tellApart(c)
		}
	}
	if c.View != "" && !slices.Contains(ids, c.View) {
		return invalid("a comment names the view %q, and this gate has: %s", c.View, strings.Join(ids, ", "))
	}
	return invalid("a comment quotes %q, and the view does not say that; copy its words, or leave the quote empty", c.Quote)
}

// says reports whether a view, or a note that is pinned to it, has some words in any spelling.
func (v View) says(quote string) bool {
	letters := Letters(quote)
	has := func(text string) bool { return strings.Contains(Letters(text), letters) }
	return has(v.Words()) || slices.ContainsFunc(v.Pins, func(pin Pin) bool { return has(pin.Text) })
}
