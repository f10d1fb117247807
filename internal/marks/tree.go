package marks

import (
	"path"
	"slices"
	"strings"

	"gatehouse/engine/repo"
)

// A tree finds a repository's files and folders by the ends of their paths.
type tree struct {
	// byStem lists them under their last names, in lower case and with no extension.
	byStem map[string][]entry
	files  int
	shows  func(name string) bool
}

type entry struct {
	path     string
	isFolder bool
}

func stemOf(file string) string {
	base := path.Base(file)
	return strings.ToLower(strings.TrimSuffix(base, path.Ext(base)))
}

func newTree(inventory repo.Inventory) tree {
	t := tree{byStem: map[string][]entry{}, shows: inventory.Shows}
	folders := map[string]bool{".": true}
	for file := range inventory.Names() {
		t.files++
		t.add(entry{path: file})
		for folder := path.Dir(file); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
			t.add(entry{path: folder, isFolder: true})
		}
	}
	return t
}

func (t tree) add(e entry) {
	stem := stemOf(e.path)
	t.byStem[stem] = append(t.byStem[stem], e)
}

func endsWith(whole, end string) bool { return whole == end || strings.HasSuffix(whole, "/"+end) }

// matches returns all that a path may mean. An import names a file with no extension, or, in
// TypeScript, with that of the file that is built from it.
func (t tree) matches(name string) []entry {
	var found []entry
	for _, e := range t.byStem[stemOf(name)] {
		if e.path == name {
			return []entry{e}
		}
		imported := strings.TrimSuffix(e.path, path.Ext(e.path))
		isBuilt := strings.HasPrefix(path.Ext(e.path), ".ts") && endsWith(imported+".js", name)
		if endsWith(e.path, name) || endsWith(imported, name) || isBuilt {
			found = append(found, e)
		}
	}
	return found
}

func (t tree) hasFolder(name string) bool {
	return slices.ContainsFunc(t.matches(name), func(e entry) bool { return e.isFolder })
}

// hasStem reports whether a file or a folder is named for a word, as a module or a class would be.
func (t tree) hasStem(word string) bool {
	words := wordsOf(word)
	return slices.ContainsFunc([]string{"", "_", "-"}, func(gap string) bool { return t.byStem[strings.Join(words, gap)] != nil })
}

// near returns the path on show that was most likely meant, or "". It has the same last name in
// any case, or else it is in the same folder and has another extension.
func (t tree) near(name string) string {
	var sameName, sameFolder []string
	for _, e := range t.byStem[stemOf(name)] {
		switch {
		case strings.EqualFold(e.path, name) && t.shows(e.path):
			return e.path
		case strings.EqualFold(path.Base(e.path), path.Base(name)):
			sameName = append(sameName, e.path)
		case !e.isFolder && endsWith(path.Dir(e.path), path.Dir(name)):
			sameFolder = append(sameFolder, e.path)
		}
	}
	sameFolder = append(sameFolder, t.inOtherNumber(name)...)
	const mostAlike = 3 // among more, such as every index.ts, one is no better than another
	if len(sameName) > mostAlike {
		sameName = nil
	}
	candidates := slices.Concat(sameName, sameFolder)
	if at := slices.IndexFunc(candidates, t.shows); at >= 0 {
		return candidates[at]
	}
	return ""
}

// inOtherNumber returns the files of a path's folder that have the plural of its name, or the singular.
func (t tree) inOtherNumber(name string) []string {
	stem, isPlural := strings.CutSuffix(stemOf(name), "s")
	if !isPlural {
		stem += "s"
	}
	var files []string
	for _, e := range t.byStem[stem] {
		if path.Ext(e.path) == path.Ext(name) && endsWith(path.Dir(e.path), path.Dir(name)) {
			files = append(files, e.path)
		}
	}
	return files
}
