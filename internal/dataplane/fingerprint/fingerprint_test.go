package fingerprint_test

import (
	"crypto/tls"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/fingerprint"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// The clients are the examples of the two specifications, with GREASE added.

func TestJA3(t *testing.T) {
	assert.Equal(t, fingerprint.JA3(&tls.ClientHelloInfo{
		SupportedVersions: []uint16{tls.VersionTLS10},
		CipherSuites:      []uint16{0x1a1a, 47, 53, 5, 10, 49161, 49162, 49171, 49172, 50, 56, 19, 4},
		Extensions:        []uint16{0, 10, 11, 0xfafa}, SupportedCurves: []tls.CurveID{23, 24, 25}, SupportedPoints: []uint8{0},
	}), "ada70206e40642a3e4461f35503241d5")
}

func TestJA4(t *testing.T) {
	assert.Equal(t, fingerprint.JA4(&tls.ClientHelloInfo{
		SupportedVersions: []uint16{0x7a7a, tls.VersionTLS13, tls.VersionTLS12}, SupportedProtos: []string{"h2", "http/1.1"},
		CipherSuites: []uint16{
			0x2a2a, 0x1301, 0x1302, 0x1303, 0xc02b, 0xc02f, 0xc02c, 0xc030, 0xcca9, 0xcca8, 0xc013, 0xc014, 0x9c, 0x9d, 0x2f, 0x35,
		},
		Extensions:       []uint16{0x1b, 0, 0x33, 0x10, 0x4469, 0x17, 0x2d, 0x0d, 0x05, 0x23, 0x12, 0x2b, 0xff01, 0x0b, 0x0a, 0x15},
		SignatureSchemes: []tls.SignatureScheme{0x0403, 0x0804, 0x0401, 0x0503, 0x0805, 0x0501, 0x0806, 0x0601},
	}), "t13d1516h2_8daaf6152771_e5627efa2ab1")
	assert.Equal(t, fingerprint.JA4(new(tls.ClientHelloInfo)), "t10i000000_000000000000_000000000000")
}
