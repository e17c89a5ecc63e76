package yamlfile

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
)

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// AsYAML respells the little of JSON that is not YAML: surrogate pairs, raw control characters and tabs at the margin.
// Lines stay as they are, and so does anything that is not JSON.
func AsYAML(data []byte) []byte {
	document := bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !json.Valid(document) {
		return data
	}
	document = jsonString.ReplaceAllFunc(document, func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text) // the document is valid
		return strconv.AppendQuote(nil, text)
	})
	return bytes.ReplaceAll(document, []byte("\t"), []byte(" "))
}
