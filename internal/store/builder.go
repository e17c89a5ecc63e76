package store

import (
	"fmt"
	"maps"
	"slices"

	"github.com/fakelb/fakelb/internal/base/suggest"
)

// builder assembles a snapshot from encoded records: those of the file, or of an export.
type builder struct {
	tables  map[string]*table
	regions map[string]*draft
}

func (s *Store) newBuilder() *builder {
	return &builder{tables: s.tables, regions: map[string]*draft{}}
}

// region returns the region of this name, which is present from then on, even if it stays empty.
func (b *builder) region(name string) *draft {
	if b.regions[name] == nil {
		b.regions[name] = newDraft(nil)
		b.regions[name].saved = true
	}
	return b.regions[name]
}

func (b *builder) add(regionName, tableName, key string, data []byte) error {
	t := b.tables[tableName]
	switch {
	case t == nil:
		return suggest.Unknown("table", tableName, slices.Collect(maps.Keys(b.tables)))
	case t.global != (regionName == globalRegion):
		return fmt.Errorf("table %s does not belong in region %s", tableName, regionName)
	case len(key) > maxKeyLength:
		return ErrKeyTooLong
	}
	record, err := t.decode(data)
	if err != nil {
		return fmt.Errorf("record %q of %s: %w", key, tableName, err)
	}
	b.region(regionName).set(t, key, record)
	return nil
}

func (b *builder) snapshot() snapshot {
	built := snapshot{}
	for name, d := range b.regions {
		built[name] = d.region
	}
	return built
}
