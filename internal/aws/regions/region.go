// Package regions knows how AWS names regions, their zones and their partitions.
package regions

import "strings"

// Default is the region of a request without a usable signature.
const Default = "us-east-1"

const (
	regionLetters = "abcdefghijklmnopqrstuvwxyz-0123456789"
	maxRegion     = 32
)

// IsName reports whether s could name a region. AWS keeps adding regions, and people make up names such as
// "local", so only the characters are checked. "global" stands for the absence of a region.
func IsName(s string) bool {
	return s != "" && s != "global" && len(s) <= maxRegion && strings.Trim(s, regionLetters) == ""
}

// Partition returns the partition that ARNs in region carry.
func Partition(region string) string {
	for _, p := range [...]struct{ prefix, name string }{
		{"cn-", "aws-cn"},
		{"us-gov-", "aws-us-gov"},
		{"us-iso-", "aws-iso"},
		{"us-isob-", "aws-iso-b"},
		{"eu-isoe-", "aws-iso-e"},
		{"us-isof-", "aws-iso-f"},
		{"eusc-", "aws-eusc"},
	} {
		if strings.HasPrefix(region, p.prefix) {
			return p.name
		}
	}
	return "aws"
}

// DNSSuffix returns the domain under which region's endpoints and load balancers are named.
func DNSSuffix(region string) string {
	switch Partition(region) {
	case "aws-cn":
		return "amazonaws.com.cn"
	case "aws-eusc":
		return "amazonaws.eu"
	default:
		return "amazonaws.com"
	}
}
