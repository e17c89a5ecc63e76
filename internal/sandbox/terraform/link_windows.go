package terraform

import "os"

const executableSuffix = ".exe"

// link copies, since a symbolic link takes a privilege that most users of Windows lack.
func link(target, path string) error {
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return os.CopyFS(path, os.DirFS(target))
	}
	data, err := os.ReadFile(target)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o700)
}
