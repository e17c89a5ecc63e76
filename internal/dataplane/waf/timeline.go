package waf

import (
	"cmp"
	"slices"
)

// tally is a number of requests, which may be known only within bounds.
type tally struct{ atLeast, likely, atMost int64 }

// oneRequest is the tally of a request that counts if a condition holds.
func oneRequest(counts answer) tally {
	switch {
	case counts.yes():
		return tally{1, 1, 1}
	case counts.taken():
		return tally{0, 1, 1}
	default:
		return tally{0, 0, 1}
	}
}

func (t tally) plus(u tally) tally {
	return tally{t.atLeast + u.atLeast, t.likely + u.likely, t.atMost + u.atMost}
}

// timeline counts requests by the second, in ascending order.
type timeline []bucket

type bucket struct {
	second int64
	tally
}

// add counts requests, and drops those more than keep seconds before them.
func (t timeline) add(second int64, n tally, keep int64) timeline {
	t = t[t.search(second-keep):]
	i := t.search(second)
	if i == len(t) || t[i].second != second {
		t = slices.Insert(t, i, bucket{second: second})
	}
	t[i].tally = t[i].plus(n)
	return t
}

// between adds up the requests from one second up to, but not including, another.
func (t timeline) between(from, to int64) (sum tally) {
	for _, b := range t[t.search(from):t.search(max(from, to))] {
		sum = sum.plus(b.tally)
	}
	return sum
}

func (t timeline) search(second int64) int {
	i, _ := slices.BinarySearchFunc(t, second, func(b bucket, second int64) int { return cmp.Compare(b.second, second) })
	return i
}
