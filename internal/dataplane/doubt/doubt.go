// Package doubt names what fakelb could not judge about a request, so that nothing is passed in silence.
package doubt

import (
	"fmt"
	"slices"
)

// Doubt is one thing that AWS might have decided otherwise. Explanations show it as JSON.
type Doubt struct {
	// What is a name without spaces or commas, such as "mutual-tls".
	What   string `json:"what"`
	Reason string `json:"reason"`
}

// List holds doubts in the order in which they arose.
type List []Doubt

// Add notes a doubt, unless l has it.
func (l *List) Add(what, format string, args ...any) {
	if d := (Doubt{what, fmt.Sprintf(format, args...)}); !slices.Contains(*l, d) {
		*l = append(*l, d)
	}
}
