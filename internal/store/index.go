package store

import (
	"iter"
	"sort"
	"strings"
)

// Index finds the records of a table by terms derived from them, such as the ARNs that they refer to.
// It lives only in memory, so adding one does not change the file format.
type Index[T any] struct {
	*index
}

// NewIndex declares an index of t. A record is found under each of its terms.
func NewIndex[T any](t Table[T], terms func(*T) []string) Index[T] {
	x := &index{slot: t.slot, terms: func(record any) []string { return terms(record.(*T)) }}
	t.indexes = append(t.indexes, x)
	return Index[T]{x}
}

// Find returns the records that have term, in the order of their keys.
func (x Index[T]) Find(tx *Tx, term string) []*T {
	return x.find(tx.now, term)
}

// FindFrom is Find for a listing in pages: it yields the keys from first on, with their records.
// Writes made meanwhile do not disturb it.
func (x Index[T]) FindFrom(tx *Tx, term, first string) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		x.ascend(tx, entryOf(term, ""), first, func(key string, record any) bool { return yield(key, record.(*T)) })
	}
}

// First returns the first record that has term.
func (x Index[T]) First(tx *Tx, term string) (record *T, ok bool) {
	x.visit(tx.now, term, func(_ string, found any) bool {
		record, ok = found.(*T), true
		return false
	})
	return record, ok
}

// WithPrefix yields the records that have a term which starts with prefix, in the order of those terms.
// Writes made meanwhile do not disturb it.
func (x Index[T]) WithPrefix(tx *Tx, prefix string) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		x.ascend(tx, stemOf(prefix), "", func(_ string, record any) bool { return yield(record.(*T)) })
	}
}

// From is WithPrefix for a listing in pages. With each record comes its position, which is opaque and ascends.
// It starts at the position first, or at the beginning if that is empty.
func (x Index[T]) From(tx *Tx, prefix, first string) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		x.ascend(tx, stemOf(prefix), first, func(position string, record any) bool { return yield(position, record.(*T)) })
	}
}

// ascend yields what follows start in the entries that have it, from first on.
func (x *index) ascend(tx *Tx, start, first string, yield func(rest string, record any) bool) {
	tx.freeze(&x.slot).Ascend(start+first, func(entry string, record any) bool {
		rest, ok := strings.CutPrefix(entry, start)
		return ok && yield(rest, record)
	})
}

// Lingers reports whether Lingering finds anything, without visiting it.
func (x *index) Lingers(tx *Tx, term string) (found bool) {
	for _, in := range [...]view{tx.now, tx.lagging()} {
		x.visit(in, term, func(string, any) bool {
			found = true
			return false
		})
	}
	return found
}

// Lingering is Find for an in-use check. If no record has term now, it returns those that had it a Scope.Lag ago.
func (x Index[T]) Lingering(tx *Tx, term string) []*T {
	if records := x.Find(tx, term); len(records) > 0 {
		return records
	}
	return x.find(tx.lagging(), term)
}

// Count returns the number of records that have term, without visiting them.
func (x *index) Count(tx *Tx, term string) int {
	entries := tx.now.tree(&x.slot)
	rank := func(bound string) int {
		return sort.Search(entries.Len(), func(i int) bool {
			entry, _, _ := entries.GetAt(i)
			return entry >= bound
		})
	}
	stem := stemOf(term)
	return rank(stem+"\x01") - rank(stem)
}

func (x Index[T]) find(in view, term string) []*T {
	var records []*T
	x.visit(in, term, func(_ string, record any) bool {
		records = append(records, record.(*T))
		return true
	})
	return records
}

// visit yields the records that have term. It allocates nothing, since a page may look up a term for each item.
func (x *index) visit(in view, term string, yield func(key string, record any) bool) {
	stem := stemOf(term)
	in.tree(&x.slot).Ascend(stem, func(entry string, record any) bool {
		rest, ok := strings.CutPrefix(entry, stem)
		return ok && rest[0] == 0 && yield(rest[1:], record)
	})
}

// stemOf returns how the entries of a term start. NUL and the record's key follow, so a stem must hold no NUL.
func stemOf(term string) string {
	return strings.ReplaceAll(strings.ReplaceAll(term, "\x01", "\x01\x02"), "\x00", "\x01\x01")
}

func entryOf(term, key string) string {
	return stemOf(term) + "\x00" + key
}

// update replaces the entries of the record under key. Either record may be nil.
func (x *index) update(d *draft, key string, before, after any) {
	if x.shares != nil {
		x.addShares(d, before, -1)
		x.addShares(d, after, 1)
		return
	}
	if before != nil {
		for _, term := range x.terms(before) {
			d.own(&x.slot).Delete(entryOf(term, key))
		}
	}
	if after != nil {
		for _, term := range x.terms(after) {
			d.own(&x.slot).Set(entryOf(term, key), after)
		}
	}
}
