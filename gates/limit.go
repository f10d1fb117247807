package gates

import "fmt"

// Limit says how many choices the gate takes, such as "2 to 8". It is "" if any number will do.
func (g Gate) Limit() string {
	most := len(g.Choices)
	if g.Most > 0 {
		most = min(most, g.Most)
	}
	switch {
	case g.Least == 0 && most == len(g.Choices):
		return ""
	case g.Least == 0:
		return fmt.Sprintf("at most %d", most)
	case g.Least == most:
		return fmt.Sprintf("exactly %d", most)
	}
	return fmt.Sprintf("%d to %d", g.Least, most)
}

// Allows reports whether a number of choices is within the gate's Limit.
func (g Gate) Allows(n int) bool { return n >= g.Least && (g.Most == 0 || n <= g.Most) }
