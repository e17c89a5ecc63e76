//go:build e2e && !linux

package e2e

import "testing"

func offline(t *testing.T) bool {
	t.Skip("only Linux has the network namespaces that keep this test from AWS")
	return false
}
