package regions

// Zones returns the Availability Zones of a region: enough to cover the letters that AWS uses there.
func Zones(region string) []string {
	letters := "abc"
	switch region {
	case "us-east-1":
		letters = "abcdef"
	case "us-west-2", "ap-northeast-1", "ap-northeast-2", "ca-central-1", "ca-west-1":
		letters = "abcd"
	}
	zones := make([]string, len(letters))
	for i := range letters {
		zones[i] = region + letters[i:i+1]
	}
	return zones
}
