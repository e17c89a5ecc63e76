package store

import (
	"maps"

	"github.com/tidwall/btree"
)

// globalRegion is the name under which global tables are kept. regions.IsName refuses it.
const globalRegion = "global"

// treeDegree keeps nodes small, since a write copies every node on its path.
const treeDegree = 8

type tree = btree.Map[string, any]

// noRecords stands for any tree that was never written to. It is only read.
var noRecords tree

// snapshot is the state of an account at one moment, by region. It is immutable once published.
type snapshot map[string]*region

type region struct {
	// trees has those that differ from the seeds.
	trees map[*slot]*tree
	seeds *seeds
	// saved is false while a region holds only its seeds, which are on disk only while it holds more.
	saved bool
}

// view is the part of a snapshot that a call in one region sees.
type view struct {
	regional, global *region
}

func (s snapshot) with(name string, r *region) snapshot {
	next := make(snapshot, len(s)+1)
	maps.Copy(next, s)
	next[name] = r
	return next
}

func (v view) tree(at *slot) *tree {
	if at.global {
		return v.global.tree(at)
	}
	return v.regional.tree(at)
}

func (r *region) tree(at *slot) *tree {
	if r == nil {
		return &noRecords
	}
	if own := r.trees[at]; own != nil {
		return own
	}
	return r.seeds.tree(at)
}

// draft is a private copy of a region. It shares each tree with the original until it first writes to it.
type draft struct {
	*region
	owned map[*slot]bool
}

func newDraft(of *region) *draft {
	d := &draft{region: &region{trees: map[*slot]*tree{}}, owned: map[*slot]bool{}}
	if of != nil {
		maps.Copy(d.trees, of.trees)
		d.seeds, d.saved = of.seeds, of.saved
	}
	return d
}

// set stores record, or deletes it if it is nil, and returns the record that was there.
func (d *draft) set(t *table, key string, record any) (before any) {
	if record == nil {
		before, _ = d.own(&t.slot).Delete(key)
	} else {
		before, _ = d.own(&t.slot).Set(key, record)
	}
	for _, x := range t.indexes {
		x.update(d, key, before, record)
	}
	return before
}

func (d *draft) own(at *slot) *tree {
	if !d.owned[at] {
		d.owned[at] = true
		if shared := d.tree(at); shared != &noRecords {
			d.trees[at] = shared.Copy()
		} else {
			d.trees[at] = btree.NewMap[string, any](treeDegree)
		}
	}
	return d.trees[at]
}
