package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// problems collects what stops the generator, so that one run tells of it all.
type problems []string

// reportf notes a problem of subject: an operation, a shape, a member or a key of the service's file.
func (p *problems) reportf(subject, format string, args ...any) {
	*p = append(*p, subject+": "+fmt.Sprintf(format, args...))
}

func (p problems) err() error {
	if len(p) == 0 {
		return nil
	}
	slices.Sort(p)
	return errors.New(strings.Join(slices.Compact(p), "\n"))
}
