//go:build e2e && linux

package main

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

// A short run shows that every server still takes every request. Its figures mean nothing.
func TestEveryRowIsMeasured(t *testing.T) {
	var out strings.Builder
	b := &bench{
		out: &out, moto: "moto_server", groups: 20, accounts: 2, rounds: 1, round: 200 * time.Millisecond,
		only: regexp.MustCompile(""),
	}
	if err := b.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	measured := regexp.MustCompile(`^\| [^|]+( \| -?[\d.]+%?)+ \|$`)
	for table := range strings.SplitSeq(strings.TrimSpace(out.String()), "\n\n") {
		for _, row := range strings.Split(table, "\n")[2:] {
			if !measured.MatchString(row) {
				t.Errorf("a figure is missing: %s", row)
			}
		}
	}
}
