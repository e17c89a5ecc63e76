package wafv2

import (
	"cmp"
	"slices"
)

// asHashSet returns the distinct strings in the order in which a Java HashSet yields them. That fits the known
// replies of WAF, and it exposes a client that expects a set to come back in the order in which it was sent.
// Within a bucket they go by their text, so that a copy of a set reads back as the set does.
func asHashSet(texts []string) []string {
	buckets := uint32(16)
	for int(buckets)*3/4 < len(texts) {
		buckets *= 2
	}
	set, bucketOf := make([]string, 0, len(texts)), make(map[string]uint32, len(texts))
	for _, text := range texts {
		if _, seen := bucketOf[text]; seen {
			continue
		}
		var hash uint32
		for _, r := range text {
			hash = 31*hash + uint32(r)
		}
		set, bucketOf[text] = append(set, text), (hash^hash>>16)%buckets
	}
	slices.SortFunc(set, func(a, b string) int { return cmp.Or(cmp.Compare(bucketOf[a], bucketOf[b]), cmp.Compare(a, b)) })
	return set
}
