package snapshot

import (
	"errors"
	"os"
	"path"
)

// exchange trades the places of two files in one folder. Where the system cannot, a replaces b.
func exchange(root *os.Root, a, b string) error { return renameWith(root, a, b, exchangeFlag) }

// renameNew fails if b exists. Where the system cannot tell, a replaces b.
func renameNew(root *os.Root, a, b string) error { return renameWith(root, a, b, noReplaceFlag) }

func renameWith(root *os.Root, a, b string, flag uint32) error {
	folder, err := root.Open(path.Dir(a))
	if err != nil {
		return err
	}
	defer folder.Close()
	err = renameIn(folder, path.Base(a), path.Base(b), flag)
	if errors.Is(err, errors.ErrUnsupported) {
		return root.Rename(a, b)
	}
	return err
}
