package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
)

// open opens a file, or standard input for "-".
func (c cli) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(c.in), nil
	}
	return os.Open(path)
}

// readFile reads a file of at most limit bytes, or standard input for "-".
func (c cli) readFile(path string, limit int64) ([]byte, error) {
	in, err := c.open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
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
func writePrivateFile(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe or a device
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(stream), stream.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".tmp-"+filepath.Base(path)) // with the mode 0600
	if err != nil {
		return err
	}
	if err = write(draft); err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one to tell
	}
	return err
}
