package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAML respells the little of JSON that is not YAML: surrogate pairs, raw control characters and tabs at the margin.
// Lines stay as they are, and so does anything that is not JSON.
func asYAML(data []byte) []byte {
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

// explainSyntax adds the likely cause to the library's error: a glob without quotes, or the first mark that pasting or
// an editor has left in the file. These are hard to see, and the library names neither them nor always their line.
func explainSyntax(err error, data []byte) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.Contains(message, "unknown anchor") || strings.Contains(message, "expected alphabetic or numeric character") {
		message += "; a value that starts with * or & needs quotes"
	}
	var anchor string
	_, _ = fmt.Sscanf(message, "unknown anchor '%s", &anchor) // it stays empty for other messages
	number := 0
	for line := range bytes.Lines(data) {
		number++
		switch text := bytes.TrimLeft(line, " "); {
		case anchor != "" && bytes.Contains(text, []byte("*"+strings.TrimSuffix(anchor, "'"))),
			strings.Contains(message, "UTF-8") && !utf8.Valid(text):
			return fmt.Errorf("line %d: %s", number, message)
		case bytes.HasPrefix(text, []byte("\t")):
			return fmt.Errorf("%s; line %d is indented with a tab, and YAML needs spaces", message, number)
		case bytes.HasPrefix(text, []byte("```")):
			return fmt.Errorf("%s; line %d is a Markdown fence", message, number)
		case bytes.HasPrefix(text, []byte("//")):
			return fmt.Errorf("%s; line %d starts with //, and a comment needs #", message, number)
		case bytes.Contains(text, []byte("\u00a0")):
			return fmt.Errorf("%s; line %d has a no-break space", message, number)
		}
	}
	return errors.New(message)
}
