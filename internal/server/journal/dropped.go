package journal

import (
	"hash/crc32"
	"slices"
	"time"
)

// Bounds on what is remembered of dropped calls: about 7 MiB, if all are reached at once.
const (
	maxMoments  = 1 << 17
	maxTallies  = 1 << 15
	maxKinds    = 256 // of one account
	accountBits = 1 << 22
)

// dropped counts the calls that the journal no longer holds, so that any Filter can be applied to them. To stay within
// its bounds it blurs the past: first when each call was made, then of what kind it was, and last whose it was.
// A blurred call counts for every Filter that might have selected it.
type dropped struct {
	byAccount        map[string][]tally
	tallies, moments int
	lastID           int64

	// ofAnyone holds the calls whose accounts are blurred. Each such account has set its bit in blurredAccounts, so
	// that few others are told of calls which cannot be theirs.
	ofAnyone        blur
	blurredAccounts []byte
}

// tally is an account's dropped calls of one kind, or of any if mixed is set.
type tally struct {
	kind
	mixed bool
	// recent has the latest of them, oldest first, and earlier the rest.
	recent  []moment
	earlier blur
}

// moment is when a call was made.
type moment struct {
	id, unixNano int64
}

// blur is a number of calls, none of which was made after last.
type blur struct {
	calls int64
	last  moment
}

func (d *dropped) add(e *Entry) {
	k, tallies := kindOf(e), d.byAccount[e.Account]
	i := slices.IndexFunc(tallies, func(t tally) bool { return t.kind == k && !t.mixed })
	if i < 0 {
		if d.byAccount == nil {
			d.byAccount = map[string][]tally{}
		}
		i, tallies = len(tallies), append(tallies, tally{kind: k})
		d.byAccount[e.Account] = tallies
		d.tallies++
	}
	tallies[i].recent = append(tallies[i].recent, moment{e.ID, e.Time.UnixNano()})
	d.moments, d.lastID = d.moments+1, max(d.lastID, e.ID)

	if len(tallies) > maxKinds { // a client can make up the names of operations
		d.blurKinds(e.Account)
	}
	if d.moments > maxMoments {
		d.blurMoments()
	}
	if d.tallies > maxTallies {
		for account := range d.byAccount {
			d.blurKinds(account)
		}
		if d.tallies > maxTallies/2 {
			d.blurAccounts()
		}
	}
}

// blurMoments blurs the older half of each tally.
func (d *dropped) blurMoments() {
	for _, tallies := range d.byAccount {
		for i := range tallies {
			t := &tallies[i]
			half := (len(t.recent) + 1) / 2
			t.earlier.addEach(t.recent[:half])
			t.recent = append([]moment(nil), t.recent[half:]...)
			d.moments -= half
		}
	}
}

func (d *dropped) blurKinds(account string) {
	d.byAccount[account] = []tally{{mixed: true, earlier: d.takeTallies(account)}}
	d.tallies++
}

func (d *dropped) blurAccounts() {
	if d.blurredAccounts == nil {
		d.blurredAccounts = make([]byte, accountBits/8)
	}
	for account := range d.byAccount {
		d.ofAnyone.add(d.takeTallies(account))
		i, bit := bitOf(account)
		d.blurredAccounts[i] |= bit
	}
	d.byAccount = nil
}

func bitOf(account string) (index uint32, bit byte) {
	n := crc32.ChecksumIEEE([]byte(account)) % accountBits
	return n / 8, 1 << (n % 8)
}

// takeTallies returns the sum of an account's tallies, which the caller must then replace or delete.
func (d *dropped) takeTallies(account string) (sum blur) {
	for _, t := range d.byAccount[account] {
		sum.add(t.earlier)
		sum.addEach(t.recent)
		d.tallies, d.moments = d.tallies-1, d.moments-len(t.recent)
	}
	return sum
}

func (d *dropped) forget(account string) {
	d.takeTallies(account)
	delete(d.byAccount, account)
}

// count returns how many of the calls f selects, or may select.
func (d *dropped) count(f *Filter) (n int64) {
	if f.AfterID >= d.lastID {
		return 0
	}
	if f.Account == "" {
		for _, tallies := range d.byAccount {
			n += countIn(tallies, f)
		}
		return n + d.ofAnyone.count(f)
	}
	if i, bit := bitOf(f.Account); d.blurredAccounts != nil && d.blurredAccounts[i]&bit != 0 {
		n = d.ofAnyone.count(f)
	}
	return n + countIn(d.byAccount[f.Account], f)
}

func countIn(tallies []tally, f *Filter) (n int64) {
	for _, t := range tallies {
		if !t.mixed && !f.selectsKind(t.kind) {
			continue
		}
		n += t.earlier.count(f)
		for _, m := range t.recent {
			if m.isSelected(f) {
				n++
			}
		}
	}
	return n
}

func (m moment) isSelected(f *Filter) bool {
	return f.selectsMoment(m.id, time.Unix(0, m.unixNano))
}

func (b *blur) add(other blur) {
	b.calls += other.calls
	b.last = moment{max(b.last.id, other.last.id), max(b.last.unixNano, other.last.unixNano)}
}

func (b *blur) addEach(moments []moment) {
	for _, m := range moments {
		b.add(blur{calls: 1, last: m})
	}
}

func (b *blur) count(f *Filter) int64 {
	if !b.last.isSelected(f) {
		return 0
	}
	return min(b.calls, b.last.id-f.AfterID)
}
