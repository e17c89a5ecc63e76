package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/fixture"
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
	return c.readFile(path, fixture.MaxBytes)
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

// replaceFile replaces a file, or the one that a link leads to, whole or not at all.
//
// An export is streamed, may have 2 GiB and must end up private, which no library allows. atomicwriter cannot be told to give up,
// and ignores the umask. natefinch/atomic keeps the old file's mode. On Windows, renameio writes in place.
func replaceFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe or a device
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(stream), stream.Close())
	}
	draft, target, err := createDraft(path, mode)
	if err != nil {
		return err
	}
	if err = write(draft); err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one to tell
	}
	return err
}

// createDraft creates a file beside the one that it is to replace. The umask applies to its mode.
func createDraft(path string, mode fs.FileMode) (draft *os.File, target string, err error) {
	if target, err = filepath.EvalSymlinks(path); err != nil {
		target = path
	}
	draft, err = os.OpenFile(filepath.Join(filepath.Dir(target), ".tmp-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, "", fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err)) // the draft's name means nothing to the user
	}
	return draft, target, nil
}

// checkWritable finds out beforehand whether replaceFile would fail, or replace a file that is read-only. It leaves no trace.
func checkWritable(path string) error {
	switch info, err := os.Stat(path); {
	case path == "":
		return errors.New("the file's name is empty")
	case errors.Is(err, fs.ErrNotExist) && !os.IsPathSeparator(path[len(path)-1]):
	case err != nil:
		return err
	case !info.Mode().IsRegular() && !info.IsDir(): // to open a pipe and close it would end its reader
		return nil
	default:
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = file.Close() // nothing was written
	}
	draft, _, err := createDraft(path, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// usualMode returns the mode of a file, or that of a new one.
func usualMode(path string) fs.FileMode {
	if info, err := os.Stat(path); err == nil {
		return info.Mode().Perm()
	}
	return 0o666
}
