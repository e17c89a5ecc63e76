package waf

import (
	"cmp"
	"crypto/md5"
	"crypto/sha256"
	"path"
	"regexp"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

// Transformations work on bytes. Values need not be UTF-8, so strings.ToLower and its like would corrupt them.

const whiteSpace = " \t\n\v\f\r"

var (
	spaces          = regexp.MustCompile(` {2,}`)
	spacesBeforeArg = regexp.MustCompile(` +([/(])`)
	comment         = regexp.MustCompile(`(?s)/\*.*?(?:\*/|$)`)
	commentMark     = regexp.MustCompile(`/\*|\*/|--|#`)
)

var transformations = map[api.TextTransformationType]func(string) string{
	api.TextTransformationTypeNone:               func(s string) string { return s },
	api.TextTransformationTypeLowercase:          lowercase,
	api.TextTransformationTypeUppercase:          uppercase,
	api.TextTransformationTypeUrlDecode:          decodeURL,
	api.TextTransformationTypeUrlDecodeUni:       decodeURLUnicode,
	api.TextTransformationTypeJsDecode:           decodeJS,
	api.TextTransformationTypeCssDecode:          decodeCSS,
	api.TextTransformationTypeEscapeSeqDecode:    decodeEscapeSequences,
	api.TextTransformationTypeHtmlEntityDecode:   decodeHTMLEntities,
	api.TextTransformationTypeBase64Decode:       decodeBase64,
	api.TextTransformationTypeBase64DecodeExt:    decodeBase64Leniently,
	api.TextTransformationTypeHexDecode:          decodeHex,
	api.TextTransformationTypeSqlHexDecode:       decodeSQLHex,
	api.TextTransformationTypeUtf8ToUnicode:      escapeUnicode,
	api.TextTransformationTypeMd5:                func(s string) string { sum := md5.Sum([]byte(s)); return string(sum[:]) },
	api.TextTransformationTypeSha256:             func(s string) string { sum := sha256.Sum256([]byte(s)); return string(sum[:]) },
	api.TextTransformationTypeCompressWhiteSpace: func(s string) string { return squeeze(replaceBytes(s, whiteSpace+"\xa0", " ")) },
	api.TextTransformationTypeRemoveWhitespace:   func(s string) string { return replaceBytes(s, whiteSpace+"\xa0", "") },
	api.TextTransformationTypeTrim:               func(s string) string { return strings.Trim(s, whiteSpace) },
	api.TextTransformationTypeTrimLeft:           func(s string) string { return strings.TrimLeft(s, whiteSpace) },
	api.TextTransformationTypeTrimRight:          func(s string) string { return strings.TrimRight(s, whiteSpace) },
	api.TextTransformationTypeRemoveNulls:        func(s string) string { return replaceBytes(s, "\x00", "") },
	api.TextTransformationTypeReplaceNulls:       func(s string) string { return replaceBytes(s, "\x00", " ") },
	api.TextTransformationTypeReplaceComments:    func(s string) string { return comment.ReplaceAllString(s, " ") },
	api.TextTransformationTypeRemoveCommentsChar: func(s string) string { return commentMark.ReplaceAllString(s, "") },
	api.TextTransformationTypeNormalizePath:      normalizePath,
	api.TextTransformationTypeNormalizePathWin:   func(s string) string { return normalizePath(replaceBytes(s, `\`, "/")) },
	api.TextTransformationTypeCmdLine:            normalizeCommand,
}

// variants are transformations that AWS does not describe, and the ones that they are named after.
var variants = map[api.TextTransformationType]api.TextTransformationType{
	api.TextTransformationTypeCmdLineUnix: api.TextTransformationTypeCmdLine,
	api.TextTransformationTypeCmdLineWin:  api.TextTransformationTypeCmdLine,
	api.TextTransformationTypeJsDecodeExt: api.TextTransformationTypeJsDecode,
}

func transform(value string, steps []api.TextTransformation) string {
	for _, step := range byPriority(steps, func(t api.TextTransformation) int32 { return t.Priority }) {
		if apply, ok := transformations[cmp.Or(variants[step.Type], step.Type)]; ok {
			value = apply(value)
		}
	}
	return value
}

// doubtOf is the answer of a statement that found nothing after these transformations: no, if all are understood.
func doubtOf(steps []api.TextTransformation) answer {
	return some(steps, func(step api.TextTransformation) answer {
		if transformations[step.Type] == nil {
			return unknown("AWS does not describe the transformation " + string(step.Type))
		}
		return known(false)
	})
}

// transformQuery prepares a query string for being split into arguments.
func transformQuery(query string, steps []api.PreParseTextTransformation) string {
	for _, step := range byPriority(steps, func(t api.PreParseTextTransformation) int32 { return t.Priority }) {
		switch step.Type {
		case api.PreParseTextTransformationTypeUrlDecode:
			query = decodeURL(query)
		case api.PreParseTextTransformationTypeUrlDecodeUni:
			query = decodeURLUnicode(query)
		case api.PreParseTextTransformationTypeReplaceSemicolonsWithAmpersands:
			query = replaceBytes(query, ";", "&")
		case api.PreParseTextTransformationTypeCombineDuplicateQueryArgsByComma:
			query = combineDuplicates(query)
		}
	}
	return query
}

func combineDuplicates(query string) string {
	var arguments []string
	values := map[string][]string{}
	for _, p := range splitPairs(query, "&") {
		if values[p.Name] == nil {
			arguments = append(arguments, p.Name)
		}
		values[p.Name] = append(values[p.Name], p.Value)
	}
	for i, name := range arguments {
		arguments[i] += "=" + strings.Join(values[name], ",")
	}
	return strings.Join(arguments, "&")
}

func lowercase(s string) string { return shiftLetters(s, 'A', 'a') }

func uppercase(s string) string { return shiftLetters(s, 'a', 'A') }

func shiftLetters(s string, from, to byte) string {
	b := []byte(s)
	for i, c := range b {
		if from <= c && c < from+26 {
			b[i] = c - from + to
		}
	}
	return string(b)
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// replaceBytes replaces each byte that is in a set.
func replaceBytes(s, set, replacement string) string {
	out := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if strings.IndexByte(set, c) >= 0 {
			out = append(out, replacement...)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

func squeeze(s string) string { return spaces.ReplaceAllString(s, " ") }

func normalizeCommand(s string) string {
	s = replaceBytes(s, `\"'^`, "")
	s = spacesBeforeArg.ReplaceAllString(s, "$1")
	return lowercase(squeeze(replaceBytes(s, ",;", " ")))
}

// normalizePath differs from path.Clean in keeping a final slash, and in making nothing of nothing.
func normalizePath(s string) string {
	clean := path.Clean(s)
	switch last := s[strings.LastIndexByte(s, '/')+1:]; {
	case clean == ".":
		return ""
	case clean != "/" && (last == "" || last == "." || last == ".." && path.Base(clean) != ".."):
		return clean + "/"
	default:
		return clean
	}
}
