//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// format1Database returns the frozen database of version 1, with its account copied until a migration takes a while.
func format1Database(t *testing.T) []byte {
	path := databaseOf(t, testkit.OK(os.ReadFile("../../fixtures/format1/fakelb.db"))(t))
	db := testkit.OK(bolt.Open(path, 0o600, nil))(t)
	assert.NoError(t, errors.Join(db.Update(func(tx *bolt.Tx) error {
		records, copies := tx.Bucket([]byte("records")), map[string][]byte{}
		err := records.ForEach(func(key, value []byte) error {
			for i := range 10 {
				copies[fmt.Sprintf("%012d%s", i, key[len(testkit.Account):])] = value
			}
			return nil
		})
		for _, key := range slices.Sorted(maps.Keys(copies)) {
			err = errors.Join(err, records.Put([]byte(key), copies[key]))
		}
		return err
	}), db.Close()))
	return testkit.OK(os.ReadFile(path))(t)
}

func databaseOf(t *testing.T, data []byte) (path string) {
	path = filepath.Join(t.TempDir(), "state.db")
	assert.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func exportOf(t *testing.T, path string) []byte {
	p := testkit.Start(t, testkit.OK(binary())(t), "--data", path)
	var export bytes.Buffer
	_, err := admin.Client{Endpoint: p.URL}.Export(t.Context(), &export)
	assert.NoError(t, err)
	_ = p.Stop(os.Kill)
	return export.Bytes()
}

func formatOf(t *testing.T, path string) (version string) {
	db := testkit.OK(bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true}))(t)
	assert.NoError(t, errors.Join(db.View(func(tx *bolt.Tx) error {
		version = string(tx.Bucket([]byte("fakelb")).Get([]byte("format_version")))
		return nil
	}), db.Close()))
	return version
}

func TestAMigrationThatIsKilledLosesNothing(t *testing.T) {
	old, random, left := format1Database(t), rand.New(rand.NewPCG(1, 1)), map[string]int{}
	want := exportOf(t, databaseOf(t, old))
	for range *kills {
		path := databaseOf(t, old)
		written := testkit.OK(os.Stat(path))(t).ModTime()
		server := exec.CommandContext(t.Context(), testkit.OK(binary())(t), "serve", "--listen", "127.0.0.1:0", "--data", path)
		assert.NoError(t, server.Start())
		// The kill comes up to some thousand looks at the file after the first write to it, which spans the commit.
		for looks, limit := 1<<random.IntN(14), 10_000_000; looks > 0 && limit > 0; limit-- {
			if !testkit.OK(os.Stat(path))(t).ModTime().Equal(written) {
				looks--
			}
		}
		assert.NoError(t, server.Process.Kill())
		_ = server.Wait()

		left[formatOf(t, path)]++
		if !bytes.Equal(exportOf(t, path), want) {
			t.Fatal("the state differs")
		}
	}
	t.Logf("the kills left these versions: %v", left)
}

func TestAMigrationOnAFullDiskLeavesTheOldFile(t *testing.T) {
	old := format1Database(t)
	path := databaseOf(t, old)
	// The limit, in blocks of 512 bytes, lets the commit write only some of its pages.
	script := fmt.Sprintf(`ulimit -f %d; exec "$0" serve --listen 127.0.0.1:0 --data "$1"`, len(old)/2/512)
	output, _ := exec.CommandContext(t.Context(), "sh", "-c", script, testkit.OK(binary())(t), path).CombinedOutput()
	assert.Contains(t, string(output), "migrating from format version 1, which it still has", "file too large")
	if formatOf(t, path) != "1" || !bytes.Equal(exportOf(t, path), exportOf(t, databaseOf(t, old))) {
		t.Error("the file is not as it was")
	}
}
