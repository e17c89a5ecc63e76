package store

import "iter"

// Share is what a record adds to a Tally: an amount, which must be positive to count, of one of an owner's items.
type Share struct {
	Owner, Item string
	Amount      int
}

// Tally keeps totals over the records of a table, so that a quota can be checked without visiting them.
// An owner has the items whose totals are above zero. Like an Index, it lives only in memory.
type Tally struct {
	totals *index
}

// NewTally declares a tally of t.
func NewTally[T any](t Table[T], shares func(*T) []Share) Tally {
	x := &index{slot: t.slot, shares: func(record any) []Share { return shares(record.(*T)) }}
	t.indexes = append(t.indexes, x)
	return Tally{x}
}

// Total returns the sum of the amounts of one item.
func (t Tally) Total(tx *Tx, owner, item string) int {
	return totalOf(tx.now.tree(&t.totals.slot), entryOf(owner, item))
}

// Len returns the number of an owner's items.
func (t Tally) Len(tx *Tx, owner string) int {
	return t.totals.Count(tx, owner)
}

// Items yields an owner's items from first on, in order, with their totals. Writes made meanwhile do not disturb it.
func (t Tally) Items(tx *Tx, owner, first string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		t.totals.ascend(tx, entryOf(owner, ""), first, func(item string, total any) bool { return yield(item, total.(int)) })
	}
}

// Names returns an owner's items in order. It is never nil, and allocates nothing else.
func (t Tally) Names(tx *Tx, owner string) []string {
	names := []string{}
	t.totals.visit(tx.now, owner, func(item string, _ any) bool {
		names = append(names, item)
		return true
	})
	return names
}

// addShares adds those of a record, which may be nil, to the totals. A sign of -1 takes them off.
func (x *index) addShares(d *draft, record any, sign int) {
	if record == nil {
		return
	}
	for _, share := range x.shares(record) {
		if share.Amount <= 0 {
			continue
		}
		totals, entry := d.own(&x.slot), entryOf(share.Owner, share.Item)
		if total := totalOf(totals, entry) + sign*share.Amount; total > 0 {
			totals.Set(entry, total)
		} else {
			totals.Delete(entry)
		}
	}
}

func totalOf(totals *tree, entry string) int {
	value, _ := totals.Get(entry)
	total, _ := value.(int)
	return total
}
