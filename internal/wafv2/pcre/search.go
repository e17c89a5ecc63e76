package pcre

import (
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

const (
	// startSteps is what it costs, for each character, to start a search.
	startSteps = 2
	// visitSteps is what it costs to turn to a node, apart from the positions that it looks at.
	visitSteps = 10
)

// positions are places between the characters of a text, in ascending order.
type positions []int32

// searcher follows all ways through an expression at once: each node turns the positions at which it may start into
// those at which it may end.
//
// Go's regexp will not do here. It can neither count its work nor be stopped, and it unrolls counts, so that
// [ab]{1,1000} costs it a thousand times what [ab]+ does.
type searcher struct {
	text  []rune
	steps int
}

// search reports whether n matches anywhere in text. The answer means nothing once steps are below zero.
func search(n *node, text []rune, steps *int) bool {
	s := searcher{text, *steps - startSteps*len(text)}
	everywhere := make(positions, len(text)+1)
	for i := range everywhere {
		everywhere[i] = int32(i)
	}
	found := len(s.advance(n, everywhere)) > 0
	*steps = s.steps
	return found
}

// advance returns where n ends if it starts at any of the positions, which it may overwrite.
func (s *searcher) advance(n *node, at positions) positions {
	if s.steps -= visitSteps; s.steps < 0 || len(at) == 0 {
		return nil
	}
	switch n.op {
	case syntax.OpCharClass:
		return s.character(&n.class, at)
	case syntax.OpConcat:
		for i := 0; i < len(n.subs) && len(at) > 0; i++ {
			at = s.advance(n.subs[i], at)
		}
		return at
	case syntax.OpAlternate:
		return s.alternatives(n, at)
	case syntax.OpRepeat:
		if sub := n.subs[0]; sub.op == syntax.OpCharClass {
			return s.run(&sub.class, n.min, n.max, at)
		}
		return s.repeat(n.subs[0], n.min, n.max, at)
	default:
		s.steps -= 3 * len(at)
		return slices.DeleteFunc(at, func(p int32) bool { return !s.holds(n.op, int(p)) })
	}
}

func (s *searcher) character(c *class, at positions) positions {
	s.steps -= len(at)
	text, ends := s.text, at[:0]
	for _, p := range at {
		if int(p) == len(text) {
			break
		}
		if r := text[p]; r < utf8.RuneSelf && c.ascii.has(r) || r >= utf8.RuneSelf && s.inRanges(c, r) {
			ends = append(ends, p+1)
		}
	}
	return ends
}

// inRanges looks up a character beyond ASCII, which takes longer.
func (s *searcher) inRanges(c *class, r rune) bool {
	s.steps -= bits.Len(uint(len(c.ranges)))
	i, isEnd := slices.BinarySearch(c.ranges, r)
	return isEnd || i%2 == 1
}

func (s *searcher) alternatives(n *node, at positions) (ends positions) {
	if n.starts != nil {
		s.steps -= len(at)
		at = slices.DeleteFunc(at, func(p int32) bool {
			return int(p) == len(s.text) || s.text[p] < utf8.RuneSelf && !n.starts.has(s.text[p])
		})
	}
	if len(at) == 0 {
		return nil
	}
	s.steps -= 2*visitSteps + len(at)
	scratch := make(positions, len(at))
	for _, sub := range n.subs {
		if s.steps < 0 {
			return nil
		}
		s.steps -= copy(scratch, at) / 4
		if more := s.advance(sub, scratch); len(more) > 0 {
			s.steps -= 3 * (visitSteps + len(ends) + len(more))
			ends = union(ends, more)
		}
	}
	return ends
}

// run repeats one character. It looks at each of the text's once, whatever the counts are.
func (s *searcher) run(c *class, least, most int, at positions) positions {
	ends := make(positions, 0, len(at))
	reach, next := 0, 0 // c has all from the current start up to reach, and ends has none from next on
	for _, p := range at {
		start := int(p)
		limit := start + min(most, len(s.text)-start)
		for reach = max(reach, start); reach < limit; reach++ {
			if r := s.text[reach]; r < utf8.RuneSelf && !c.ascii.has(r) || r >= utf8.RuneSelf && !s.inRanges(c, r) {
				break
			}
			s.steps--
		}
		for end := max(next, start+least); end <= reach; end++ {
			ends, next = append(ends, int32(end)), end+1
		}
	}
	s.steps -= 2 * (visitSteps + len(at) + len(ends))
	return ends
}

// repeat repeats anything else. Beyond the least count, it goes on only from the positions that are new.
func (s *searcher) repeat(sub *node, least, most int, at positions) positions {
	for i := 0; i < least && len(at) > 0; i++ {
		at = s.advance(sub, at)
	}
	reached := make([]uint64, len(s.text)/64+1)
	s.steps -= 2 * (visitSteps + len(reached))
	for count := least; len(at) > 0; count++ {
		s.steps -= visitSteps + 4*len(at)
		at = slices.DeleteFunc(at, func(p int32) bool {
			word, bit := &reached[p/64], uint64(1)<<(p%64)
			known := *word&bit != 0
			*word |= bit
			return known
		})
		if count == most {
			break
		}
		at = s.advance(sub, at)
	}
	ends := at[:0]
	for i, word := range reached {
		for ; word != 0; word &= word - 1 {
			ends = append(ends, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	return ends
}

// holds reports whether an assertion is true at a position.
func (s *searcher) holds(op syntax.Op, p int) bool {
	first, last := p == 0, p == len(s.text)
	switch op {
	case syntax.OpBeginText:
		return first
	case syntax.OpEndText:
		return last
	case opFinalEnd:
		return last || p == len(s.text)-1 && s.text[p] == '\n'
	case syntax.OpBeginLine: // to PCRE, no line starts after a final line break
		return first || !last && s.text[p-1] == '\n'
	case syntax.OpEndLine:
		return last || s.text[p] == '\n'
	default:
		boundary := (!first && syntax.IsWordChar(s.text[p-1])) != (!last && syntax.IsWordChar(s.text[p]))
		return boundary == (op == syntax.OpWordBoundary)
	}
}

func union(a, b positions) positions {
	both := make(positions, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		p := min(a[0], b[0])
		both = append(both, p)
		if a[0] == p {
			a = a[1:]
		}
		if b[0] == p {
			b = b[1:]
		}
	}
	return append(append(both, a...), b...)
}
