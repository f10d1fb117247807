package tui

// formArea is all of the form's box that is nothing more particular.
const formArea part = "form"

// click moves the focus to what is clicked, and selects it. It never answers.
func (g *gateScreen) click(msg clickMsg) reaction {
	g.keyboard.recordOther()
	switch {
	case !g.listening() || msg.part == "":
		return reaction{}
	case g.help != nil:
		return reaction{forPane: true}
	case g.desk.composing:
		g.desk.editor.update(msg) // the passage stays the one that the remark is about
		return reaction{}
	case msg.inPane():
		g.reading = true
		return reaction{forPane: true}
	}
	g.pane.dropPrompts()
	g.reading = false
	g.form.click(msg)
	g.showSelected()
	return reaction{}
}
