package fault

import (
	"slices"

	"github.com/tidwall/match"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/member"
)

// globEffort bounds the backtracking of one glob, in steps for each byte of the value.
const globEffort = 100

// matches judges a call of an account that m allows.
func (m *Match) matches(c *Call) bool {
	if !m.Service.allow(c.API.Name) || !m.allowsOperation(c.Operation.Name) || !m.Region.allow(c.Region) {
		return false
	}
	for path, glob := range m.Input {
		if !slices.ContainsFunc(member.Values(c.Input, path), Globs{glob}.allow) {
			return false
		}
	}
	return true
}

// AllowsAccount reports whether calls of an account can match.
func (m *Match) AllowsAccount(account string) bool {
	return m.Account.allow(account)
}

// Owner returns the one account that m is limited to, or "".
func (m *Match) Owner() string {
	if len(m.Account) == 1 && accounts.IsID(m.Account[0]) {
		return m.Account[0]
	}
	return ""
}

func (m *Match) allowsOperation(name string) bool {
	return m.Operation.allow(name) && (len(m.Except) == 0 || !m.Except.allow(name))
}

// allow reports whether value matches, which it does if there are no globs.
func (g Globs) allow(value string) bool {
	return len(g) == 0 || slices.ContainsFunc(g, func(glob string) bool {
		matched, _ := match.MatchLimit(value, glob, globEffort)
		return matched
	})
}
