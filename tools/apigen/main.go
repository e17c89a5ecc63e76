// Command apigen writes an API package, in the current directory, for each service's file in the directory that its
// argument names. It reads the models of an installed botocore. What it cannot express, it refuses.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: apigen SERVICES_DIRECTORY")
	}
	from, err := findBotocore()
	if err == nil {
		err = run(from, os.Args[1], ".")
	}
	if err != nil {
		log.Fatal(err)
	}
}

// botocore is where the models come from.
type botocore struct {
	// data has a folder for each service, and in that one for each version of its API.
	data, version string
}

func findBotocore() (botocore, error) {
	const locate = "import botocore; print(botocore.__path__[0], botocore.__version__, sep='\\n', end='')"
	found, err := exec.CommandContext(context.Background(), "python", "-c", locate).Output()
	if err != nil {
		return botocore{}, fmt.Errorf("finding botocore: %w", err)
	}
	dir, version, _ := strings.Cut(string(found), "\n")
	return botocore{filepath.Join(dir, "data"), version}, nil
}

func run(from botocore, services, out string) error {
	paths, _ := filepath.Glob(filepath.Join(services, "*.yaml")) // a bad pattern matches nothing
	if len(paths) == 0 {
		return fmt.Errorf("%s has no .yaml file", services)
	}
	for _, path := range paths {
		if err := generate(from, path, out); err != nil {
			return fmt.Errorf("%s:\n%w", path, err)
		}
	}
	return nil
}

// generate writes the package of one service, or nothing.
func generate(from botocore, path, out string) error {
	c, err := readConfig(path)
	if err != nil {
		return err
	}
	m, err := readModel(filepath.Join(from.data, c.Model))
	if err != nil {
		return err
	}
	if err := cut(m, c); err != nil {
		return err
	}
	files, err := newGenerator(m, c).files(from.version)
	if err != nil {
		return err
	}
	dir := filepath.Join(out, c.packageName())
	if err := errors.Join(os.RemoveAll(filepath.Join(dir, enumsFile)), os.MkdirAll(dir, 0o750)); err != nil {
		return err
	}
	for name, source := range files {
		if err := os.WriteFile(filepath.Join(dir, name), source, 0o600); err != nil {
			return err
		}
	}
	return nil
}
