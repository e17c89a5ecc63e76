package waf

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Each decoder finds the well-formed escapes and keeps everything else.
var (
	jsEscape   = regexp.MustCompile(`(?s)\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[0-3][0-7]{0,2}|[4-7][0-7]?|.)`)
	cEscape    = regexp.MustCompile(`\\(?:[abfnrtv\\?'"]|[xX][[:xdigit:]]{2}|0[0-7]{0,3}|[1-7][0-7]{0,2})`)
	cssEscape  = regexp.MustCompile(`(?s)\\(?:[[:xdigit:]]{1,6}\s?|.|$)`)
	htmlEntity = regexp.MustCompile(`&(?:#[xX][[:xdigit:]]+|#[0-9]+|[A-Za-z]+);?`)
	sqlHex     = regexp.MustCompile(`0[xX](?:[[:xdigit:]]{2})+`)
)

// entities are the named ones that WAF knows, in lower case.
var entities = map[string]string{
	"quot": `"`, "amp": "&", "lt": "<", "gt": ">", "nbsp": "\xa0", "nonbreakingspace": "\xa0", "newline": "\n", "tab": "\t",
	"lcub": "{", "lbrace": "{", "verbar": "|", "vert": "|", "verticalline": "|", "rcub": "}", "rbrace": "}", "excl": "!",
	"num": "#", "dollar": "$", "percent": "%", "percnt": "%", "apos": "'", "lpar": "(", "rpar": ")", "ast": "*", "midast": "*",
	"plus": "+", "comma": ",", "period": ".", "sol": "/", "colon": ":", "semi": ";", "equals": "=", "quest": "?", "tilde": "~",
	"diacriticaltilde": "~", "minus": "-", "lsqb": "[", "lbrack": "[", "bsol": `\`, "rsqb": "]", "rbrack": "]", "hat": "^",
	"lowbar": "_", "underbar": "_", "grave": "`", "diacriticalgrave": "`",
}

// character returns the one byte that a code stands for: the ASCII twin of a full-width form, or else its low byte.
func character(digits string, base int) string {
	code, _ := strconv.ParseUint(digits, base, 64) // the digits are checked, and too many give the highest code
	if 0xFF01 <= code && code <= 0xFF5E {
		code += 0x20
	}
	return string([]byte{byte(code)})
}

func plusToSpace(s string) string { return replaceBytes(s, "+", " ") }

func decodeURL(s string) string { return unescapeURL(s, false) }

func decodeURLUnicode(s string) string { return unescapeURL(s, true) }

func unescapeURL(s string, unicode bool) string {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		switch rest := s[i+1:]; {
		case s[i] == '%' && startsWithHex(rest, 2):
			out, i = append(out, character(rest[:2], 16)...), i+2
		case s[i] == '%' && unicode && len(rest) > 0 && (rest[0] == 'u' || rest[0] == 'U') && startsWithHex(rest[1:], 4):
			out, i = append(out, character(rest[1:5], 16)...), i+5
		default:
			out = append(out, s[i])
		}
	}
	return string(out)
}

func startsWithHex(s string, digits int) bool {
	for i := range digits {
		if i == len(s) || !isHex(s[i]) {
			return false
		}
	}
	return true
}

func isHex(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }

func decodeJS(s string) string { return jsEscape.ReplaceAllStringFunc(s, unescapeBackslash) }

func decodeEscapeSequences(s string) string {
	return cEscape.ReplaceAllStringFunc(s, unescapeBackslash)
}

func unescapeBackslash(escape string) string {
	body := escape[1:]
	switch control := strings.IndexByte("abfnrtv", body[0]); {
	case control >= 0:
		return "\a\b\f\n\r\t\v"[control : control+1]
	case '0' <= body[0] && body[0] <= '7':
		return character(body, 8)
	case len(body) > 1 && isAlphanumeric(body[0]):
		return character(body[1:], 16)
	default:
		return body
	}
}

func decodeCSS(s string) string {
	return cssEscape.ReplaceAllStringFunc(s, func(escape string) string {
		body := escape[1:]
		switch {
		case body == "" || body == "\n":
			return ""
		case isHex(body[0]):
			return character(strings.TrimSpace(body), 16)
		default:
			return body
		}
	})
}

func decodeHTMLEntities(s string) string {
	return htmlEntity.ReplaceAllStringFunc(s, func(entity string) string {
		name := lowercase(strings.Trim(entity, "&;"))
		if digits, ok := strings.CutPrefix(name, "#x"); ok {
			return character(digits, 16)
		}
		if digits, ok := strings.CutPrefix(name, "#"); ok {
			return character(digits, 10)
		}
		return cmp.Or(entities[name], entity)
	})
}

func decodeHex(s string) string {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if startsWithHex(s[i:], 2) {
			out, i = append(out, character(s[i:i+2], 16)...), i+1
		} else {
			out = append(out, s[i])
		}
	}
	return string(out)
}

func decodeSQLHex(s string) string {
	return sqlHex.ReplaceAllStringFunc(s, func(literal string) string { return decodeHex(literal[2:]) })
}

// decodeBase64 decodes up to the first character that is not Base64.
func decodeBase64(s string) string {
	if end := strings.IndexFunc(s, notBase64); end >= 0 {
		s = s[:end]
	}
	if len(s)%4 == 1 {
		s = s[:len(s)-1] // six bits make no byte
	}
	decoded, _ := base64.RawStdEncoding.DecodeString(s) // what is left is valid
	return string(decoded)
}

func decodeBase64OrKeep(s string) string {
	if strings.ContainsFunc(strings.TrimRight(s, "="), notBase64) {
		return s
	}
	return decodeBase64(s)
}

func decodeBase64Leniently(s string) string {
	return decodeBase64(strings.Join(strings.FieldsFunc(s, notBase64), ""))
}

func notBase64(r rune) bool {
	return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) && r != '+' && r != '/'
}

// escapeUnicode writes each UTF-8 sequence as its code point, in a format.
func escapeUnicode(s, format string) string {
	out := make([]byte, 0, len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if size == 1 { // ASCII, or not UTF-8
			out = append(out, s[0])
		} else {
			out = fmt.Appendf(out, format, r)
		}
		s = s[size:]
	}
	return string(out)
}
