// Package credential holds the made-up keys and tokens that fakelb hands to clients. None of them is a secret.
package credential

import "strings"

const (
	// AnyKey is an access key that selects the default account.
	AnyKey = "test"
	// Secret is long and no word, because Ansible masks the secret key wherever it occurs in a result.
	Secret = "7f3c9b1e5a0d48c6b2e4f8a1d5c7093b"

	tokenPrefix = "fakelb-session/"
)

// Session is what a session token of fakelb's says of its holder. The access key beside it is the account.
type Session struct {
	// Role and Name are empty in a session of the account's user.
	Role, Name string
}

// Token spells the session out, so that no server need remember it.
func (s Session) Token() string {
	return tokenPrefix + s.Role + "/" + s.Name
}

// ParseToken returns the session of a token, or nil if fakelb did not make it.
func ParseToken(token string) *Session {
	rest, ours := strings.CutPrefix(token, tokenPrefix)
	if !ours {
		return nil
	}
	role, name, _ := strings.Cut(rest, "/")
	return &Session{Role: role, Name: name}
}
