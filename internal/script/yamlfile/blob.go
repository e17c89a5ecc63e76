package yamlfile

import (
	"encoding/base64"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// blob returns in base64 a value that is written as plain text, or as {base64: ...}.
func (v value) blob() (string, error) {
	if pairs := pairsOf(v.node, nil); len(pairs) == 1 && pairs[0][0].Value == "base64" {
		v.node = resolve(pairs[0][1])
		return v.expanded()
	}
	text, err := v.expanded()
	if v.node.Kind == yaml.ScalarNode && v.node.ShortTag() == "!!binary" {
		return text, err
	}
	return base64.StdEncoding.EncodeToString([]byte(text)), err
}

// isEvidentlyBase64 reports whether text is more likely to be other text in base64 than to be meant as it stands.
func isEvidentlyBase64(text string) bool {
	decoded, err := base64.StdEncoding.Strict().DecodeString(text)
	return err == nil && text != "" && !strings.ContainsFunc(string(decoded), func(c rune) bool { return c < ' ' || c > unicode.MaxASCII })
}
