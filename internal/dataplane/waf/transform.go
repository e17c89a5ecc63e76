package waf

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"regexp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

// Transformations work on bytes. Values need not be UTF-8, so strings.ToLower and its like would corrupt them.

const whiteSpace = " \t\n\v\f\r"

var (
	comment        = regexp.MustCompile(`(?s)/\*.*?(?:\*/|$)`)
	commentMark    = regexp.MustCompile(`/\*|\*/|--|#`)
	anyCommentMark = regexp.MustCompile(`/\*|\*/|<!--|-->|--|#`)
)

// The steps that a transformation may take for each byte.
const (
	loopSteps   = 4
	regexpSteps = 150
)

// transformation is what a type of text transformation does.
type transformation struct {
	apply     func(string) string
	byteSteps int
	// marks, if there are any, are bytes without which it changes nothing.
	marks string

	// other is what it may do instead, where AWS's words leave that open: always, or to a value with a disputed byte.
	other    func(string) string
	disputed string
	dispute  string
}

const (
	plusDispute   = "AWS does not say whether URL decoding turns + into a space"
	base64Dispute = "AWS does not say what BASE64_DECODE makes of text that is not Base64"
	spaceDispute  = "AWS does not say what counts as white space"
)

var transformations = map[api.TextTransformationType]*transformation{
	api.TextTransformationTypeLowercase: {apply: lowercase, byteSteps: 1},
	api.TextTransformationTypeUppercase: {apply: uppercase, byteSteps: 1},
	api.TextTransformationTypeUrlDecode: {
		apply: func(s string) string { return decodeURL(plusToSpace(s)) }, byteSteps: 2 * loopSteps, marks: "%+",
		other: decodeURL, disputed: "+", dispute: plusDispute,
	},
	api.TextTransformationTypeUrlDecodeUni: {
		apply: func(s string) string { return decodeURLUnicode(plusToSpace(s)) }, byteSteps: 2 * loopSteps, marks: "%+",
		other: decodeURLUnicode, disputed: "+", dispute: plusDispute,
	},
	api.TextTransformationTypeJsDecode:         {apply: decodeJS, byteSteps: regexpSteps, marks: `\`},
	api.TextTransformationTypeCssDecode:        {apply: decodeCSS, byteSteps: regexpSteps, marks: `\`},
	api.TextTransformationTypeEscapeSeqDecode:  {apply: decodeEscapeSequences, byteSteps: regexpSteps, marks: `\`},
	api.TextTransformationTypeHtmlEntityDecode: {apply: decodeHTMLEntities, byteSteps: regexpSteps, marks: "&"},
	api.TextTransformationTypeBase64Decode: {
		apply: decodeBase64, byteSteps: 2 * loopSteps, other: decodeBase64OrKeep, dispute: base64Dispute,
	},
	api.TextTransformationTypeBase64DecodeExt: {apply: decodeBase64Leniently, byteSteps: 3 * loopSteps},
	api.TextTransformationTypeHexDecode:       {apply: decodeHex, byteSteps: loopSteps},
	api.TextTransformationTypeSqlHexDecode:    {apply: decodeSQLHex, byteSteps: regexpSteps / 2, marks: "xX"},
	api.TextTransformationTypeUtf8ToUnicode: {
		apply: func(s string) string { return escapeUnicode(s, "%%u%04x") }, byteSteps: regexpSteps / 2,
		other: func(s string) string { return escapeUnicode(s, "U+%04X") }, dispute: "AWS does not say how UTF8_TO_UNICODE writes a character",
	},
	api.TextTransformationTypeMd5: {
		apply: func(s string) string { sum := md5.Sum([]byte(s)); return string(sum[:]) }, byteSteps: 3 * loopSteps,
	},
	api.TextTransformationTypeSha256: {
		apply: sumSHA256, byteSteps: 3 * loopSteps,
		other: func(s string) string { return hex.EncodeToString([]byte(sumSHA256(s))) }, dispute: "AWS does not say how SHA256 writes its hash",
	},
	api.TextTransformationTypeCompressWhiteSpace: {
		apply: func(s string) string { return squeeze(replaceBytes(s, whiteSpace+"\xa0", " ")) }, byteSteps: 2 * loopSteps,
	},
	api.TextTransformationTypeRemoveWhitespace: {
		apply: func(s string) string { return replaceBytes(s, whiteSpace+"\xa0", "") }, byteSteps: loopSteps,
		other: func(s string) string { return replaceBytes(s, whiteSpace, "") }, disputed: "\xa0", dispute: spaceDispute,
	},
	api.TextTransformationTypeTrim:      trimming(strings.Trim),
	api.TextTransformationTypeTrimLeft:  trimming(strings.TrimLeft),
	api.TextTransformationTypeTrimRight: trimming(strings.TrimRight),
	api.TextTransformationTypeRemoveNulls: {
		apply: func(s string) string { return replaceBytes(s, "\x00", "") }, byteSteps: loopSteps, marks: "\x00",
	},
	api.TextTransformationTypeReplaceNulls: {
		apply: func(s string) string { return replaceBytes(s, "\x00", " ") }, byteSteps: loopSteps, marks: "\x00",
	},
	api.TextTransformationTypeReplaceComments: {
		apply: func(s string) string { return comment.ReplaceAllString(s, " ") }, byteSteps: regexpSteps, marks: "*",
	},
	api.TextTransformationTypeRemoveCommentsChar: {
		apply: func(s string) string { return commentMark.ReplaceAllString(s, "") }, byteSteps: regexpSteps, marks: "*-#",
		other: func(s string) string { return anyCommentMark.ReplaceAllString(s, "") }, disputed: "<>",
		dispute: "AWS does not say which marks REMOVE_COMMENTS_CHAR removes",
	},
	api.TextTransformationTypeNormalizePath: {apply: normalizePath, byteSteps: loopSteps},
	api.TextTransformationTypeNormalizePathWin: {
		apply: func(s string) string { return normalizePath(replaceBytes(s, `\`, "/")) }, byteSteps: 2 * loopSteps,
	},
	api.TextTransformationTypeCmdLine: {apply: normalizeCommand, byteSteps: 5 * loopSteps},
}

// queryTransformations are the pre-parse transformations that have no twin among the others.
var queryTransformations = map[api.PreParseTextTransformationType]*transformation{
	api.PreParseTextTransformationTypeReplaceSemicolonsWithAmpersands: {
		apply: func(s string) string { return replaceBytes(s, ";", "&") }, byteSteps: loopSteps, marks: ";",
	},
	api.PreParseTextTransformationTypeCombineDuplicateQueryArgsByComma: {apply: combineDuplicates, byteSteps: regexpSteps / 2},
}

// variants are transformations that AWS does not describe, and the ones that they are named after.
var variants = map[api.TextTransformationType]api.TextTransformationType{
	api.TextTransformationTypeCmdLineUnix: api.TextTransformationTypeCmdLine,
	api.TextTransformationTypeCmdLineWin:  api.TextTransformationTypeCmdLine,
	api.TextTransformationTypeJsDecodeExt: api.TextTransformationTypeJsDecode,
}

func trimming(trim func(s, cutset string) string) *transformation {
	return &transformation{
		apply: func(s string) string { return trim(s, whiteSpace) }, byteSteps: loopSteps,
		other: func(s string) string { return trim(s, " ") }, disputed: whiteSpace[1:], dispute: spaceDispute,
	}
}

func sumSHA256(s string) string {
	sum := sha256.Sum256([]byte(s))
	return string(sum[:])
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
	var shifted []byte
	for i := range len(s) {
		if c := s[i]; c-from < 26 {
			if shifted == nil {
				shifted = []byte(s)
			}
			shifted[i] = c - from + to
		}
	}
	if shifted == nil {
		return s
	}
	return string(shifted)
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// replaceBytes replaces each byte that is in a set.
func replaceBytes(s, set, replacement string) string {
	var inSet [256]bool
	for _, c := range []byte(set) {
		inSet[c] = true
	}
	out := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if inSet[c] {
			out = append(out, replacement...)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// squeeze makes one space of each run.
func squeeze(s string) string {
	return string(slices.CompactFunc([]byte(s), func(a, b byte) bool { return a == ' ' && b == ' ' }))
}

func normalizeCommand(s string) string {
	s = squeeze(replaceBytes(s, `\"'^`, ""))
	s = strings.ReplaceAll(strings.ReplaceAll(s, " /", "/"), " (", "(")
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
