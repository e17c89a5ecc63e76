// Package fingerprint works out the JA3 and JA4 fingerprints of a TLS client, which a web ACL can inspect.
// It follows their specifications, https://github.com/salesforce/ja3 and https://github.com/FoxIO-LLC/ja4.
package fingerprint

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The numbers of extensions.
const (
	serverName = 0
	alpn       = 16
)

// JA3 returns 32 hexadecimal digits.
func JA3(hello *tls.ClientHelloInfo) string {
	text := fmt.Sprintf("%d,%s,%s,%s,%s",
		min(newestVersion(hello), tls.VersionTLS12), // a client of TLS 1.3 says so only in an extension
		join("%d", "-", numbers(hello.CipherSuites)), join("%d", "-", numbers(hello.Extensions)),
		join("%d", "-", numbers(hello.SupportedCurves)), join("%d", "-", numbers(hello.SupportedPoints)))
	return fmt.Sprintf("%x", md5.Sum([]byte(text)))
}

// JA4 returns text such as t13d1516h2_8daaf6152771_e5627efa2ab1.
func JA4(hello *tls.ClientHelloInfo) string {
	suites, extensions := numbers(hello.CipherSuites), numbers(hello.Extensions)
	slices.Sort(suites)
	slices.Sort(extensions)
	destination := 'i'
	if slices.Contains(extensions, serverName) {
		destination = 'd'
	}
	summary := fmt.Sprintf("t1%d%c%02d%02d%s", max(int(newestVersion(hello))-tls.VersionTLS10, 0), destination,
		min(len(suites), 99), min(len(extensions), 99), protocolEnds(hello.SupportedProtos))

	rest := join("%04x", ",", slices.DeleteFunc(extensions, func(n uint16) bool { return n == serverName || n == alpn }))
	if schemes := numbers(hello.SignatureSchemes); len(schemes) > 0 {
		rest += "_" + join("%04x", ",", schemes)
	}
	return summary + "_" + shortHash(join("%04x", ",", suites)) + "_" + shortHash(rest)
}

func newestVersion(hello *tls.ClientHelloInfo) uint16 {
	return slices.Max(append(numbers(hello.SupportedVersions), 0))
}

// protocolEnds returns the first and last characters of the first protocol, or of its hexadecimal form if need be.
func protocolEnds(protocols []string) string {
	if len(protocols) == 0 || protocols[0] == "" {
		return "00"
	}
	ends := func(s string) string { return s[:1] + s[len(s)-1:] }
	isOdd := func(c rune) bool { return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	if strings.ContainsFunc(ends(protocols[0]), isOdd) {
		return ends(fmt.Sprintf("%x", protocols[0]))
	}
	return ends(protocols[0])
}

// numbers leaves out the random values of GREASE (RFC 8701).
func numbers[N ~uint8 | ~uint16](all []N) (kept []uint16) {
	for _, value := range all {
		if n := uint16(value); n&0x0f0f != 0x0a0a || n>>8 != n&0xff {
			kept = append(kept, n)
		}
	}
	return kept
}

func join(format, separator string, all []uint16) string {
	texts := make([]string, len(all))
	for i, n := range all {
		texts[i] = fmt.Sprintf(format, n)
	}
	return strings.Join(texts, separator)
}

func shortHash(text string) string {
	if text == "" {
		return "000000000000"
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text)))
}
