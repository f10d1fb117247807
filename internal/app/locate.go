package app

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/project"
	"gatehouse/internal/shell"
	"gatehouse/store"
)

// A location is where a stored session's files are today. Its project may have been renamed
// since it began, and its work tree moved or removed.
type location struct {
	dir    string
	memory config.Memory
	// ours is true if this account started the session. Otherwise it may have come with a clone.
	ours bool
	// missing is true if there is nothing at dir.
	missing bool
}

// locate changes nothing. A folder outside the project needs more than the journal's word.
func (a *App) locate(p project.Project, id string, h engine.Header) (location, error) {
	at := location{dir: h.Dir, memory: config.Recall(a.caller.Env, id)}
	if !filepath.IsAbs(h.Dir) {
		var err error
		if at.dir, err = store.Confine(p.Root, h.Dir); err != nil {
			return location{}, err
		}
	}
	at.ours = vouches(at.memory, p, id, h, at.dir)
	if at.ours && at.memory.Worktree != (project.Mark{}) {
		at.dir = followWorktree(p, at.memory)
	}
	at.missing = !exists(at.dir)
	if filepath.IsAbs(h.Dir) && !at.ours && !at.missing && !p.HasWorktree(at.dir) {
		return location{}, gates.Errorf("path_outside_project", "the session works in %s, outside this project, and nothing on this account says that you started it; start a new session", at.dir)
	}
	return at, nil
}

// vouches reports whether a memory is of this very session, whose header puts its files in dir.
func vouches(m config.Memory, p project.Project, id string, h engine.Header, dir string) bool {
	switch {
	case m.Header == "":
		return m.Dir == dir // 0.1.0 remembered only the folder
	case m.Header != headerDigest(h):
		return false
	case m.Project == p.Root || m.Dir == dir:
		return true
	}
	// The project is at a new path. In a copy or a clone, anybody may have added to the
	// journal; so the session must have left its old place, and not have come through git.
	_, err := store.At(m.Project).Dir(id)
	left := err != nil && gates.AsError(err, "").Code == "session_not_found"
	return left && p.StoreIsUntracked()
}

func headerDigest(h engine.Header) string {
	data, _ := json.Marshal(h) // it has been a record, or is about to be
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// followWorktree returns where the remembered work tree is now, or else the best place to look for it.
func followWorktree(p project.Project, m config.Memory) string {
	if dir := p.FindWorktree(m.Worktree); dir != "" {
		return dir
	}
	// It may have been followed before, and have changed its branch or gone since.
	if rel, inside := store.Within(m.Project, m.Dir); inside {
		return filepath.Join(p.Root, rel)
	}
	return m.Dir
}

// placed returns a memory that says where a session is.
func placed(m config.Memory, p project.Project, h engine.Header, dir string) config.Memory {
	m.Dir = dir
	m.Project = p.Root
	m.Header = headerDigest(h)
	m.Worktree = p.MarkOf(dir)
	return m
}

// recall reads this account's memory of the session, and finds the folder of its files.
func (s *Session) recall() error {
	header := s.held.Header()
	at, err := s.app.locate(s.project, s.id, header)
	if err != nil {
		return err
	}
	s.dir = at.dir
	s.ours = at.ours
	s.missing = at.missing
	s.supply = supply{memory: at.memory, budget: s.held.Budget()}
	s.project.Reconnect(s.dir, s.id)
	if !s.startedHere() {
		return nil
	}
	now := placed(at.memory, s.project, header, s.dir)
	if now.Whereabouts == at.memory.Whereabouts {
		return nil
	}
	s.supply.memory = now
	_ = now.Save(s.app.caller.Env, s.id) // without it, the session is found the same way next time
	if now.Dir != at.memory.Dir {
		s.addNote("The session's files have moved from " + at.memory.Dir + " to " + now.Dir + ", and it goes on there.")
	}
	return nil
}

// startedHere reports whether this account remembers starting the session, and its folder is still to be had.
func (s *Session) startedHere() bool { return s.ours && !s.missing }

// folderGone says how to get back the folder of the session's files.
func (s *Session) folderGone() error {
	dir := shell.Quote(s.dir)
	remake := "put it back there, with `git worktree move` if it is a work tree"
	if branch := s.supply.memory.Worktree.Branch; s.ours && branch != "" {
		remake = "put it back there, or make it again with `git worktree add --force " + dir + " " + shell.Quote(branch) + "`"
	}
	return gates.Errorf("worktree_missing", "session %s works in %s, which has been moved or removed; %s, and resume. To give the session up, run `gatehouse rm %s`",
		s.id, s.dir, remake, s.id)
}

// untrusted says why a session that holds commands is not run, and what would let it.
func (s *Session) untrusted() error {
	const giveUp = "start a new one, or discard it with `gatehouse solve --clean`"
	m := s.supply.memory
	if m.Dir == "" || m.Dir == s.dir {
		return gates.Errorf("session_untrusted", "a solve session holds commands, and nothing on this account says that you started this one; %s", giveUp)
	}
	return gates.Errorf("session_untrusted", "a solve session holds commands, and this account started session %s in %s, and not here; resume it there, after moving the project back if you have moved it. Otherwise %s",
		s.id, m.Dir, giveUp)
}

// folderIsGone reports whether a stored session has lost the folder of its files.
func (a *App) folderIsGone(id string) bool {
	header, err := engine.HeaderOf(a.Project().Store(), id)
	if err != nil {
		return false
	}
	at, err := a.locate(a.Project(), id, header)
	return err == nil && at.missing
}

// SourcesOf returns the files of the folder that a session ended in.
func (a *App) SourcesOf(e Ending) *Sources {
	return &Sources{app: a, project: project.Locate(e.Project, a.caller.Env), dir: e.Dir}
}
