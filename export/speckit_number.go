package export

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/internal/git"
	"gatehouse/internal/shell"
	"gatehouse/internal/slug"
	"gatehouse/store"
)

const specsFolder = "specs"

// featureName is that of a feature's folder or branch. One that starts with a date or a time has no number.
var featureName = regexp.MustCompile(`^(\d{3})-`)

// featureFolder returns that of an earlier export of this design, or one with the next free number.
func (s source) featureFolder() string {
	names := s.entries(specsFolder)
	if i := slices.IndexFunc(names, s.isExportedTo); i >= 0 {
		return path.Join(specsFolder, names[i])
	}
	branches := branches{git: git.Guarded(s.root, shell.Env(os.Environ()))}
	refs := branches.refs()
	for _, ref := range refs {
		names = append(names, path.Base(ref))
	}
	for _, tree := range branches.specsTrees(refs) {
		for _, name := range branches.folders(tree) {
			if s.isNamedAsOurs(name) && holds(branches.file(tree, name+"/tasks.md"), s.ofThisFile()) {
				return path.Join(specsFolder, name)
			}
			names = append(names, name)
		}
	}
	return fmt.Sprintf("%s/%03d-%s", specsFolder, highestFeature(names)+1, s.slug())
}

func highestFeature(names []string) int {
	highest := 0
	for _, name := range names {
		if m := featureName.FindStringSubmatch(name); m != nil {
			n, _ := strconv.Atoi(m[1]) // three digits
			highest = max(highest, n)
		}
	}
	return highest
}

func (s source) isNamedAsOurs(folder string) bool {
	_, name, _ := strings.Cut(folder, "-")
	return name == s.slug() || name == s.slugBy(slug.Of010)
}

// isExportedTo is false for somebody else's feature of the same name.
func (s source) isExportedTo(folder string) bool {
	saysSo := func(file string) bool {
		f, err := store.ReadText(filepath.Join(s.root, specsFolder, folder, file))
		return err == nil && holds(f.Text, s.ofThisFile())
	}
	return s.isNamedAsOurs(folder) && (saysSo("spec.md") || saysSo("tasks.md"))
}

// branches reads the local and the remote-tracking ones, and fetches nothing. Outside a repository there are none.
type branches struct{ git git.Runner }

func (b branches) refs() []string {
	out, _ := b.git.Run("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
	return strings.Fields(out)
}

// specsTrees returns each version of the specs folder once, however many branches have it.
func (b branches) specsTrees(refs []string) []string {
	const mostRead = 64 << 20
	var wanted strings.Builder
	for _, ref := range refs {
		wanted.WriteString(ref + ":./" + specsFolder + "\n")
	}
	out, _, _ := b.git.Read(context.Background(), wanted.String(), mostRead, "cat-file", "--batch-check=%(objecttype) %(objectname)")
	var trees []string
	for line := range strings.Lines(string(out)) {
		if tree, ok := strings.CutPrefix(strings.TrimSpace(line), "tree "); ok {
			trees = append(trees, tree)
		}
	}
	slices.Sort(trees)
	return slices.Compact(trees)
}

func (b branches) folders(tree string) []string {
	out, _ := b.git.Run("ls-tree", "--full-tree", "--name-only", "-z", tree)
	return strings.Split(out, "\x00")
}

func (b branches) file(tree, name string) string {
	out, _ := b.git.Run("cat-file", "blob", tree+":"+name)
	return out
}
