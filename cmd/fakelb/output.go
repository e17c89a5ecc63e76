package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

func (c cli) printJSON(v any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// printTable aligns rows of cells in columns.
func (c cli) printTable(rows [][]string) error {
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = quoteControls(row[i])
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

// quoteControls quotes text that holds any, so that what a client sent cannot drive the user's terminal.
func quoteControls(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// warn writes to standard error.
func (c cli) warn(messages ...string) {
	for _, message := range messages {
		fmt.Fprintln(c.err, "fakelb:", escapeControls(message))
	}
}

// escapeControls is quoteControls for a message, which may quote a file: it escapes only what would not print, and keeps lines.
func escapeControls(message string) string {
	var b strings.Builder
	for _, r := range strings.ToValidUTF8(message, "\uFFFD") {
		if r == '\n' || unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
