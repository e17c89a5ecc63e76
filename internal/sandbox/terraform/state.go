package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const defaultWorkspace = "default"

var configurationName = regexp.MustCompile(`\.(tf|tofu)(\.json)?$`)

// statePath returns where the default workspace's state lies.
func (f folder) statePath() string {
	// An acceptance test's folder is a throwaway already, and its framework looks for the state in the usual place.
	if os.Getenv("TF_ACC") != "" && strings.HasPrefix(filepath.Base(filepath.Dir(string(f))), "plugintest") {
		return stateFile
	}
	return ownState
}

// redirectState changes the arguments by which a command would still reach the user's state.
func (f folder) redirectState(line *commandLine) error {
	switch line.name {
	case "init":
		line.drop("backend", "cloud", "backend-config", "reconfigure", "migrate-state", "force-copy")
		line.add("backend", "false") // which keeps the one on record
	case "state mv", "state rm", "state replace-provider":
		if len(line.find("backup")) == 0 { // it would lie among the backups of the user's state
			line.add("backup", ownState+".backup")
		}
	case "workspace select", "env select":
		for _, name := range line.find(operand) { // the user's backend may have it, and cannot be asked
			if err := f.addWorkspace(name.value); err != nil {
				return err
			}
		}
	case "plan", "apply":
		if len(line.find(operand)) == 0 && !f.hasConfiguration() { // the override file would pass for one
			return fmt.Errorf("there are no configuration files in %s", f)
		}
	}
	for _, a := range line.find("state", "state-out", "backup", "backup-out") {
		dir, name := filepath.Split(a.value)
		if a.value == "-" || strings.Contains("/"+filepath.ToSlash(filepath.Clean(dir))+"/", "/"+ownDir+"/") {
			continue
		}
		if _, err := openFolder(f.path(dir)); err != nil {
			return err
		}
		a.value = filepath.Join(dir, ownDir, name)
	}
	return nil
}

func (f folder) hasConfiguration() bool {
	entries, _ := os.ReadDir(string(f)) // one that cannot be read has none that Terraform could
	for _, entry := range entries {
		if configurationName.MatchString(entry.Name()) && !strings.HasSuffix(entry.Name(), overrideSuffix) {
			return true
		}
	}
	return false
}

func (f folder) addWorkspace(name string) error {
	if name == defaultWorkspace || name != filepath.Base(name) || !filepath.IsLocal(name) {
		return nil
	}
	return os.MkdirAll(f.path(ownWorkspaces+"/"+name), 0o700)
}

func (f folder) workspace() string {
	selected, _ := os.ReadFile(f.path(ownDataDir + "/environment")) // there is none until one is selected
	return filepath.Base(cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), defaultWorkspace))
}

// selectedStatePath returns where the selected workspace's state lies.
func (f folder) selectedStatePath() string {
	if workspace := f.workspace(); workspace != defaultWorkspace {
		return filepath.Join(ownWorkspaces, workspace, stateFile)
	}
	return f.statePath()
}

// startState makes the state a copy of Config.InitialState: in the first folder that the sandbox's command runs
// Terraform in, and there once for each workspace, since a script may select its workspace after init.
func (f folder) startState(sandbox string) error {
	initial := filepath.Join(sandbox, initialStateFile)
	if !exists(initial) {
		return nil
	}
	chosen := filepath.Join(sandbox, "folder")
	if _, err := claim(chosen, string(f)); err != nil {
		return err
	}
	if first, err := os.ReadFile(chosen); err != nil || string(first) != string(f) {
		return err
	}
	if first, err := claim(filepath.Join(sandbox, "workspace-"+f.workspace()), ""); !first {
		return err
	}
	return copyFile(initial, f.path(f.selectedStatePath()))
}

// claim writes a file unless it exists, and reports whether it did.
func claim(path, text string) (first bool, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.WriteString(text)
	return true, errors.Join(err, file.Close())
}
