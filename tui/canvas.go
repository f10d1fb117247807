package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/render"
)

const (
	// A box has a line of border above it and one below.
	borderLines  = 2
	minBoxHeight = borderLines + 1
)

// A canvas is the size and colours of the terminal, or of a part of it.
type canvas struct {
	width, height int
	theme         render.Theme
}

// follow keeps the canvas in step with the terminal, and takes the keys that work everywhere.
func (c *canvas) follow(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if key.Matches(msg, keys.interrupt) {
			return tea.Quit
		}
		if key.Matches(msg, keys.suspend) {
			return tea.Suspend
		}
	case tea.WindowSizeMsg:
		c.width = msg.Width
		c.height = msg.Height
	case tea.BackgroundColorMsg:
		c.theme.Light = !msg.IsDark()
	}
	return nil
}

// less returns the room that is left for boxes, once a header or a footer has taken some lines.
func (c canvas) less(lines int) canvas {
	c.height = max(c.height-lines, minBoxHeight)
	return c
}

// inside returns the room within a box that fills the canvas.
func (c canvas) inside() canvas {
	c.width -= render.BoxPadding
	c.height -= borderLines
	return c
}

// view makes a whole screen of the lines, and cuts what does not fit.
func (c canvas) view(lines []string) tea.View {
	lines = atMost(lines, c.height)
	for i, line := range lines {
		lines[i] = render.Fit(line, c.width)
	}
	v := tea.NewView(strings.Join(lines, "\n"))
	v.AltScreen = true
	v.MouseMode = tea.MouseModeCellMotion
	return v
}

// sideBySide joins two boxes of the same height.
func sideBySide(left, right []string) []string {
	lines := make([]string, len(left))
	for i := range lines {
		lines[i] = left[i] + right[i]
	}
	return lines
}

// atMost returns the first n lines, or all of them if there are fewer.
func atMost(lines []string, n int) []string { return lines[:min(len(lines), n)] }

// atLeast returns the lines, with blank ones after them if there are fewer than n.
func atLeast(lines []string, n int) []string {
	return slices.Concat(lines, make([]string, max(n-len(lines), 0)))
}

// clamp keeps n from low to high. Where those two cross, low wins.
func clamp(n, low, high int) int { return max(min(n, high), low) }

// firstShown returns where a window on a list starts, with the cursor near its middle.
func firstShown(cursor, count, height int) int { return clamp(cursor-height/2, 0, count-height) }
