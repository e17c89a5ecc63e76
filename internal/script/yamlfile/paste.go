package yamlfile

import (
	"bytes"
	"fmt"
)

// blamePasting adds to a syntax error the first mark that pasting or an editor has left in the file. These are hard
// to see, and the library's message names neither them nor always their line.
func blamePasting(err error, data []byte) error {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		switch text := bytes.TrimLeft(line, " "); {
		case bytes.HasPrefix(text, []byte("\t")):
			return fmt.Errorf("%w; line %d is indented with a tab, and YAML needs spaces", err, number)
		case bytes.HasPrefix(text, []byte("```")):
			return fmt.Errorf("%w; line %d is a Markdown fence", err, number)
		case bytes.HasPrefix(text, []byte("//")):
			return fmt.Errorf("%w; line %d starts with //, and a comment needs #", err, number)
		case bytes.Contains(text, []byte("\u00a0")):
			return fmt.Errorf("%w; line %d has a no-break space", err, number)
		}
	}
	return err
}
