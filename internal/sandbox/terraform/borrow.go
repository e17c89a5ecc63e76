package terraform

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// What the user's own init has put in their data directory, less the record of their backend.
var (
	// installedLists are small. modules.json leads to the modules where they lie. environment is the selected workspace.
	installedLists = []string{"environment", "modules/modules.json", "plugin_path", "plugins/selections.json", "plugins/*/lock.json"}
	// installedPackages are providers: since Terraform 0.14, in 0.13, and before.
	installedPackages = []string{"providers/*/*/*/*/*", "plugins/*/*/*/*/*", "plugins/*/terraform-provider-*"}
)

// borrowInstalled lets the sandbox use the modules and providers of an init that ran outside it. It only reads them.
func (f folder) borrowInstalled() (err error) {
	theirs, ours := f.path(usersDataDir()), f.path(ownDataDir)
	for _, name := range matches(ours, installedPackages) {
		if path := filepath.Join(ours, name); !exists(path) { // a link to what the user has since deleted
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	for _, name := range matches(theirs, installedPackages) {
		if from, to := filepath.Join(theirs, name), filepath.Join(ours, name); exists(from) && !exists(to) {
			failure := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), link(from, to))
			if !errors.Is(failure, fs.ErrExist) { // another command was quicker
				err = errors.Join(err, failure)
			}
		}
	}
	for _, name := range matches(theirs, installedLists) {
		if from, to := filepath.Join(theirs, name), filepath.Join(ours, name); isNewer(from, to) {
			err = errors.Join(err, copyFile(from, to))
		}
	}
	return err
}

func usersDataDir() string {
	if dir := os.Getenv("TF_DATA_DIR"); dir != "" && dir != guardDataDir && dir != ownDataDir {
		return dir
	}
	return ".terraform"
}

func matches(dir string, patterns []string) (names []string) {
	for _, pattern := range patterns {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // it fails only for a malformed pattern
		names = append(names, found...)
	}
	return names
}

func isNewer(path, than string) bool {
	first, err := os.Stat(path)
	if err != nil {
		return false
	}
	second, err := os.Stat(than)
	return err != nil || first.ModTime().After(second.ModTime())
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(to, data, 0o600)
}
