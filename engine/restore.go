package engine

import (
	"errors"
	"io/fs"
	"os"

	"gatehouse/gates"
	"gatehouse/safetext"
)

const restoredNote = "The session's files in .gatehouse were deleted or replaced while it ran, and have been written again. Nothing of this session was lost."

// Preserve sees to it that a file under Folder, named by its absolute path, is written again as it
// then is whenever the folder is restored. Calling it again is cheap, and follows a replaced file.
// A restored file is a new one, so a descriptor that was opened before no longer reaches it.
func (r *Run) Preserve(file string) error {
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.journal.Preserve(file)
}

// Recover restores the journal and the preserved files now, if they need it. It fails if the
// session cannot go on: its project or work tree has gone, or another process has taken it.
func (r *Run) Recover() error {
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announceRestoration()
	if err := s.journal.Recover(); err != nil {
		return err
	}
	return s.inPlace()
}

// fitToGoOn is asked before new work, so that nothing is paid for that could not be kept.
func (s *Session) fitToGoOn() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announceRestoration()
	if err := s.journal.Check(); err != nil {
		return err
	}
	return s.inPlace()
}

// inPlace fails if the project or the session's work tree has left its path. It needs s.mu.
func (s *Session) inPlace() error {
	if err := s.journal.InPlace(); err != nil || s.dir == "" {
		return err
	}
	if _, err := os.Stat(s.dir); errors.Is(err, fs.ErrNotExist) {
		return gates.Errorf("worktree_missing", "%s, where session %s works, was moved or removed while it ran; quit and resume, which follows a work tree that git has moved, or says how to get it back",
			s.dir, s.id)
	}
	return nil
}

// paidFor reports whether a record holds a model's reply. That is kept even when the files have
// left their place. Any other result may then come of their absence, and must be got afresh.
func paidFor(data any) bool {
	switch d := data.(type) {
	case stepData:
		return d.Usage != nil
	case asideData:
		return true
	}
	return false
}

// announceRestoration tells the front end, if there is news. It needs s.mu.
func (s *Session) announceRestoration() {
	if s.live == nil || s.announced == s.journal.Restorations() {
		return
	}
	s.announced = s.journal.Restorations()
	s.live.send(gates.Notice{Text: restoredNote, Warning: true})
}

// workIn sets the folder of the session's files, and the run to tell of restorations, which may be nil.
func (s *Session) workIn(dir string, live *Live) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dir = dir
	s.live = live
}

// Restored returns a note for the operator if the session's files have had to be written again, or "".
func (s *Session) Restored() string {
	if read(s, func(*ledger) int { return s.journal.Restorations() }) == 0 {
		return ""
	}
	return restoredNote
}

// Project returns where the session's project is now, or "" if it cannot be found.
func (s *Session) Project() string {
	return read(s, func(*ledger) string { return s.journal.Project() })
}

// Confirm makes sure that the disk holds the session, before anybody is told that it is saved.
// It returns the state that a run ended in, or else a failure that says what is wrong.
func (s *Session) Confirm(state gates.State) gates.State {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.journal.Verify()
	s.knownUnsaved = err != nil
	if err != nil {
		return s.failedBy(err)
	}
	if state.Unsaved {
		return s.ledger.state(s.id, false) // the operator has mended it since
	}
	// Whatever failed after the files had left their place, that is the cause to report.
	if err := s.inPlace(); err != nil && state.Status == gates.Failed && !state.Over {
		return s.failedBy(err)
	}
	return state
}

// failedBy needs s.mu.
func (s *Session) failedBy(err error) gates.State {
	failure := gates.AsError(err, "write_failed")
	failure.Message = safetext.Clean(failure.Message)
	state := s.ledger.state(s.id, false)
	state.Status = gates.Failed
	state.Over = false
	state.Gate = nil
	state.Next = nil
	state.Outcome = gates.Outcome{}
	state.Err = failure
	state.Unsaved = failure.Code == "journal_lost" || failure.Code == "project_gone"
	return state
}
