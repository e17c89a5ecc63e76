package store

import (
	"errors"
	"fmt"
)

// builder assembles a snapshot from encoded records: those of the file, or of an export.
type builder struct {
	store   *Store
	regions map[string]*draft
}

func (s *Store) newBuilder() *builder {
	return &builder{store: s, regions: map[string]*draft{}}
}

// region returns the region of this name, which is present from then on, even if it stays empty.
func (b *builder) region(name string) *draft {
	if b.regions[name] == nil {
		b.regions[name] = newDraft(nil)
		b.regions[name].saved = true
	}
	return b.regions[name]
}

func (b *builder) add(k recordKey, data []byte) error {
	t, err := b.store.table(k.table)
	switch {
	case err != nil:
		return err
	case t.global != (k.region == globalRegion):
		return fmt.Errorf("table %s does not belong in region %s", k.table, k.region)
	case len(k.key) > maxKeyLength:
		return ErrKeyTooLong
	}
	record := t.newRecord()
	if err := decodeObject(data, record); err != nil {
		return fmt.Errorf("record %q of %s: %w", k.key, k.table, err)
	}
	b.region(k.region).set(t, k.key, record)
	return nil
}

// addStored is add for a record of the file, where any mistake is damage.
func (b *builder) addStored(k recordKey, data []byte) error {
	if k.table == "" {
		b.region(k.region)
		return nil
	}
	err := b.add(k, data)
	if err != nil && !errors.Is(err, ErrNewer) {
		return damaged("%v", err)
	}
	return err
}

func (b *builder) snapshot() snapshot {
	built := snapshot{}
	for name, d := range b.regions {
		built[name] = d.region
	}
	return built
}
