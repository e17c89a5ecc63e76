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
		out: &out, moto: "moto_server", groups: 20, accounts: 2, rounds: 1, round: 200 * time.Millisecond, only: regexp.MustCompile(""),
	}
	if err := b.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if rows := regexp.MustCompile(`(?m)^\| [^|]+( \| [\d.]+%?)+ \|$`).FindAllString(out.String(), -1); len(rows) != 28 {
		t.Errorf("want 28 rows of figures:\n%s", &out)
	}
}
