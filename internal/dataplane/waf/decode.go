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
	urlEscape        = regexp.MustCompile(`\+|%[[:xdigit:]]{2}`)
	urlUnicodeEscape = regexp.MustCompile(`\+|%[[:xdigit:]]{2}|%[uU][[:xdigit:]]{4}`)
	jsEscape         = regexp.MustCompile(`(?s)\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[0-3][0-7]{0,2}|[4-7][0-7]?|.)`)
	cEscape          = regexp.MustCompile(`\\(?:[abfnrtv\\?'"]|[xX][[:xdigit:]]{2}|0[0-7]{0,3}|[1-7][0-7]{0,2})`)
	cssEscape        = regexp.MustCompile(`(?s)\\(?:[[:xdigit:]]{1,6}\s?|.|$)`)
	htmlEntity       = regexp.MustCompile(`&(?:#[xX][[:xdigit:]]+|#[0-9]+|[A-Za-z]+);?`)
	hexPair          = regexp.MustCompile(`[[:xdigit:]]{2}`)
	sqlHex           = regexp.MustCompile(`0[xX](?:[[:xdigit:]]{2})+`)
	base64Start      = regexp.MustCompile(`^[A-Za-z0-9+/]*`)
	notBase64        = regexp.MustCompile(`[^A-Za-z0-9+/]+`)
	notASCII         = regexp.MustCompile(`[^[:ascii:]]`)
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

func decodeURL(s string) string { return urlEscape.ReplaceAllStringFunc(s, unescapeURL) }

func decodeURLUnicode(s string) string {
	return urlUnicodeEscape.ReplaceAllStringFunc(s, unescapeURL)
}

func unescapeURL(escape string) string {
	if escape == "+" {
		return " "
	}
	return character(strings.TrimLeft(escape, "%uU"), 16)
}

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
		case strings.IndexByte("0123456789abcdefABCDEF", body[0]) >= 0:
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
	return hexPair.ReplaceAllStringFunc(s, func(pair string) string { return character(pair, 16) })
}

func decodeSQLHex(s string) string {
	return sqlHex.ReplaceAllStringFunc(s, func(literal string) string { return decodeHex(literal[2:]) })
}

// decodeBase64 decodes up to the first character that is not Base64.
func decodeBase64(s string) string {
	s = base64Start.FindString(s)
	if len(s)%4 == 1 {
		s = s[:len(s)-1] // six bits make no byte
	}
	decoded, _ := base64.RawStdEncoding.DecodeString(s) // what is left is valid
	return string(decoded)
}

func decodeBase64Leniently(s string) string { return decodeBase64(notBase64.ReplaceAllString(s, "")) }

func escapeUnicode(s string) string {
	return notASCII.ReplaceAllStringFunc(s, func(sequence string) string {
		r, size := utf8.DecodeRuneInString(sequence)
		if size == 1 {
			return sequence // not UTF-8
		}
		return fmt.Sprintf("%%u%04x", r)
	})
}
