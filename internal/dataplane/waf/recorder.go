package waf

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// What a recorder keeps, in bytes as it reckons them: so much of counters, and as much of samples.
// Beyond that it forgets what has been idle longest. One account cannot take the room of all others.
const (
	accountBudget = 16 << 20
	serverBudget  = 32 << 20

	entryCost  = 512
	bucketCost = 64 // with the spare room of a slice
)

// Recorder remembers the traffic of web ACLs: rate counters and sampled requests.
// The zero value is ready for concurrent use, and accounts do not wait for each other.
type Recorder struct {
	accounts sync.Map // of *traffic, by account
	turn     atomic.Int64
	// The sums over all accounts. They may be a little off until trim next sets them.
	counterBytes, sampleBytes atomic.Int64
	trimming                  sync.Mutex
}

// traffic is what is remembered of one account.
type traffic struct {
	mu       sync.Mutex
	turn     int64 // the recorder's, when this last changed
	counters bounded[counterKey, counter]
	samples  bounded[metric, series]
	lost     loss
}

// Reset forgets the traffic of an account's web ACLs, or of all if account is empty.
func (r *Recorder) Reset(account string) {
	if account == "" {
		r.accounts.Clear()
	} else {
		r.accounts.Delete(account)
	}
}

// read calls look with the traffic of a web ACL's account.
func (r *Recorder) read(webACLARN string, look func(*traffic)) {
	t := new(traffic)
	if found, ok := r.accounts.Load(accountOf(webACLARN)); ok {
		t = found.(*traffic)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t)
}

// update calls change with the traffic of a web ACL's account.
func (r *Recorder) update(webACLARN string, change func(*traffic)) {
	account := accountOf(webACLARN)
	found, ok := r.accounts.Load(account)
	if !ok {
		found, _ = r.accounts.LoadOrStore(account, new(traffic))
	}
	if r.change(found.(*traffic), change) && r.trimming.TryLock() {
		defer r.trimming.Unlock()
		r.trim()
	}
}

func (r *Recorder) change(t *traffic, change func(*traffic)) (overBudget bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	counters, samples := t.counters.cost, t.samples.cost
	change(t)
	t.shrink(accountBudget, accountBudget)
	t.turn = r.turn.Add(1)
	return max(r.counterBytes.Add(int64(t.counters.cost-counters)), r.sampleBytes.Add(int64(t.samples.cost-samples))) > serverBudget
}

// trim shrinks the accounts that have been idle longest. It frees more than it must, so that it seldom runs.
func (r *Recorder) trim() {
	type use struct {
		*traffic
		at int64
	}
	var uses []use
	for _, value := range r.accounts.Range {
		t := value.(*traffic)
		t.mu.Lock()
		uses = append(uses, use{t, t.turn})
		t.mu.Unlock()
	}
	slices.SortFunc(uses, func(a, b use) int { return cmp.Compare(b.at, a.at) })

	const room = serverBudget * 7 / 8
	var counters, samples int
	for _, u := range uses {
		u.mu.Lock()
		u.shrink(room-counters, room-samples)
		counters, samples = counters+u.counters.cost, samples+u.samples.cost
		u.mu.Unlock()
	}
	r.counterBytes.Store(int64(counters))
	r.sampleBytes.Store(int64(samples))
}

func (t *traffic) shrink(counterBytes, sampleBytes int) {
	for t.counters.cost > counterBytes {
		t.lost.add(t.counters.removeOldest())
	}
	for t.samples.cost > sampleBytes {
		t.samples.removeOldest()
	}
}
