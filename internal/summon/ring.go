package summon

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"gatehouse/internal/shell"
	"gatehouse/safetext"
)

// Bell returns what sounds a terminal's bell, and sends a desktop notice where the terminal has
// those. It is "" if the user has turned that off.
func Bell(env shell.Env, message string) string {
	if env.Get("GATEHOUSE_BELL") == "off" {
		return ""
	}
	return "\a\x1b]9;gatehouse: " + safetext.Line(message) + "\x1b\\"
}

// ring draws nothing, since the terminal is the agent's.
func (c Call) ring() {
	bell := Bell(c.Env, c.Message)
	if bell == "" {
		return
	}
	terminal, err := os.OpenFile(c.terminalAbove(), os.O_WRONLY|noControl, 0)
	if err != nil {
		return // an editor's panel or a server has none
	}
	defer terminal.Close()
	_, _ = terminal.WriteString(bell)
}

// terminalAbove returns the terminal of this process, or else of the shell or the agent that started it, or "".
func (c Call) terminalAbove() string {
	const generations = 3
	ps, err := c.Env.LookPath("ps")
	if err != nil {
		return "/dev/tty"
	}
	pid := strconv.Itoa(os.Getpid())
	for range generations {
		out, _ := exec.Command(ps, "-o", "ppid=", "-o", "tty=", "-p", pid).Output() // a process that has gone has no line
		parent, terminal, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		terminal = strings.Trim(terminal, " ?")
		if terminal != "" {
			return filepath.Join("/dev", terminal)
		}
		pid = parent
	}
	return ""
}
