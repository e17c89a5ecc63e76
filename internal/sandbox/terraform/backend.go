package terraform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
)

const overrideSuffix = "zzz_fakelb_override.tf"

// overrideText takes the place of any backend or cloud block. Its paths are only in the sandbox's record of the
// backend. The ones written here lie beneath a file, so a real run that finds this can neither read nor write a state.
const overrideText = `# fakelb exec keeps this file here only while it runs Terraform. If it is still here, delete it.
terraform {
  backend "local" {
    path          = "` + ownLock + `/delete-` + overrideSuffix + `"
    workspace_dir = "` + ownLock + `/delete-` + overrideSuffix + `"
  }
}
`

var overrideName = regexp.MustCompile(`(^|_)override\.(tf|tofu)(\.json)?$`)

// override puts the override file in the folder. It stays until the last command that needs it calls remove.
func (f folder) override() (remove func() error, err error) {
	users := flock.New(f.path(ownLock))
	remove = func() error {
		defer users.Close()
		if err := users.Unlock(); err != nil {
			return err
		}
		if last, err := users.TryLock(); !last {
			return err
		}
		ours, _, err := f.overrides()
		for _, name := range ours {
			err = errors.Join(err, os.Remove(f.path(name)))
		}
		return err
	}
	if err := users.RLock(); err != nil {
		return nil, err
	}
	// Terraform applies override files in the order of their names, and this one must come last.
	name := overrideSuffix
	_, theirs, err := f.overrides()
	if len(theirs) > 0 && theirs[len(theirs)-1] > name {
		name = theirs[len(theirs)-1] + "_" + name
	}
	if err == nil {
		err = atomicwriter.WriteFile(f.path(name), []byte(overrideText), 0o644)
	}
	if err != nil {
		return nil, errors.Join(err, remove())
	}
	return remove, nil
}

// overrides lists the folder's override files in order: the sandbox's, and the user's.
func (f folder) overrides() (ours, theirs []string, err error) {
	entries, err := os.ReadDir(string(f))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasSuffix(name, overrideSuffix):
			ours = append(ours, name)
		case overrideName.MatchString(name):
			theirs = append(theirs, name)
		}
	}
	return ours, theirs, err
}

// recordBackend initialises the sandbox's backend. It does so in an empty folder, because in the real one Terraform
// would read the user's local state and offer to move it. The record differs between versions, so it is made each time.
func (f folder) recordBackend(ctx context.Context, program string) error {
	empty, err := os.MkdirTemp(f.path(ownDir), "init")
	if err != nil {
		return err
	}
	defer os.RemoveAll(empty)
	if err := os.WriteFile(filepath.Join(empty, "main.tf"), []byte(overrideText), 0o600); err != nil {
		return err
	}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir = empty
		cmd.Env = append(cmd.Environ(), "TF_DATA_DIR=data", "TF_CLI_ARGS=", "TF_CLI_ARGS_init=", "TF_WORKSPACE=", "TF_ENCRYPTION=",
			"CHECKPOINT_DISABLE=1", nextDepth())
		return cmd
	}
	path := f.statePath()
	// Terraform 0.11 takes the path for that of every workspace, and not of the default one alone.
	if selected := f.selectedStatePath(); selected != path {
		version, _ := command("version").Output() // a program that cannot run says why below
		if strings.Contains(string(version), "Terraform v0.11.") {
			path = selected
		}
	}
	cmd := command("init", "-input=false", "-no-color", "-backend-config=path="+path, "-backend-config=workspace_dir="+ownWorkspaces)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s could not initialise the sandbox's backend: %w\n%s", program, err, strings.TrimSpace(string(output)))
	}
	return copyFile(filepath.Join(empty, "data", stateFile), f.path(ownDataDir+"/"+stateFile))
}
