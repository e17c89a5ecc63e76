package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
)

// readFile reads a file of at most limit bytes, or standard input for "-".
func (c cli) readFile(path string, limit int64) ([]byte, error) {
	in := c.in
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, limit)
	}
	return data, err
}

func (c cli) readFixture(path string) ([]byte, error) {
	return c.readFile(path, yamlfile.MaxBytes)
}

// readScript reads a built-in fault script, or else a file.
func (c cli) readScript(name string) ([]byte, error) {
	if script, ok := fault.BuiltIn(name); ok {
		return script, nil
	}
	script, err := c.readFile(name, yamlfile.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor a built-in script (%s)", name, builtInScripts())
	}
	return script, err
}

func readAll(names []string, read func(string) ([]byte, error)) ([]app.File, error) {
	files := make([]app.File, len(names))
	for i, name := range names {
		data, err := read(name)
		if err != nil {
			return nil, err
		}
		files[i] = app.File{Name: name, Data: data}
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && name != "-" { // a pipe can be read only once
			files[i].Path = name
		}
	}
	return files, nil
}

// inFile says which file an error, if there is one, is about.
func inFile(name string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// writePrivateFile replaces a file, or the one that a link leads to, whole or not at all. Only its owner can read it.
func writePrivateFile(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe or a device
		return os.WriteFile(path, data, 0o600)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomicwriter.WriteFile(path, data, 0o600)
}
