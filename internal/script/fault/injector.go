package fault

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"
)

// maxSelected bounds the memory of Injector.selections, in faults.
const maxSelected = 1 << 18

// Injector holds the armed faults of a server. The zero value has none. It is safe for concurrent use.
//
// A method's account, unless it is empty, confines it to the faults that are limited to that account.
type Injector struct {
	mu sync.Mutex
	// byOwner holds the faults in order, by the one account that they are limited to, or under "". A slice only grows.
	byOwner map[string][]*armed
	// total counts them, and forAll those that came in scripts for all accounts.
	total, forAll int
	serial        int

	// selections caches the faults that can hit an account, so that its calls pay nothing for those of others.
	selections map[string][]*armed
	selected   int
}

// Replace arms a checked script in place of the present faults. Replies that those were holding back go out at once.
func (in *Injector) Replace(account string, s *Script) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.arm(account, s, in.armedFor(account))
}

// Append arms a checked script after the present faults.
func (in *Injector) Append(account string, s *Script) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.arm(account, s, nil)
}

// arm takes as replaced either all that armedFor returns, or nothing.
func (in *Injector) arm(account string, s *Script, replaced []*armed) error {
	siblings := len(in.byOwner[account]) - len(replaced)
	if account == "" {
		siblings = in.total - len(replaced)
	}
	added := make([]*armed, len(s.Faults))
	for i, f := range s.Faults {
		f.Name = cmp.Or(f.Name, "fault-"+strconv.Itoa(siblings+i+1))
		if account != "" {
			if !f.Match.Account.allow(account) {
				return fmt.Errorf("fault %q is for another account than %s", f.Name, account)
			}
			f.Match.Account = Globs{account}
		}
		added[i] = newArmed(f, s.Seed, i)
	}
	if err := in.checkRoom(account, len(added), len(replaced)); err != nil {
		return err
	}

	for _, a := range replaced {
		in.remove(a)
	}
	for _, a := range added {
		in.add(a, account == "")
	}
	if delete(in.selections, account); account == "" {
		in.selections, in.selected = nil, 0
	}
	return nil
}

// checkRoom gives each account a limit of its own, so that none can use up another's.
func (in *Injector) checkRoom(account string, added, replaced int) error {
	kept, whose := len(in.byOwner[account]), "account "+account
	if account == "" {
		kept, whose = in.forAll, "all accounts"
	}
	if replaced > 0 {
		kept = 0
	}
	if kept+added > MaxFaults {
		return fmt.Errorf("%w for %s, and %d already are", errTooMany, whose, kept)
	}
	if in.total-replaced+added <= maxFaultsInAll {
		return nil
	}
	var most string
	for owner, faults := range in.byOwner {
		if owner != "" && (most == "" || len(faults) > len(in.byOwner[most])) {
			most = owner
		}
	}
	return fmt.Errorf("a server holds at most %d faults, and this one has %d; account %s has the most, %d, which "+
		"`fakelb faults clear --account %[3]s` disarms", maxFaultsInAll, in.total, most, len(in.byOwner[most]))
}

func (in *Injector) add(a *armed, forAll bool) {
	owner := a.Match.Owner()
	siblings := in.byOwner[owner]
	in.serial++
	a.serial, a.forAll = in.serial, forAll
	switch {
	case forAll:
		a.rank = a.serial
		in.forAll++
	case len(siblings) > 0:
		a.rank = siblings[len(siblings)-1].rank
	default: // before the faults for all, or a server-wide script would hide a test's own
		a.rank = -a.serial
	}
	if in.byOwner == nil {
		in.byOwner = map[string][]*armed{}
	}
	in.byOwner[owner] = append(siblings, a)
	in.total++
}

// remove is called for all the faults of an owner, or for none.
func (in *Injector) remove(a *armed) {
	delete(in.byOwner, a.Match.Owner())
	if in.total--; a.forAll {
		in.forAll--
	}
	close(a.disarmed)
}

// armedFor returns the faults that a method acts on, in order.
func (in *Injector) armedFor(account string) []*armed {
	if account != "" {
		return in.byOwner[account]
	}
	all := make([]*armed, 0, in.total)
	for _, faults := range in.byOwner {
		all = append(all, faults...)
	}
	slices.SortFunc(all, inOrder)
	return all
}

// selection returns the faults that can hit the calls of an account, in order.
func (in *Injector) selection(account string) []*armed {
	in.mu.Lock()
	defer in.mu.Unlock()
	own, shared := in.byOwner[account], in.byOwner[""]
	if len(shared) == 0 {
		return own
	}
	faults, cached := in.selections[account]
	if cached {
		return faults
	}
	faults = slices.Clone(own)
	for _, a := range shared {
		if a.Match.AllowsAccount(account) {
			faults = append(faults, a)
		}
	}
	slices.SortFunc(faults, inOrder)
	if in.selections == nil || in.selected > maxSelected {
		in.selections, in.selected = map[string][]*armed{}, 0
	}
	const entry = 12 // what the map takes for a key, counted in faults
	in.selections[account] = faults
	in.selected += entry + len(faults)
	return faults
}

// Decide returns what is to go wrong with a call, or nil. A fault that lets the call by leaves it to the next.
func (in *Injector) Decide(c *Call) *Firing {
	for _, a := range in.selection(c.Account) {
		if !a.Match.matches(c) {
			continue
		}
		if firing := a.try(c); firing != nil {
			return firing
		}
	}
	return nil
}

// Forget has the faults that an account shares with others treat it as one that they have never seen.
func (in *Injector) Forget(account string) {
	for _, a := range in.selection(account) {
		if a.Match.Owner() == "" {
			a.forget(account)
		}
	}
}
