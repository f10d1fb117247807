package app

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/app/project"
	"gatehouse/store"
)

// refuseLinkOut fails if the way to a file passes a symbolic link in a project, and ends outside that
// project. Such a link may have come with a clone. One that is in no project, as /tmp may be, is the operator's.
func (d *draft) refuseLinkOut(f file, target string) error {
	for _, link := range linksOn(f.path) {
		top := d.projectOf(filepath.Dir(link))
		if _, inside := store.Within(top, target); top != "" && !inside {
			return gates.Errorf("path_outside_project", "%s leads outside %s through the symbolic link %s, and a session writes only inside its project; to work on that file where it is, name it by its real path, %s",
				f.name, top, d.app.Shown(link), target)
		}
	}
	return nil
}

// projectOf returns the top of the project that a folder is in, or "".
func (d *draft) projectOf(dir string) string {
	if _, inside := store.Within(d.dir, dir); inside {
		return d.dir
	}
	if other := project.Locate(dir, d.app.caller.Env); other.InGit {
		return other.Top
	}
	return ""
}

// linksOn returns where each symbolic link really is that an absolute path names on its way.
func linksOn(path string) []string {
	var links []string
	volume := filepath.VolumeName(path)
	reached := volume + separator
	for name := range strings.SplitSeq(filepath.ToSlash(path[len(volume):]), "/") {
		next := filepath.Join(reached, name)
		if info, err := os.Lstat(next); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			links = append(links, next)
		}
		reached = project.RealPath(next)
	}
	return links
}
