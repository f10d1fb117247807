// Package config owns the settings that are kept in files: the user's config, the
// project's, and what this account remembers of each session.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"gatehouse/engine/verify"
	"gatehouse/engine/web"
	"gatehouse/gates"
	"gatehouse/internal/app/models"
	"gatehouse/internal/app/project"
	"gatehouse/internal/shell"
	"gatehouse/store"
)

// ProjectFile is the name of a project's config, at the top of its work tree.
const ProjectFile = ".gatehouse.toml"

// SearchKeyVariable holds the key of the one search service that needs one.
const SearchKeyVariable = "BRAVE_API_KEY"

// Project is a project's config. It may have come with a clone, so it holds no address, key or program.
type Project struct {
	Rigor string `toml:"rigor,omitempty"`
	// Lenses are a council's seats, and RedLines what solve must not break.
	Lenses   []string `toml:"lenses,omitempty"`
	RedLines []string `toml:"red_lines,omitempty"`
	// KeepBack holds patterns for more files of secrets. None can put a file on show.
	KeepBack []string `toml:"keep_back,omitempty"`
}

// LoadProject reads the config at the top of a work tree. Most projects have none.
func LoadProject(top string) (Project, error) {
	var p Project
	path := filepath.Join(top, ProjectFile)
	if err := read(path, &p, "is not something that a project may set; it may set rigor, lenses and red_lines, and add to keep_back"); err != nil {
		return p, err
	}
	return p, checkKeepBack(path, p.KeepBack)
}

// User is the user's config.
type User struct {
	Rigor string `toml:"rigor,omitempty"`
	// KeepBack adds to that of every project.
	KeepBack []string `toml:"keep_back,omitempty"`
	// Allow and Search are for solve.
	Allow  []string `toml:"allow,omitempty"`
	Search Search   `toml:"search,omitempty"`
	// OpenWith is a shell command that opens a terminal for a waiting plan.
	OpenWith string `toml:"open_with,omitempty"`
	models.Choice
}

// Search names a web search service.
type Search struct {
	Provider string `toml:"provider,omitempty"`
	URL      string `toml:"url,omitempty"`
}

// UserPath returns where the user's config is, or "" if there is no home.
func UserPath(env shell.Env) string { return xdgPath(env, "XDG_CONFIG_HOME", ".config", "config.toml") }

// xdgPath returns a path in one of the user's XDG folders, or "" if there is no home.
func xdgPath(env shell.Env, variable, underHome, name string) string {
	if base := env.Get(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "gatehouse", name)
	}
	if home := env.Home(); home != "" {
		return filepath.Join(home, underHome, "gatehouse", name)
	}
	return ""
}

// LoadUser returns what it could read, even with an error.
func LoadUser(env shell.Env) (User, error) {
	var u User
	path := UserPath(env)
	if err := read(path, &u, "is not a setting; the Models page of the manual lists them"); err != nil {
		return u, err
	}
	for model, price := range u.Prices {
		if min(price.Input, price.Output, *cmp.Or(price.CachedInput, new(0.0)), *cmp.Or(price.CacheWrite, new(0.0))) < 0 {
			return u, gates.Errorf("bad_config", "%s: the price of %s is negative", path, model)
		}
	}
	if err := models.CheckWindow(u.Window); u.Window != 0 && err != nil {
		return u, gates.Errorf("bad_config", "%s: %v", path, err)
	}
	for _, e := range u.Endpoints() {
		if err := models.CheckKeyEnv(e.KeyEnv); err != nil {
			return u, gates.Errorf("bad_config", "%s: api_key_env: %v", path, err)
		}
		if err := models.CheckEffort(e.Effort); err != nil {
			return u, gates.Errorf("bad_config", "%s: %v", path, err)
		}
	}
	return u, checkKeepBack(path, u.KeepBack)
}

// read leaves config as it is when the file does not exist.
func read(path string, config any, unknown string) error {
	f, err := store.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	meta, err := toml.Decode(f.Text, config)
	if err != nil {
		return gates.Errorf("bad_config", "%s: %v", path, err)
	}
	if extra := meta.Undecoded(); len(extra) > 0 {
		return gates.Errorf("bad_config", "%s: %q %s", path, extra[0].String(), unknown)
	}
	return nil
}

// Save keeps the file that it replaces as a copy, since that may hold comments.
func (u User) Save(env shell.Env) error {
	path := UserPath(env)
	if err := u.write(path); err != nil {
		return gates.Errorf("write_failed", "cannot save %s: %v", path, err)
	}
	return nil
}

func (u User) write(path string) error {
	if path == "" {
		return errors.New("there is no home folder")
	}
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	if err := encoder.Encode(u); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, text.Bytes()) {
		if err := store.WriteFile(path+".bak", old, 0o600); err != nil {
			return err
		}
	}
	path = project.RealPath(path) // the file may be a link into the user's dotfiles, which must stay one
	return store.WriteFile(path, text.Bytes(), 0o600)
}

// ChooseRigor returns the rigor, and where it came from for the record.
func ChooseRigor(flag string, env shell.Env, local Project) (rigor verify.Rigor, origin string, err error) {
	user, err := LoadUser(env)
	if err != nil {
		return "", "", err
	}
	for _, source := range []struct{ name, value string }{
		{name: "--rigor", value: flag},
		{name: "GATEHOUSE_RIGOR", value: env.Get("GATEHOUSE_RIGOR")},
		{name: ProjectFile, value: local.Rigor},
		{name: "the user's config", value: user.Rigor},
	} {
		if source.value == "" {
			continue
		}
		if rigor, err = verify.ParseRigor(source.value); err != nil {
			return "", "", gates.Errorf("bad_usage", "%s: %v", source.name, err)
		}
		return rigor, "from " + source.name, nil
	}
	return verify.Standard, "the default", nil
}

// SearchService returns a service with no provider if none is set up.
func (u User) SearchService(env shell.Env) (web.Service, error) {
	// Both come from one source, so that a key never goes to another provider's address.
	named := Search{Provider: env.Get("GATEHOUSE_SEARCH_PROVIDER"), URL: env.Get("GATEHOUSE_SEARCH_URL")}
	if named == (Search{}) {
		named = u.Search
	}
	switch {
	case named == Search{}:
		return web.Service{}, nil
	case named.Provider == web.Brave:
		key := env.Get(SearchKeyVariable)
		if key == "" {
			return web.Service{}, gates.Errorf("bad_config", "Brave search needs a key, and BRAVE_API_KEY is not set")
		}
		return web.Service{Provider: web.Brave, URL: named.URL, Key: key}, nil
	case named.URL != "" && (named.Provider == "" || named.Provider == web.SearXNG):
		return web.Service{Provider: web.SearXNG, URL: named.URL}, nil
	}
	return web.Service{}, gates.Errorf("bad_config", "the search provider must be brave, or searxng with its url")
}
