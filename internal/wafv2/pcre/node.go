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
	op    syntax.Op
	class class
	// starts are the ASCII characters that the alternatives start with, if each plainly starts with a character.
	starts   *asciiSet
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
	case syntax.OpAlternate:
		n.starts = startsOf(n)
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

func startsOf(n *node) *asciiSet {
	switch {
	case n.op == syntax.OpCharClass:
		return &n.class.ascii
	case n.starts != nil:
		return n.starts
	case n.op == syntax.OpConcat && len(n.subs) > 0, n.op == syntax.OpRepeat && n.min > 0:
		return startsOf(n.subs[0])
	case n.op != syntax.OpAlternate:
		return nil
	}
	all := new(asciiSet)
	for _, sub := range n.subs {
		starts := startsOf(sub)
		if starts == nil {
			return nil
		}
		all[0], all[1] = all[0]|starts[0], all[1]|starts[1]
	}
	return all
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

// asciiSet has a bit for each character of ASCII.
type asciiSet [2]uint64

func (s *asciiSet) has(r rune) bool { return s[r>>6&1]>>(r&63)&1 != 0 }

// class is a set of characters.
type class struct {
	ranges []rune // the first and the last of each, in order
	ascii  asciiSet
}
