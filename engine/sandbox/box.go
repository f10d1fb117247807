package sandbox

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"gatehouse/store"
)

// A Box is what a sandboxed command sees: the system's programs, the project, and no network.
type Box struct {
	// Cache is a folder of ours that stands for ~/.cache, so that builds stay fast.
	Cache string
	// ReadOnly and Masked hold absolute paths. A masked one looks empty.
	ReadOnly, Masked []string
	// Copy, if it is set, is the folder that stands at the project's path. All writes land in it.
	Copy string
	// Under, if it is set, is a folder whose files show through Copy and are never written.
	// That takes an overlay, and the overlay takes the empty folder Work, on Copy's file system.
	Under, Work string
	StandIns    []StandIn
}

// A StandIn is a file that is shown, read-only, in the place of another.
type StandIn struct{ Path, With string }

var (
	systemPaths = []string{
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store",
		"/etc/alternatives", "/etc/ld.so.*", "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/passwd", "/etc/group",
		"/etc/nsswitch.conf", "/etc/hosts", "/etc/localtime", "/etc/os-release", "/etc/mime.types",
		"/etc/java*", "/etc/maven/m2.conf", "/etc/maven/logging", "/etc/python*",
	}
	// Toolchains and downloaded packages, without the files beside them that hold logins.
	homePaths = []string{
		".pyenv", ".rustup", ".cargo/bin", ".cargo/registry", ".cargo/git", "go/pkg/mod", "sdk", ".nvm/versions", ".rbenv", ".asdf/installs",
		".sdkman/candidates", ".m2/repository", ".local/lib", ".local/share/uv/python", ".local/share/mise/installs",
	}
	toolVariables = []string{"GOROOT", "GOMODCACHE", "JAVA_HOME", "RUSTUP_HOME", "PYENV_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX"}
)

// tools returns what is mounted read-only besides the system's own folders.
func tools(home string) (paths []string) {
	for _, path := range homePaths {
		paths = append(paths, filepath.Join(home, path))
	}
	for _, name := range toolVariables {
		paths = append(paths, os.Getenv(name))
	}
	for _, gopath := range filepath.SplitList(os.Getenv("GOPATH")) {
		paths = append(paths, filepath.Join(gopath, "pkg", "mod"))
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		paths = append(paths, dir)
		if filepath.Base(dir) == "bin" {
			paths = append(paths, filepath.Join(dir, "..", "lib"))
		}
	}
	// No variable can bring in the whole home folder.
	return slices.DeleteFunc(paths, func(path string) bool {
		return !filepath.IsAbs(path) || holds(path, home)
	})
}

// wrap lists the mounts in order: a later one lies over an earlier one.
func (b Box) wrap(root string, argv []string) ([]string, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, err
	}
	home := os.Getenv("HOME")
	if !filepath.IsAbs(home) || home == "/" {
		home = "/home/sandbox"
	}
	args := []string{bwrap, "--unshare-all", "--new-session", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"}
	var mounted []string
	show := func(paths ...string) {
		for _, path := range paths {
			if !slices.ContainsFunc(mounted, func(dir string) bool { return holds(dir, path) }) {
				args = append(args, "--ro-bind-try", path, path)
				mounted = append(mounted, path)
			}
		}
	}
	for _, pattern := range systemPaths {
		found, _ := filepath.Glob(pattern) // the patterns are valid
		show(found...)
	}
	args = append(args, "--tmpfs", "/tmp", "--tmpfs", "/var/tmp", "--tmpfs", home, "--setenv", "HOME", home)
	args = append(args, "--bind", b.Cache, filepath.Join(home, ".cache"))
	show(tools(home)...)
	closing := []string{"--chdir", root, "--remount-ro", "/", "--", "/bin/sh", "-c", announce, "sh"}
	return slices.Concat(args, b.project(root), b.protections(), closing, argv), nil
}

// announce runs first in the sandbox. Bubblewrap's own failures have exit statuses like
// any command's, and only the lack of this line tells them apart.
const announce = `echo >&4; exec 4>&-; exec "$@"`

// project returns the mount at the project's path.
func (b Box) project(root string) []string {
	if b.Under != "" {
		return []string{"--overlay-src", b.Under, "--overlay", b.Copy, b.Work, root}
	}
	return []string{"--bind", cmp.Or(b.Copy, root), root}
}

// protections returns the mounts that lie over parts of the project.
func (b Box) protections() []string {
	var args []string
	// A link is left alone: mounting it would bring in whatever it leads to.
	for _, path := range b.ReadOnly {
		if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink == 0 {
			args = append(args, "--ro-bind", path, path)
		}
	}
	for _, standIn := range b.StandIns {
		args = append(args, "--ro-bind", standIn.With, standIn.Path)
	}
	for _, path := range b.Masked {
		switch info, err := os.Lstat(path); {
		case err != nil: // there is nothing to mask
		case info.IsDir():
			args = append(args, "--tmpfs", path, "--remount-ro", path)
		case info.Mode().IsRegular():
			args = append(args, "--dev-bind", os.DevNull, path) // under any other bind a device cannot be opened
		}
	}
	return args
}

func holds(dir, path string) bool {
	_, inside := store.Within(dir, path)
	return inside
}
