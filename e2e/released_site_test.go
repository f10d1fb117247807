package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

// These marks stand for what differs from one site to the next.
const (
	projectMark = "$PROJECT"
	serviceMark = "$SERVICE"
	sessionMark = "$SESSION"
	gateMark    = "$GATE"
)

// A site is where a story is recorded or played: a project, a home folder and a model service.
// Unlike a world it starts empty, so a story owes nothing to today's sample project.
type site struct {
	testing.TB
	binary, home, dir, url string
	env                    []string
	routes                 *http.ServeMux
	// sessions holds the ids in the order that they were started in.
	sessions []string
}

func newSite(t testing.TB, binary string, models http.Handler) *site {
	root, err := filepath.EvalSymlinks(t.TempDir())
	succeeds(t, err)
	routes := http.NewServeMux()
	routes.Handle("POST /v1/", models)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s := &site{TB: t, binary: binary, home: filepath.Join(root, "home"), dir: filepath.Join(root, "project"), url: server.URL, routes: routes}
	s.env = []string{
		"HOME=" + s.home, "TMPDIR=" + s.home, "PATH=" + binDir, "LANG=C.UTF-8", "TZ=UTC", "GATEHOUSE_PROBE=none",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + root,
		"GIT_AUTHOR_DATE=2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z",
	}
	s.put("../home/.gitconfig", "[user]\nname = The Operator\nemail = operator@example.invalid\n", 0o644)
	return s
}

// offerSearch sets up a web search that has one reply.
func (s *site) offerSearch(reply string) {
	s.routes.HandleFunc("GET /search", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, reply) // a client that has gone fails its case
	})
	s.env = append(s.env, "GATEHOUSE_SEARCH_URL="+s.url)
}

// offerSandbox puts bubblewrap on the PATH. Only REQUIRE_SANDBOX makes its lack a failure.
func (s *site) offerSandbox() {
	s.env = append(s.env, "PATH="+binDir+":"+binDir+"/box")
	doctor := s.command(s.binary, "doctor")
	doctor.Dir = s.home
	report, _ := doctor.Output() // it finds fault with the lack of a model
	switch {
	case bytes.Contains(report, []byte("inside bubblewrap")):
	case os.Getenv("REQUIRE_SANDBOX") != "":
		s.Fatalf("%s", report)
	default:
		s.Skip("bubblewrap is not to be had")
	}
}

func (s *site) put(name, text string, mode fs.FileMode) {
	path := filepath.Join(s.dir, name)
	succeeds(s, os.MkdirAll(filepath.Dir(path), 0o755))
	succeeds(s, os.WriteFile(path, []byte(text), mode))
	succeeds(s, os.Chmod(path, mode)) // solve's snapshots cover modes, whatever the umask
}

func (s *site) get(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	succeeds(s, err)
	return string(data)
}

func memoryOf(session string) string {
	return "../home/.local/state/gatehouse/sessions/" + session + ".json"
}

// restore leaves what a crash after so many records would have.
func (s *site) restore(from *story, records int) {
	for name, f := range from.disk(records) {
		s.put(name, f.text, f.mode)
	}
	journals := map[int][]string{}
	for _, e := range from.Records[:records] {
		journals[e.Session] = append(journals[e.Session], e.Line)
	}
	for i, session := range from.Sessions[:len(journals)] {
		s.put(testkit.JournalOf(session.ID), strings.Join(journals[i+1], ""), 0o600)
		s.put(memoryOf(session.ID), s.local(session.Memory), 0o600)
		s.sessions = append(s.sessions, session.ID)
	}
}

func (s *site) local(text string) string {
	return strings.NewReplacer(projectMark, s.dir, serviceMark, s.url).Replace(text)
}

func (s *site) portable(text string) string {
	return strings.NewReplacer(s.dir, projectMark, s.url, serviceMark).Replace(text)
}

func (s *site) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), program, args...)
	cmd.Dir = s.dir
	cmd.Env = s.env
	return cmd
}

func (s *site) git(args ...string) {
	if out, err := s.command(filepath.Join(binDir, "git"), args...).CombinedOutput(); err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// A report is what a command printed.
type report struct {
	Session, Status, Next, Error, Message string
	Gate                                  struct {
		ID, Kind, Title string
		Choices         []struct{ ID, Text string }
	}

	exit    int
	printed string
}

func (r report) brief() string {
	return strings.Join(strings.Fields(fmt.Sprintln(r.Status, r.Gate.Kind, r.Gate.ID, r.Gate.Title, r.Error, r.Message)), " ")
}

func (s *site) gatehouse(args ...string) report {
	var stderr bytes.Buffer
	cmd := s.command(s.binary, args...)
	cmd.Stderr = &stderr
	stdout, runErr := cmd.Output()
	r := report{exit: cmd.ProcessState.ExitCode(), printed: string(stdout)}
	if err := json.Unmarshal(stdout, &r); err != nil {
		s.Fatalf("gatehouse %v printed no JSON (%v):\n%s%s", args, runErr, stdout, &stderr)
	}
	s.noteSessions()
	return r
}

// noteSessions adds those that the last command started.
func (s *site) noteSessions() {
	journals, err := filepath.Glob(filepath.Join(s.dir, testkit.JournalOf("*")))
	succeeds(s, err)
	var started []string
	for _, path := range journals {
		if id := filepath.Base(filepath.Dir(path)); !slices.Contains(s.sessions, id) {
			started = append(started, id)
		}
	}
	if len(started) > 1 {
		s.Fatalf("one command started the sessions %v, and a story cannot tell them apart", started)
	}
	s.sessions = append(s.sessions, started...)
}

// byHand does what the operator did before a command.
func (s *site) byHand(m move) {
	for _, e := range m.Edits {
		text := e.New
		if e.Old != "" {
			before, after, found := strings.Cut(s.get(e.Path), e.Old)
			if !found {
				s.Fatalf("%s lacks %q, which the operator edits", e.Path, e.Old)
			}
			text = before + e.New + after
		}
		s.put(e.Path, text, 0o644)
	}
	if m.Git != nil {
		s.git(m.Git...)
	}
}

// play makes a move. An answer goes to the gate that was shown last.
func (s *site) play(m move, shown report) report {
	s.byHand(m)
	return s.gatehouse(s.arguments(m, shown)...)
}

func (s *site) arguments(m move, shown report) []string {
	var args []string
	for _, arg := range m.Args {
		switch {
		case arg == sessionMark:
			arg = s.sessions[m.Session-1]
		case arg == gateMark && m.BackTo != "":
			arg = s.gateAt(m.Session, m.BackTo)
		case arg == gateMark:
			arg = shown.Gate.ID
		}
		args = append(args, s.local(arg))
	}
	return args
}

func (s *site) gateAt(session int, key string) string {
	for _, e := range slices.Backward(s.journals()) {
		if e.Session == session && e.Type == "gate" && e.Key == key {
			return e.Data.Gate.ID
		}
	}
	s.Fatalf("session %d has no gate at %s", session, key)
	return ""
}

func (s *site) ending(r report) ending {
	return ending{Exit: r.exit, Session: slices.Index(s.sessions, r.Session) + 1, Status: r.Status, Gate: r.Gate.Kind}
}

// journals returns the records of one session after another.
func (s *site) journals() []entry {
	var all []entry
	for i, id := range s.sessions {
		for line := range strings.Lines(s.get(testkit.JournalOf(id))) {
			all = append(all, parseEntry(s, i+1, line))
		}
	}
	return all
}

// A diskImage holds a project's files by their paths.
type diskImage map[string]diskFile

type diskFile struct {
	mode fs.FileMode
	text string
}

// notImaged matches the journals, and the files that are made again when missing.
var notImaged = regexp.MustCompile(`^\.gatehouse/(sessions/\w+/(journal\.jsonl|lock|summary\.json)|locks/.*)$|^\.git/gatehouse-copies/`)

func (s *site) image() (diskImage, error) {
	image := diskImage{}
	project := os.DirFS(s.dir)
	err := fs.WalkDir(project, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || notImaged.MatchString(name) {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		data, err := fs.ReadFile(project, name)
		image[name] = diskFile{mode: info.Mode(), text: string(data)}
		return err
	})
	return image, err
}

func (s *site) changedSince(start diskImage) string {
	now, err := s.image()
	succeeds(s, err)
	return s.mask(changedFiles(start, now))
}

// changedFiles gives in full each of the operator's files that is not as it was at the start.
func changedFiles(start, now diskImage) string {
	either := maps.Clone(start)
	maps.Copy(either, now)
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if strings.HasPrefix(name, ".git/") || strings.HasPrefix(name, ".gatehouse/") {
			continue
		}
		was, existed := start[name]
		f, exists := now[name]
		switch {
		case !exists:
			fmt.Fprintf(&text, "==== %s is removed\n", name)
		case !existed || f.text != was.text:
			fmt.Fprintf(&text, "==== %s\n%s\n", name, f.text)
		}
	}
	return text.String()
}

// masks hide clock readings, and the digests that cover a reading or a session's id.
// Token counts need none, because a replay is told the recorded ones.
var masks = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:.]+Z)?`), "<time>"},
	{regexp.MustCompile(`(shown: |"seen": "|record_digest:\*\* |\.edited-)[0-9a-f]+`), "$1<digest>"},
	{reviewDigest, " · digest <digest>"},
}

func (s *site) mask(text string) string { return maskVarying(s.portable(text), s.sessions) }

func maskVarying(text string, sessions []string) string {
	for i, id := range sessions {
		text = strings.ReplaceAll(text, id, fmt.Sprintf("<session %d>", i+1))
	}
	for _, m := range masks {
		text = m.pattern.ReplaceAllString(text, m.with)
	}
	return text
}
