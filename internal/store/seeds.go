package store

import (
	"reflect"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/tidwall/btree"
)

// seeder makes the records that every region starts with.
type seeder struct {
	plant []func(*Tx)

	sampled sync.Once
	slots   map[*slot]bool // the trees that have seeds
}

// seeds stands for the first records of one region. They are the same each time that they are made, and weigh far
// more than all else in a new account. So they are made when they are read, and left to the garbage collector.
type seeds struct {
	*seeder
	account, region string
	made            atomic.Pointer[weak.Pointer[region]]
}

// newRegion returns a region that has not been written to.
func (s *seeder) newRegion(account, name string) *region {
	return &region{seeds: &seeds{seeder: s, account: account, region: name}}
}

func (s *seeds) records() *region {
	if made := s.made.Load(); made != nil {
		if r := made.Value(); r != nil {
			return r
		}
	}
	d := newDraft(nil)
	tx := &Tx{Scope: Scope{Account: s.account, Region: s.region}, now: view{regional: d.region}, regional: d, writable: true}
	for _, plant := range s.plant {
		plant(tx)
	}
	s.made.Store(new(weak.Make(d.region)))
	return d.region
}

func (s *seeds) seededSlots() map[*slot]bool {
	s.sampled.Do(func() {
		s.slots = map[*slot]bool{}
		for at := range s.records().trees {
			s.slots[at] = true
		}
	})
	return s.slots
}

// tree returns the seeds of one table or index. s is nil for the global tables, which have none.
func (s *seeds) tree(at *slot) *tree {
	if s == nil || !s.seededSlots()[at] {
		return &noRecords
	}
	return s.records().tree(at)
}

// shed lets go of the trees of t, if they hold just what the region started with. r must not be published yet.
func (r *region) shed(t *table) {
	if own := r.trees[&t.slot]; own == nil || !sameRecords(own, r.seeds.tree(&t.slot)) {
		return
	}
	delete(r.trees, &t.slot)
	for _, x := range t.indexes {
		delete(r.trees, &x.slot)
	}
}

func sameRecords(a, b *tree) bool {
	same := a.Len() == b.Len()
	if same {
		a.Scan(func(key string, record any) bool {
			other, _ := b.Get(key)
			same = reflect.DeepEqual(record, other)
			return same
		})
	}
	return same
}

// shedSeeds makes the regions that a builder has read, which hold all of their records, as light as any other.
func (s *Store) shedSeeds(account string, regions snapshot) {
	for name, r := range regions {
		if name == globalRegion || r.seeds != nil {
			continue
		}
		r.seeds = s.seeder.newRegion(account, name).seeds
		for at := range r.seeds.seededSlots() {
			if r.trees[at] == nil { // its seeds were all deleted
				r.trees[at] = btree.NewMap[string, any](treeDegree)
			}
		}
		for _, t := range s.tables {
			r.shed(t)
		}
	}
}
