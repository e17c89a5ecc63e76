package waf

import (
	"container/list"
	"iter"
)

// bounded is a map that adds up the costs of its entries, and knows which was stored longest ago.
// The zero value is empty. It is not safe for concurrent use.
type bounded[K comparable, V any] struct {
	elements map[K]*list.Element
	order    list.List // of *boundedEntry, the latest first
	cost     int
}

type boundedEntry[K comparable, V any] struct {
	key   K
	value V
	cost  int
}

func (c *bounded[K, V]) get(key K) (value V, ok bool) {
	if e, ok := c.elements[key]; ok {
		return e.Value.(*boundedEntry[K, V]).value, true
	}
	return value, false
}

func (c *bounded[K, V]) put(key K, value V, cost int) {
	e, ok := c.elements[key]
	if !ok {
		e = remember(&c.elements, key, c.order.PushFront(&boundedEntry[K, V]{key: key}))
	}
	c.order.MoveToFront(e)
	entry := e.Value.(*boundedEntry[K, V])
	c.cost += cost - entry.cost
	entry.value, entry.cost = value, cost
}

// removeOldest must not be called on an empty map.
func (c *bounded[K, V]) removeOldest() V {
	entry := c.order.Remove(c.order.Back()).(*boundedEntry[K, V])
	c.cost -= entry.cost
	if delete(c.elements, entry.key); len(c.elements) == 0 {
		c.elements = nil // a map never shrinks
	}
	return entry.value
}

// all yields the entries, the latest first.
func (c *bounded[K, V]) all() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for e := c.order.Front(); e != nil; e = e.Next() {
			if entry := e.Value.(*boundedEntry[K, V]); !yield(entry.key, entry.value) {
				return
			}
		}
	}
}
