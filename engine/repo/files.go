package repo

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// unignored returns, sorted, the files under a folder that git does not ignore. Some of them
// may be kept back, so none can be named before shows or readable has passed it.
func (v View) unignored(ctx context.Context, dir string) ([]string, error) {
	specs, err := v.scope(dir)
	if err != nil {
		return nil, err
	}
	return v.walk(ctx, specs)
}

// listed returns, sorted, the files under a folder whose names are on show.
func (v View) listed(ctx context.Context, dir string) ([]string, error) {
	files, err := v.unignored(ctx, dir)
	return slices.DeleteFunc(files, func(name string) bool { return !v.shows(name) }), err
}

// walk goes on into submodules and other repositories inside this one, where git stops.
func (v View) walk(ctx context.Context, specs []string) ([]string, error) {
	var reachable []string
	for _, spec := range specs {
		if nested := v.repositoryAround(spec); nested != "" {
			spec = nested
		}
		reachable = append(reachable, spec)
	}
	files, repositories, err := v.entries(ctx, reachable)
	if err != nil {
		return nil, err
	}
	for _, nested := range repositories {
		inner, err := v.walkInside(ctx, nested)
		// One that git cannot read shows nothing, and is a fault only when it was asked for.
		if err != nil && slices.Contains(reachable, nested) {
			return nil, err
		}
		files = append(files, inner...)
	}
	files = slices.DeleteFunc(files, func(name string) bool {
		return !slices.ContainsFunc(specs, func(spec string) bool { return under(name, spec) })
	})
	slices.Sort(files)
	return slices.Compact(files), ctx.Err()
}

// entries returns what one repository holds and does not ignore.
func (v View) entries(ctx context.Context, specs []string) (files, repositories []string, err error) {
	args := []string{"--literal-pathspecs", "ls-files", "-z", "-t", "--stage", "--exclude-standard", "--cached", "--others", "--"}
	var trackedButIgnored []string
	var ignoredErr error
	var second sync.WaitGroup // most of each git's time goes on starting it
	second.Go(func() { trackedButIgnored, ignoredErr = v.listFiles(ctx, specs, "--ignored") })
	records, err := v.names(ctx, "", append(args, specs...)...)
	second.Wait()
	if err := cmp.Or(err, ignoredErr); err != nil {
		return nil, nil, err
	}
	for _, record := range records {
		name, isRepository := parseEntry(record)
		_, ignored := slices.BinarySearch(trackedButIgnored, name)
		switch {
		case ignored:
		case isRepository:
			repositories = append(repositories, name)
		default:
			files = append(files, name)
		}
	}
	return files, repositories, nil
}

// parseEntry reads "? PATH" for what is untracked, and "H MODE OBJECT STAGE<tab>PATH" for the rest.
func parseEntry(record string) (name string, isRepository bool) {
	const submoduleMode = "160000 "
	tag, rest, _ := strings.Cut(record, " ")
	if tag == "?" {
		return strings.CutSuffix(rest, "/")
	}
	_, name, _ = strings.Cut(rest, "\t")
	return name, strings.HasPrefix(rest, submoduleMode)
}

// walkInside lists a nested repository. Its own ignore rules apply, and so do those around it.
func (v View) walkInside(ctx context.Context, nested string) ([]string, error) {
	if rel, _ := v.resolve(nested); rel != nested || nested == "." || !v.isRepository(nested) {
		return nil, nil
	}
	files, err := v.inside(nested).walk(ctx, []string{"."})
	if err != nil || len(files) == 0 {
		return nil, err
	}
	for i, name := range files {
		files[i] = nested + "/" + name
	}
	ignored, err := v.Ignored(ctx, files)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(files, func(name string) bool { return ignored[name] }), nil
}

// inside is only for asking git. What is on show is judged by paths from the outer root.
func (v View) inside(nested string) View {
	return View{Root: filepath.Join(v.Root, nested), Session: v.Session}
}

func (v View) isRepository(dir string) bool {
	root := filepath.Join(v.Root, dir)
	_, err := os.Lstat(filepath.Join(root, ".git"))
	return err == nil && v.inside(dir).runner().Enclosing() == root
}

// repositoryAround returns the outermost nested repository at or above a path, or "".
func (v View) repositoryAround(rel string) string {
	outermost := ""
	for dir := rel; dir != "." && dir != "/"; dir = path.Dir(dir) {
		if v.isRepository(dir) {
			outermost = dir
		}
	}
	return outermost
}

// ignores asks each repository that a file is in.
func (v View) ignores(ctx context.Context, rel string) (bool, error) {
	ignored, err := v.Ignored(ctx, []string{rel})
	nested := v.repositoryAround(path.Dir(rel))
	// In a copy of a work tree, a submodule's .git leads nowhere.
	if err != nil || ignored[rel] || nested == "" || v.GitDir != "" {
		return ignored[rel], err
	}
	return v.inside(nested).ignores(ctx, strings.TrimPrefix(rel, nested+"/"))
}

// readable returns those of some unignored files that a read would show.
func (v View) readable(ctx context.Context, files []string) ([]string, error) {
	var shown []string
	for _, name := range files {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		rel, _, err := v.content(name)
		if err != nil {
			continue
		}
		if isLink := rel != name; isLink {
			if ignored, err := v.ignores(ctx, rel); err != nil || ignored {
				continue
			}
		}
		shown = append(shown, name)
	}
	return shown, nil
}

// listFiles returns, sorted and once each, what git ls-files gives with --cached and one more flag.
func (v View) listFiles(ctx context.Context, specs []string, flag string) ([]string, error) {
	args := []string{"--literal-pathspecs", "ls-files", "-z", "--exclude-standard", "--cached", flag, "--"}
	names, err := v.names(ctx, "", append(args, specs...)...)
	return slices.Compact(slices.Sorted(slices.Values(names))), err
}

// noFiles does not tell a folder that is missing from one that is withheld.
const noFiles = "No files are on show there: the folder is missing, empty, ignored by git or kept back.\n"
