package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"

	"gatehouse/internal/jsonfile"
	"gatehouse/internal/shell"
)

// Leftovers are what this account began from a project, and no journal there holds.
type Leftovers struct {
	// Demos are the folders of sample projects, the latest first.
	Demos []string `json:"demos,omitempty"`
	// Task is what has been typed for a workflow that has not started.
	Task string `json:"task,omitempty"`
}

func leftoversPath(env shell.Env, project string) string {
	sum := sha256.Sum256([]byte(project))
	return statePath(env, "projects", hex.EncodeToString(sum[:8]))
}

// LeftoversOf returns none if they cannot be read.
func LeftoversOf(env shell.Env, project string) Leftovers {
	return loadState[Leftovers](leftoversPath(env, project))
}

// Save keeps l as the leftovers of a project.
func (l Leftovers) Save(env shell.Env, project string) error {
	return saveState(leftoversPath(env, project), l)
}

// statePath returns where this account keeps one thing of a kind, or "" if there is no home.
func statePath(env shell.Env, kind, name string) string {
	return StateDir(env, filepath.Join(kind, name+".json"))
}

// StateDir returns a path in the folder of this account's state, or "" if there is no home.
func StateDir(env shell.Env, name string) string {
	return xdgPath(env, "XDG_STATE_HOME", filepath.Join(".local", "state"), name)
}

// loadState returns the zero value if the state cannot be read.
func loadState[T any](path string) T {
	state, _ := jsonfile.Load[T](path)
	return state
}

func saveState(path string, state any) error {
	if path == "" {
		return errors.New("there is no home folder")
	}
	return jsonfile.Save(path, state)
}
