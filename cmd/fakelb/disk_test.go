//go:build linux

package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	smithyhttp "github.com/aws/smithy-go/transport/http"
	"golang.org/x/sys/unix"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// The kernel itself refuses the writes, by a limit on how far into a file the server's process may write.
func TestADiskThatTakesNoWritesGivesAnAWSError(t *testing.T) {
	for name, limitFor := range map[string]func(size int64) uint64{
		"full":      func(size int64) uint64 { return uint64(size) },
		"read-only": func(int64) uint64 { return 0 },
	} {
		t.Run(name, func(t *testing.T) {
			data := filepath.Join(t.TempDir(), "state.db")
			p := testkit.Start(t, testkit.OK(binary())(t), "--data", data, "--log-level", "error")
			t.Setenv("AWS_ENDPOINT_URL", p.URL)
			assert.NoError(t, createGroup(t, p.URL, "before"))
			var usual unix.Rlimit
			assert.NoError(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, nil, &usual))
			limit := unix.Rlimit{Cur: limitFor(testkit.OK(os.Stat(data))(t).Size()), Max: usual.Max}
			assert.NoError(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &limit, nil))

			var err error
			var refused string
			for i := 0; err == nil && i < 2000; i++ {
				refused = fmt.Sprint("g", i)
				err = createGroup(t, p.URL, refused)
			}
			testkit.Refused(t, err, "", "InternalFailure: writing the database")
			if reply, _ := errors.AsType[*smithyhttp.ResponseError](err); reply.HTTPStatusCode() != http.StatusInternalServerError {
				t.Errorf("got %v, want status 500", err)
			}
			assert.NoError(t, testkit.Err(sdkFor(p.URL, testkit.Account).DescribeTargetGroups(t.Context(), nil)))

			assert.NoError(t, unix.Prlimit(p.PID(), unix.RLIMIT_FSIZE, &usual, nil))
			assert.NoError(t, createGroup(t, p.URL, "after"))
			inMemory := fakelb(t, "state", "export").prints("targetgroup/before/", "targetgroup/after/")
			assert.Lacks(t, inMemory, "targetgroup/"+refused+"/")
			_ = p.Stop(os.Kill)

			serve(t, "--data", data)
			if fakelb(t, "state", "export").prints() != inMemory {
				t.Error("memory and disk disagree")
			}
		})
	}
}

func TestAFirstStartOnAFullDiskLeavesNoStub(t *testing.T) {
	// The limits, in blocks of 512 bytes, take none of the first pages, some, and all but those of the first commit.
	for _, blocks := range []int{0, 16, 40} {
		for _, wasThere := range []bool{false, true} {
			data := filepath.Join(t.TempDir(), "state.db")
			if wasThere {
				assert.NoError(t, os.WriteFile(data, nil, 0o600))
			}
			script := fmt.Sprintf(`ulimit -f %d; exec "$0" serve --listen 127.0.0.1:0 --data "$1"`, blocks)
			output, _ := exec.CommandContext(t.Context(), "sh", "-c", script, testkit.OK(binary())(t), data).CombinedOutput()
			assert.Contains(t, string(output), "cannot create the database; make room on its disk", "file too large")
			if info, err := os.Stat(data); (err == nil) != wasThere || err == nil && info.Size() > 0 {
				t.Errorf("with %d blocks, it left %v (%v)", blocks, info, err)
			}
		}
	}
}

func TestAResetLeavesNothingOfTheAccountInTheFile(t *testing.T) {
	data := filepath.Join(t.TempDir(), "state.db")
	url := serve(t, "--data", data).url
	assert.NoError(t, createGroup(t, url, "s3cr3t"))
	assert.Contains(t, string(testkit.OK(os.ReadFile(data))(t)), "s3cr3t")
	fakelb(t, "state", "reset", "--account", testkit.Account).prints()
	assert.Lacks(t, string(testkit.OK(os.ReadFile(data))(t)), "s3cr3t")
}

func TestAnExportReplacesItsFileWholeAndKeepsItPrivate(t *testing.T) {
	assert.NoError(t, createGroup(t, serve(t, "--memory").url, "web"))
	path := tempFile(t, "state.json", "the old export")
	assert.NoError(t, os.Chmod(path, 0o644))

	full := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 1; exec "$0" state export "$1"`, testkit.OK(binary())(t), path)
	output, _ := full.CombinedOutput()
	assert.Contains(t, string(output), "file too large")
	assert.Contains(t, string(testkit.OK(os.ReadFile(path))(t)), "the old export")
	if files := testkit.OK(os.ReadDir(filepath.Dir(path)))(t); len(files) != 1 {
		t.Errorf("found %v", files)
	}

	assert.NoError(t, os.Symlink(path, path+".link"))
	fakelb(t, "state", "export", path+".link").prints()
	assert.Contains(t, string(testkit.OK(os.ReadFile(path))(t)), "targetgroup/web/")
	if mode := testkit.OK(os.Stat(path))(t).Mode(); mode != 0o600 {
		t.Errorf("the mode is %s", mode)
	}
}
