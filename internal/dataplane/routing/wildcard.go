package routing

import (
	"strings"
	"unicode/utf8"
)

// wildcards says how to read a pattern in which * stands for any run of characters, and ? for one.
type wildcards struct {
	ignoreCase bool
	// escapes makes \* and \? literal.
	escapes bool
}

// match reports whether pattern covers all of text. It only ever returns to the latest star, where the usual libraries
// try every one, and so can take minutes over a long path.
func (w wildcards) match(pattern, text string) bool {
	var (
		starred           bool
		afterStar, resume string
	)
	for text != "" {
		if rest, ok := strings.CutPrefix(pattern, "*"); ok {
			pattern, starred, afterStar, resume = rest, true, rest, text
		} else if p, t, ok := w.step(pattern, text); ok {
			pattern, text = p, t
		} else if starred {
			_, size := utf8.DecodeRuneInString(resume)
			resume = resume[size:]
			pattern, text = afterStar, resume
		} else {
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// step takes one character off each, if they agree.
func (w wildcards) step(pattern, text string) (restOfPattern, restOfText string, ok bool) {
	if pattern == "" {
		return "", "", false
	}
	if pattern[0] == '?' {
		_, size := utf8.DecodeRuneInString(text)
		return pattern[1:], text[size:], true
	}
	if w.escapes && (strings.HasPrefix(pattern, `\*`) || strings.HasPrefix(pattern, `\?`)) {
		pattern = pattern[1:]
	}
	return pattern[1:], text[1:], pattern[0] == text[0] || w.ignoreCase && lower(pattern[0]) == lower(text[0])
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
