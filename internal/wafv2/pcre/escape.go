package pcre

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// What can follow a backslash.
var (
	hexCode      = regexp.MustCompile(`^x(?:\{([[:xdigit:]]+)\}|([[:xdigit:]]{0,2}))`)
	octalCode    = regexp.MustCompile(`^(?:o\{([0-7]+)\}|(0[0-7]{0,2}|[1-3][0-7]{2}))`)
	octalInClass = regexp.MustCompile(`^[0-7]{1,3}`)
	control      = regexp.MustCompile(`^c([ -~])`)
	property     = regexp.MustCompile(`^[pP](?:[CLMNPSZ]|\{\^?[\w&]+\})`)
)

// whiteSpace returns the contents of the class that \s, \S, \h, \H, \v or \V stands for.
func whiteSpace(letter rune) string {
	switch letter {
	case 's': // Go's own lacks the vertical tab
		return `[:space:]`
	case 'S':
		return `[:^space:]`
	case 'h':
		return `\t \xa0`
	case 'H':
		return `\x00-\x08\n-\x1f!-\x9f\xa1-\x{10ffff}`
	case 'v':
		return `\n-\r\x85`
	default:
		return `\x00-\t\x0e-\x84\x86-\x{10ffff}`
	}
}

// escape writes an escape sequence, whose backslash has been read.
func (t *translator) escape(inClass bool) {
	if t.rest == "" {
		t.refuse("a backslash at the end")
		return
	}
	if code, ok := t.characterCode(inClass); ok {
		t.literal(code)
		return
	}
	if m := t.match(property); m != nil {
		t.properties++
		t.emitLacking(`\`+m[0], `\d`)
		return
	}
	switch letter := t.char(); {
	case strings.ContainsRune("dDwWafnrt", letter):
		t.emit(`\` + string(letter))
	case strings.ContainsRune("sS", letter) && inClass:
		t.emitLacking(whiteSpace(letter), `\s`)
	case strings.ContainsRune("hHvV", letter) && inClass:
		if letter == 'H' || letter == 'V' {
			t.inRanges += unicode.MaxRune
		}
		t.emit(whiteSpace(letter))
	case strings.ContainsRune("shv", letter):
		t.emit("[" + whiteSpace(letter) + "]")
	case strings.ContainsRune("SHV", letter):
		t.emit("[^" + whiteSpace(unicode.ToLower(letter)) + "]")
	case strings.ContainsRune("cpPlLuU", letter):
		t.refuse(`\` + string(letter))
	case letter == 'Q':
		var quoted string
		quoted, t.rest, _ = strings.Cut(t.rest, `\E`)
		for _, r := range quoted {
			t.literal(r)
		}
	case letter == 'E': // ends no quotation, and is ignored
	case letter == 'e':
		t.literal('\x1b')
	case letter == 'b' && inClass:
		t.literal('\b')
	case inClass:
		t.literal(letter)
	default:
		t.escapeOutsideClass(letter)
	}
}

func (t *translator) escapeOutsideClass(letter rune) {
	switch {
	case strings.ContainsRune("123456789gkCRK", letter):
		t.refuse(`\` + string(letter))
	case strings.ContainsRune("bBAz", letter):
		t.emit(`\` + string(letter))
	case letter == 'G':
		t.emit(`\A`)
	case letter == 'Z':
		t.emit(`(?-m:$)`)
	case letter == 'N':
		t.emit(`[^\n]`)
	case letter == 'X':
		t.inexact = `\X`
		t.emit(".")
	default:
		t.literal(letter)
	}
}

// characterCode reads an escape that gives a character by its number.
func (t *translator) characterCode(inClass bool) (code rune, ok bool) {
	parse := func(digits string, base int) (rune, bool) {
		n, _ := strconv.ParseInt("0"+digits, base, 32) // too large a number gives one that Go's parser refuses too
		return rune(n), true
	}
	if m := t.match(hexCode); m != nil {
		return parse(m[1]+m[2], 16)
	}
	if m := t.match(octalCode); m != nil {
		return parse(m[1]+m[2], 8)
	}
	if m := t.match(control); m != nil {
		return unicode.ToUpper(rune(m[1][0])) ^ 0x40, true
	}
	if inClass {
		if m := t.match(octalInClass); m != nil {
			return parse(m[0], 8)
		}
	}
	return 0, false
}

func (t *translator) literal(r rune) {
	t.note(r)
	t.emit(`\x{` + strconv.FormatInt(int64(r), 16) + `}`)
}
