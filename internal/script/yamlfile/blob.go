package yamlfile

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The keys that say how a blob is written. Without one, it is plain text.
const (
	base64Key = "base64"
	textKey   = "text"
)

// searchString is the one blob that would be wrong in silence, were it pasted in base64 as the AWS CLI prints it.
// The others are certificates, keys and archives, which then fail to parse, or objects, which may hold anything.
const searchString = "SearchString"

// blob returns the value in base64.
func (v value) blob() (string, error) {
	form := ""
	if v.node.Kind == yaml.MappingNode {
		pairs := pairsOf(v.node, nil)
		if len(pairs) != 1 || pairs[0][0].Value != base64Key && pairs[0][0].Value != textKey {
			return "", v.expected("plain text, {base64: ...} or {text: ...}")
		}
		form, v.node = pairs[0][0].Value, resolve(pairs[0][1])
	}
	text, err := v.expanded()
	switch {
	case err != nil:
		return "", err
	case v.IsNull():
		return "", errorAt(v.node, "key %q is empty", form)
	case form == base64Key || v.node.ShortTag() == "!!binary":
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			return "", v.expected("base64")
		}
		return text, nil
	case form == "" && v.key == searchString && isEvidentlyBase64(text):
		return "", v.pasted(text)
	default:
		return base64.StdEncoding.EncodeToString([]byte(text)), nil
	}
}

func (v value) pasted(text string) error {
	const cause = "%s %q is evidently base64, as the AWS CLI prints it, and would be searched for as it stands. Write {base64: %[2]s}"
	const literal = ". To search for these very characters, write {text: %[2]s}"
	if decoded, _ := base64.StdEncoding.DecodeString(text); isReadable(string(decoded)) {
		return errorAt(v.node, cause+", or the plain text %[3]q"+literal, v.key, text, decoded)
	}
	return errorAt(v.node, cause+literal, v.key, text)
}

var (
	// wordOrPath matches what people search for, as far as base64 has the characters: admin, POST, Mozilla/, /api/v1, cmd=.
	wordOrPath = regexp.MustCompile(`^/?(?:[A-Z]?[a-z/]+|[A-Z/]+s?|[a-z/]*[0-9]+)[/=]?$`)
	// plainWord matches what such a text must decode to, to be taken for base64 all the same: Lmpz is .js, and UFVU is PUT.
	plainWord = regexp.MustCompile(`^(?:[./]*[A-Z]?[a-z]{2,}|[A-Z]{2,})$`)
	// padded matches base64 that no parameter's name, such as userIds=, looks like.
	padded = regexp.MustCompile(`(?:[0-9+].*|=)=$`)
)

// isEvidentlyBase64 reports whether text is much more likely to be base64 than to be meant as it stands.
func isEvidentlyBase64(text string) bool {
	decoded, err := base64.StdEncoding.Strict().DecodeString(text)
	switch {
	case err != nil || text == "" || strings.ContainsAny(text, "\r\n"):
		return false
	case wordOrPath.MatchString(text):
		return plainWord.Match(decoded)
	default:
		return isReadable(string(decoded)) || padded.MatchString(text)
	}
}

func isReadable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsGraphic(c) && !unicode.IsSpace(c) })
}
