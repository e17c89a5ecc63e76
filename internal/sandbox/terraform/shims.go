// Package terraform gives Terraform and OpenTofu a state of their own under `fakelb exec`.
//
// The command finds shims in their place: links to fakelb under their names. A shim prepares the configuration's
// folder, runs the real program with a local backend in .fakelb, and tidies up. A Terraform that gets past the shims
// finds variables that make it fail.
package terraform

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// sandboxVariable names the folder that holds the shims and these files.
const (
	sandboxVariable = "FAKELB_SANDBOX"

	settingsFile     = "settings.json"
	initialStateFile = "initial.tfstate"
	// aliveFile is locked for as long as exec runs, so that a shim notices even its death by SIGKILL.
	aliveFile = "alive"
)

// The guards stop a Terraform that was not run through a shim, with the remedy in its error. There are two, since a
// script may set either variable itself.
const (
	guardFlag    = "-under-fakelb-exec-run-terraform-by-name-from-PATH"
	guardDataDir = os.DevNull + "/under-fakelb-exec-run-terraform-by-name-from-PATH"
)

// programName matches terraform and tofu, also with a version after them.
var programName = regexp.MustCompile(`^(terraform|(open)?tofu)([-_.]?v?\d[\d.]*)?(\.exe)?$`)

// IsProgram reports whether a path has the name of Terraform or OpenTofu, as every shim has.
func IsProgram(path string) bool {
	name := filepath.Base(path)
	return (strings.HasPrefix(name, "terraform") || strings.Contains(name, "tofu")) && programName.MatchString(name)
}

// Config sets up the shims.
type Config struct {
	// InitialState, if set, is what the state of the first folder that Terraform runs in starts as.
	InitialState []byte `json:"-"`
	// RealWaits leaves the provider's sleeps in.
	RealWaits bool
	// Accounts are those whose faults bring the sleeps back. Nil stands for all.
	Accounts []string
}

// settings are what exec tells its shims.
type settings struct {
	Config
	// Programs maps the name of each shim to the program that it stands for.
	Programs map[string]string
}

func readSettings(dir string) (s settings, err error) {
	data, err := os.ReadFile(filepath.Join(dir, settingsFile))
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(data, &s)
}

// Shims are those of one sandbox.
type Shims struct {
	dir      string
	settings settings
	alive    *flock.Flock
}

// NewShims keeps its files in dir, which must be absolute.
func NewShims(dir string, cfg Config) (*Shims, error) {
	if cfg.InitialState != nil {
		if err := os.WriteFile(filepath.Join(dir, initialStateFile), cfg.InitialState, 0o600); err != nil {
			return nil, err
		}
	}
	if err := os.Mkdir(binOf(dir), 0o700); err != nil {
		return nil, err
	}
	s := &Shims{dir: dir, settings: settings{cfg, map[string]string{}}, alive: flock.New(filepath.Join(dir, aliveFile))}
	return s, s.alive.Lock()
}

func binOf(dir string) string {
	return filepath.Join(dir, "bin")
}

// Close tells the shims that still run to stop.
func (s *Shims) Close() error {
	return s.alive.Close()
}

// Cover returns a command's program and environment with a shim in the place of every Terraform that they lead to:
// on the PATH, as the program itself, and in a variable such as TF_ACC_TERRAFORM_PATH.
func (s *Shims) Cover(program string, environ []string) (_ string, covered []string, err error) {
	cover := func(program string) string {
		shim, failure := s.shimFor(program)
		err = errors.Join(err, failure)
		return shim
	}
	cover("terraform")
	cover("tofu")
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); filepath.IsAbs(value) {
			pair = name + "=" + cover(value)
		}
		covered = append(covered, pair)
	}
	covered = append(covered,
		sandboxVariable+"="+s.dir,
		"PATH="+binOf(s.dir)+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"TF_CLI_ARGS="+strings.TrimSpace(guardFlag+" "+os.Getenv("TF_CLI_ARGS")),
	)
	if os.Getenv("TF_DATA_DIR") == "" {
		covered = append(covered, "TF_DATA_DIR="+guardDataDir)
	}
	program = cover(program)
	data, _ := json.Marshal(s.settings) // it holds only strings
	return program, covered, errors.Join(err, os.WriteFile(filepath.Join(s.dir, settingsFile), data, 0o600))
}

// shimFor returns the shim for a program, or the program itself if it is no Terraform that could be run.
func (s *Shims) shimFor(program string) (string, error) {
	target, found := locate(program)
	if !found {
		return program, nil
	}
	name := shimName(program)
	if filepath.Base(program) != program { // the plain names are for those on the PATH
		name = "terraform-" + strconv.Itoa(len(s.settings.Programs))
	}
	shim := filepath.Join(binOf(s.dir), name+executableSuffix)
	if s.settings.Programs[name] != "" {
		return shim, nil
	}
	// In a sandbox within a sandbox, what was found is the outer one's shim.
	if outer := os.Getenv(sandboxVariable); outer != "" && filepath.Dir(target) == binOf(outer) {
		settings, err := readSettings(outer)
		if err != nil {
			return "", err
		}
		target = settings.Programs[shimName(target)]
	}
	s.settings.Programs[name] = target
	self, err := os.Executable()
	if err == nil {
		err = link(self, shim)
	}
	if err != nil {
		return "", fmt.Errorf("making a shim for %s: %w", program, err)
	}
	return shim, nil
}

func locate(program string) (path string, found bool) {
	if !IsProgram(program) {
		return "", false
	}
	path, err := exec.LookPath(program)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	return path, err == nil
}
