package pcre

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Why Match may have no sure answer for a valid pattern.
var (
	// ErrNotEvaluable is for a pattern that has no equivalent in Go's syntax, such as one with a look-around.
	ErrNotEvaluable = errors.New("the pattern is valid, but fakelb cannot run it")
	// ErrOutOfSteps is for a search that was given up.
	ErrOutOfSteps = errors.New("the search takes too many steps")
	// ErrEncoding comes with the answer for characters, where that for bytes may be another.
	ErrEncoding = errors.New("AWS does not say whether it reads text beyond ASCII as bytes or as characters")
)

// Pattern is a regular expression, which is compiled when it is first used. It is safe for concurrent use.
type Pattern struct {
	source string

	once sync.Once
	err  error
	// The two readings are one node if the source is ASCII. asBytes is nil if the pattern can only be about characters.
	asCharacters, asBytes *node
	// required is in every text that matches.
	required string
	features
}

// New returns the pattern with this source, valid or not.
func New(source string) *Pattern { return &Pattern{source: source} }

func (p *Pattern) String() string { return p.source }

// Match reports whether WAF finds the pattern in text. It takes its work off steps, and gives up once they do not
// suffice. A step is about one look at one character, and the same search always takes as many.
func (p *Pattern) Match(text string, steps *int) (bool, error) {
	if p.once.Do(p.compile); p.err != nil {
		return false, p.err
	}
	glance := visitSteps + len(text)/8
	if *steps < glance {
		return false, ErrOutOfSteps
	}
	if *steps -= glance; !strings.Contains(text, p.required) {
		return false, nil
	}
	if *steps < startSteps*len(text) {
		return false, ErrOutOfSteps
	}
	ascii := isASCII(text)
	found := search(p.asCharacters, characters(text), steps)
	sure := ascii || !p.unicodeClasses && (utf8.ValidString(text) || !p.needsUTF8())
	if sure && p.asBytes != nil && (!ascii || p.asBytes != p.asCharacters) {
		sure = found == search(p.asBytes, widen(text), steps)
	}
	switch {
	case *steps < 0:
		return false, ErrOutOfSteps
	case !sure:
		return found, ErrEncoding
	default:
		return found, nil
	}
}

// needsUTF8 reports whether the pattern has no clear meaning for other bytes. Those have no case, though Latin-1 has.
func (p *Pattern) needsUTF8() bool { return p.utf8 || p.caseless && p.beyondASCII }

func (p *Pattern) compile() {
	t := read(p.source)
	tree, err := t.parse()
	if p.err = err; err != nil {
		return
	}
	p.asCharacters, p.required, p.features = newNode(tree), requiredText(tree), t.features
	switch {
	case p.utf8:
	case isASCII(p.source):
		p.asBytes = p.asCharacters
	default:
		if tree, err := read(string(widen(p.source))).parse(); err == nil {
			p.asBytes = newNode(tree)
		}
	}
}

func (t *translator) parse() (*syntax.Regexp, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	if construct := t.unlikeGo(); construct != "" {
		return nil, fmt.Errorf("%w: it has %s", ErrNotEvaluable, construct)
	}
	tree, err := syntax.Parse(t.exact.String(), syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotEvaluable, err)
	}
	return tree, nil
}

// requiredText returns the longest run of ASCII that the expression plainly cannot match without.
func requiredText(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		varies := func(r rune) bool { return r >= utf8.RuneSelf || re.Flags&syntax.FoldCase != 0 && unicode.IsLetter(r) }
		for text := range strings.FieldsFuncSeq(string(re.Rune), varies) {
			longest = longer(longest, text)
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			longest = longer(longest, requiredText(sub))
		}
	}
	return longest
}

func longer(a, b string) string {
	if len(b) > len(a) {
		return b
	}
	return a
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// characters decodes UTF-8. A byte that is not part of any stands for itself, so that \xff finds it.
func characters(s string) []rune {
	runes := make([]rune, 0, len(s))
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			r = rune(s[i])
		}
		runes = append(runes, r)
	}
	return runes
}

// widen makes a character of each byte.
func widen(s string) []rune {
	runes := make([]rune, len(s))
	for i := range runes {
		runes[i] = rune(s[i])
	}
	return runes
}
