package network

import (
	"encoding/binary"
	"net/netip"

	"github.com/fakelb/fakelb/internal/aws/id"
)

// PublicAddress makes up the public address of the resource with this ID.
// It lies in 198.18.0.0/15, which is set aside for tests and so belongs to no host on the internet.
func PublicAddress(resourceID string) string {
	const first, size = 198<<24 | 18<<16, 1 << 17
	var bytes [4]byte
	binary.BigEndian.PutUint32(bytes[:], first+id.StableNumber(resourceID)%size)
	return netip.AddrFrom4(bytes).String()
}
