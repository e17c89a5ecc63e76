// Package accounts knows how AWS names accounts.
package accounts

import "strings"

// Default is the account of a request whose access key names none.
const Default = "000000000000"

// IsID reports whether s is an account ID: twelve digits.
func IsID(s string) bool {
	return len(s) == len(Default) && strings.Trim(s, "0123456789") == ""
}
