package pcre

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxRepeat = 65535
	// Go's parser spells out each property, and folds the case of a range character by character. These bound that work.
	maxProperties = 16
	maxFolded     = 30_000
)

// The tokens that take more than a prefix to recognise. Each is anchored at the start of what is left to read.
var (
	quantifier = regexp.MustCompile(`^(?:[*+?]|\{(\d+)(?:,(\d*))?\})([?+]?)`)
	comment    = regexp.MustCompile(`^\(\?#[^)]*\)`)
	lookAround = regexp.MustCompile(`^\(\?<?[=!]`)
	namedGroup = regexp.MustCompile(`^\(\?(?:P?<\w+>|'\w+'|\|)`)
	options    = regexp.MustCompile(`^\(\?([imsxJUX]*)(?:-([imsxJUX]*))?([:)])`)
	setting    = regexp.MustCompile(`^\(\*(?:UTF8?|UCP)\)`)
	ignorable  = regexp.MustCompile(`^(?:[[:space:]]|#.*)`)
	posixClass = regexp.MustCompile(`^\[:\^?[a-z]+:\]`)
)

var leadingZeros = regexp.MustCompile(`([{,])0+(\d)`)

// translator rewrites a pattern token by token. It leaves the grammar, such as matching parentheses, to Go's parser.
type translator struct {
	rest string
	// exact means what the pattern means. outline has a stand-in for each construct that Go lacks, so it parses
	// just when the pattern is valid.
	exact, outline strings.Builder
	err            error
	features

	last     rune   // the latest literal character
	repeated bool   // whether the last token was a quantifier
	extended bool   // whether the option x is on
	enclosed []bool // extended, outside each open group
}

// features are what the translator has met anywhere in a pattern.
type features struct {
	utf8, unicodeClasses bool // the settings (*UTF8) and (*UCP)
	caseless             bool
	beyondASCII          bool
	looksAround          bool
	inexact              string // a construct that Go would take for something else
	properties           int
	inRanges             int // how many characters the ranges of classes span
}

// unlikeGo names what keeps Go's parser from reading a valid pattern rightly and quickly, if anything does.
func (f *features) unlikeGo() string {
	switch {
	case f.looksAround:
		return "a look-around"
	case f.properties > maxProperties:
		return "too many Unicode properties"
	case f.caseless && f.properties > 0:
		return "a Unicode property, and ignores case"
	case f.caseless && f.inRanges > maxFolded:
		return "very wide ranges, and ignores case"
	default:
		return f.inexact
	}
}

// read translates a pattern, up to its first error.
func read(pattern string) *translator {
	t := &translator{rest: pattern}
	for t.rest != "" && t.err == nil {
		t.next()
	}
	return t
}

func (t *translator) next() {
	if t.match(comment) != nil || t.extended && t.match(ignorable) != nil {
		return
	}
	if m := t.match(setting); m != nil {
		t.utf8, t.unicodeClasses = t.utf8 || m[0] != "(*UCP)", t.unicodeClasses || m[0] == "(*UCP)"
		return
	}
	if m := t.match(quantifier); m != nil {
		t.repeat(m[0], m[1], m[2], m[3])
		return
	}
	t.repeated = false
	switch {
	case t.rest[0] == '(':
		t.openGroup()
	case t.skip(")"):
		if last := len(t.enclosed) - 1; last >= 0 {
			t.extended, t.enclosed = t.enclosed[last], t.enclosed[:last]
		}
		t.emit(")")
	case t.skip("["):
		t.class()
	case t.skip(`\`):
		t.escape(false)
	case t.skip("{"): // starts no count, though it might once white space is dropped
		t.literal('{')
	default:
		t.verbatim(t.char())
	}
}

// repeat writes a quantifier. Go has a lower limit on counts, and cannot repeat a repetition.
func (t *translator) repeat(token, least, most, mode string) {
	low, _ := strconv.Atoi(least) // 0 if absent, and the largest int on overflow
	high, _ := strconv.Atoi(most)
	exact := leadingZeros.ReplaceAllString(token, "$1$2") // with them, Go takes a count for text
	switch {
	case mode == "+":
		t.refuse("a possessive quantifier")
	case max(low, high) > maxRepeat || most != "" && high < low:
		t.refuse("the count " + token)
	case t.repeated && least != "":
		t.emitLacking(exact, "")
	default:
		t.emitLacking(exact, "{1}")
	}
	t.repeated = true
}

func (t *translator) openGroup() {
	if m := t.match(options); m != nil {
		t.setOptions(m[1], m[2], m[3] == ":")
		return
	}
	t.enclosed = append(t.enclosed, t.extended)
	switch m := t.match(lookAround); {
	case m != nil:
		t.looksAround = true
		t.emitLacking(m[0], "(?:")
	case t.match(namedGroup) != nil:
		t.emit("(?:")
	case t.skip("(?"), t.skip("(*"):
		t.refuse("an atomic group, a reference to a group, a condition, a callout or a verb")
	default:
		t.skip("(")
		t.emit("(?:")
	}
}

func (t *translator) setOptions(on, off string, opensGroup bool) {
	end := ")"
	if opensGroup {
		t.enclosed, end = append(t.enclosed, t.extended), ":"
	}
	t.extended = (t.extended || strings.Contains(on, "x")) && !strings.Contains(off, "x")
	t.caseless = t.caseless || strings.Contains(on, "i")
	onlyPCRE := strings.NewReplacer("x", "", "J", "", "X", "")
	// The outline does without options, because folding the case of a wide class takes milliseconds.
	t.emitLacking("(?"+strings.TrimSuffix(onlyPCRE.Replace(on+"-"+off), "-")+end, "(?"+end)
}

// class writes a character class, whose opening bracket has been read.
func (t *translator) class() {
	if strings.HasPrefix(t.rest, "[:<:]]") || strings.HasPrefix(t.rest, "[:>:]]") {
		t.inexact = "a POSIX word boundary"
	}
	t.emit("[")
	if t.skip("^") {
		t.emit("^")
	}
	if t.skip("]") {
		t.emit(`\]`)
	}
	for dash := false; t.rest != "" && t.err == nil; {
		from, endsRange := t.last, dash
		dash = false
		switch m := t.match(posixClass); {
		case m != nil:
			t.emit(m[0])
		case t.skip("]"):
			t.emit("]")
			return
		case t.skip("["):
			t.emit(`\[`)
		case t.skip(`\`):
			t.escape(true)
		case t.skip("-"):
			t.emit("-")
			dash = true
		default:
			t.verbatim(t.char())
		}
		if endsRange {
			t.inRanges += int(max(t.last-from, 0))
		}
	}
}

func (t *translator) skip(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) match(token *regexp.Regexp) []string {
	m := token.FindStringSubmatch(t.rest)
	if m != nil {
		t.rest = t.rest[len(m[0]):]
	}
	return m
}

func (t *translator) char() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

// verbatim writes a character that means to Go what it means to PCRE.
func (t *translator) verbatim(r rune) {
	t.note(r)
	t.emit(string(r))
}

func (t *translator) note(r rune) {
	t.last, t.beyondASCII = r, t.beyondASCII || r >= utf8.RuneSelf
}

func (t *translator) emit(text string) {
	t.emitLacking(text, text)
}

// emitLacking writes a construct that Go may lack, with a stand-in that it has.
func (t *translator) emitLacking(text, standIn string) {
	t.exact.WriteString(text)
	t.outline.WriteString(standIn)
}

func (t *translator) refuse(construct string) {
	t.err = errors.New("WAF does not support " + construct)
}
