package pcre

import (
	"math"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const unbounded = math.MaxInt32

// node is a part of an expression. Counts are not unrolled, so a tree is no larger than its source.
type node struct {
	// op is OpCharClass, OpConcat, OpAlternate, OpRepeat, or an assertion.
	op       syntax.Op
	class    class
	subs     []*node
	min, max int
}

// opFinalEnd asserts the end of the text, or a line break that ends it: PCRE's $. Go's operators start at 1.
const opFinalEnd syntax.Op = 0

func newNode(re *syntax.Regexp) *node {
	n := &node{op: re.Op}
	for _, sub := range re.Sub {
		n.subs = append(n.subs, newNode(sub))
	}
	switch re.Op {
	case syntax.OpLiteral:
		n.op = syntax.OpConcat
		for _, r := range re.Rune {
			n.subs = append(n.subs, literalNode(r, re.Flags&syntax.FoldCase != 0))
		}
	case syntax.OpCharClass, syntax.OpNoMatch:
		return classNode(re.Rune...)
	case syntax.OpAnyChar:
		return classNode(0, unicode.MaxRune)
	case syntax.OpAnyCharNotNL:
		return classNode(0, '\n'-1, '\n'+1, unicode.MaxRune)
	case syntax.OpEmptyMatch, syntax.OpCapture:
		n.op = syntax.OpConcat
	case syntax.OpStar:
		return n.repeated(0, unbounded)
	case syntax.OpPlus:
		return n.repeated(1, unbounded)
	case syntax.OpQuest:
		return n.repeated(0, 1)
	case syntax.OpRepeat:
		if re.Max < 0 {
			return n.repeated(re.Min, unbounded)
		}
		return n.repeated(re.Min, re.Max)
	case syntax.OpEndText:
		if re.Flags&syntax.WasDollar != 0 {
			n.op = opFinalEnd
		}
	}
	if n.op == syntax.OpConcat && len(n.subs) == 1 {
		return n.subs[0]
	}
	return n
}

func (n *node) repeated(least, most int) *node {
	n.op, n.min, n.max = syntax.OpRepeat, least, most
	return n
}

func literalNode(r rune, anyCase bool) *node {
	ranges := []rune{r, r}
	for other := unicode.SimpleFold(r); anyCase && other != r; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	slices.Sort(ranges)
	return classNode(ranges...)
}

func classNode(ranges ...rune) *node {
	n := &node{op: syntax.OpCharClass, class: class{ranges: slices.Clone(ranges)}}
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= min(pair[1], utf8.RuneSelf-1); r++ {
			n.class.ascii[r/64] |= 1 << (r % 64)
		}
	}
	return n
}

// class is a set of characters.
type class struct {
	ranges []rune    // the first and the last of each, in order
	ascii  [2]uint64 // the same again, a bit for each
}

func (c *class) has(r rune) bool {
	if u := uint32(r); u < utf8.RuneSelf {
		return c.ascii[u/64]>>(u%64)&1 != 0
	}
	return c.inRanges(r)
}

func (c *class) inRanges(r rune) bool {
	i, isEnd := slices.BinarySearch(c.ranges, r)
	return isEnd || i%2 == 1
}
