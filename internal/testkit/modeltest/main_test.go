package modeltest

import (
	"runtime/debug"
	"testing"
)

func TestMain(m *testing.M) {
	// These tests copy a small state thousands of times, and would spend much of their time on collecting the copies.
	debug.SetGCPercent(800)
	m.Run()
}
