// Package id makes identifiers in the shapes that AWS uses. None of them is a secret.
package id

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strings"
)

// Hex returns n random lower-case hex digits.
func Hex(n int) string {
	return randomize(bytes.Repeat([]byte("x"), n))
}

// UUID returns a random version 4 UUID in lower case.
func UUID() string {
	return randomize([]byte("xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx"))
}

// randomize puts a random hex digit in the place of each x.
func randomize(pattern []byte) string {
	var bits uint64
	for i, c := range pattern {
		if i%16 == 0 {
			bits = rand.Uint64()
		}
		if c == 'x' {
			pattern[i] = "0123456789abcdef"[bits&0xf]
		}
		bits >>= 4
	}
	return string(pattern)
}

// StableHex returns n hex digits, at most 64, that depend only on parts.
func StableHex(n int, parts ...string) string {
	sum := digest(parts)
	return hex.EncodeToString(sum[:])[:n]
}

// StableNumber returns a number that depends only on parts.
func StableNumber(parts ...string) uint32 {
	sum := digest(parts)
	return binary.BigEndian.Uint32(sum[:])
}

func digest(parts []string) [sha256.Size]byte {
	return sha256.Sum256([]byte(strings.Join(parts, "\x00")))
}
