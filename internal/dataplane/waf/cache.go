package waf

import (
	"container/list"
	"iter"
	"sync"
)

// bounded is a map that forgets the entries stored longest ago once their costs add up to more than a budget.
// The zero value is empty. It is not safe for concurrent use.
type bounded[K comparable, V any] struct {
	elements map[K]*list.Element
	order    list.List // of boundedEntry, the latest first
	cost     int
}

type boundedEntry[K comparable, V any] struct {
	key   K
	value V
	cost  int
}

func (c *bounded[K, V]) get(key K) (value V, ok bool) {
	if e, ok := c.elements[key]; ok {
		return e.Value.(boundedEntry[K, V]).value, true
	}
	return value, false
}

func (c *bounded[K, V]) put(key K, value V, cost, budget int) {
	if c.elements == nil {
		c.elements = map[K]*list.Element{}
	}
	c.remove(key)
	c.elements[key] = c.order.PushFront(boundedEntry[K, V]{key, value, cost})
	for c.cost += cost; c.cost > budget; {
		c.remove(c.order.Back().Value.(boundedEntry[K, V]).key)
	}
}

func (c *bounded[K, V]) remove(key K) {
	if e, ok := c.elements[key]; ok {
		c.cost -= c.order.Remove(e).(boundedEntry[K, V]).cost
		delete(c.elements, key)
	}
}

func (c *bounded[K, V]) removeFunc(unwanted func(K) bool) {
	for key := range c.elements {
		if unwanted(key) {
			c.remove(key)
		}
	}
}

// all yields the entries, the latest first.
func (c *bounded[K, V]) all() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for e := c.order.Front(); e != nil; e = e.Next() {
			if entry := e.Value.(boundedEntry[K, V]); !yield(entry.key, entry.value) {
				return
			}
		}
	}
}

// memo remembers the results of a pure function. The zero value is ready for concurrent use.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	results bounded[K, func() V]
}

func (m *memo[K, V]) get(key K, cost, budget int, compute func() V) V {
	m.mu.Lock()
	result, ok := m.results.get(key)
	if !ok {
		result = sync.OnceValue(compute)
		m.results.put(key, result, cost, budget)
	}
	m.mu.Unlock()
	return result()
}
