package main

import (
	"fmt"
	"strconv"
	"strings"
)

// heading starts a Markdown table.
func (b *bench) heading(columns ...string) {
	fmt.Fprintln(b.out)
	b.row(columns...)
	fmt.Fprintln(b.out, "|---"+strings.Repeat("|--:", len(columns)-1)+"|")
}

func (b *bench) row(cells ...string) {
	fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|")
}

// figure has as many digits as a measurement can vouch for. It is a dash for one that was not taken.
func figure(value float64) string {
	switch {
	case value == 0:
		return "-"
	case value < 20:
		return strconv.FormatFloat(value, 'f', 1, 64)
	default:
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
}
