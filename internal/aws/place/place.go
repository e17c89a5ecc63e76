// Package place knows how AWS names accounts, regions and partitions.
package place

import "strings"

// Where a request without a usable signature goes.
const (
	DefaultAccount = "000000000000"
	DefaultRegion  = "us-east-1"
)

const (
	digits        = "0123456789"
	regionLetters = "abcdefghijklmnopqrstuvwxyz-" + digits
	maxRegion     = 32
)

// IsAccount reports whether s is an account ID: twelve digits.
func IsAccount(s string) bool {
	return len(s) == len(DefaultAccount) && strings.Trim(s, digits) == ""
}

// IsRegion reports whether s could name a region. AWS keeps adding regions, and people make up names such as
// "local", so only the characters are checked. "global" stands for the absence of a region.
func IsRegion(s string) bool {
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
