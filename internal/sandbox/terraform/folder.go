package terraform

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// What the sandbox keeps beside a configuration. The paths are relative, so that the folder can be moved.
const (
	ownDir        = ".fakelb"
	ownDataDir    = ownDir + "/data"
	ownState      = ownDir + "/" + stateFile
	ownWorkspaces = ownDir + "/workspaces"
	ownPlans      = ownDir + "/plans"
	ownLock       = ownDir + "/override.lock"

	stateFile = "terraform.tfstate"
)

// folder is that of a root module, as an absolute path.
type folder string

// openFolder makes the sandbox's folder within dir, if it is not there.
func openFolder(dir string) (folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	f := folder(dir)
	if err := os.Mkdir(f.path(ownDir), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("the sandbox keeps Terraform's state beside the configuration: %w", err)
	}
	if ignore := f.path(ownDir + "/.gitignore"); !exists(ignore) {
		return f, os.WriteFile(ignore, []byte("*\n"), 0o600)
	}
	return f, nil
}

// path resolves a path as Terraform will.
func (f folder) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(string(f), name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
