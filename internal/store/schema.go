package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"sync"
)

// Schema lists the tables of a service. Package-level declarations fill it, and nothing changes it later.
type Schema struct {
	// Seed, if set, writes the regional records that an account has before its first call, such as the default VPC.
	// It runs again whenever they are needed, so it must write the same each time. It must use the same tables in every
	// region, and write as many records for one account as for another.
	Seed func(*Tx)
	// Check, if set, is given a pointer to each of the service's records that is exported or imported.
	Check func(c *Check, record any)

	tables []*table
}

// slot identifies one ordered tree within a region: a table's records, or an index of them.
type slot struct {
	name   string
	global bool
}

// table is what the store knows of a Table without knowing its record type.
type table struct {
	slot
	schema       *Schema
	newRecord    func() any
	fields       func() *fields
	indexes      []*index
	crossIndexes []*CrossIndex
	noun         string
	// bookkeeping marks a table whose records are no resources.
	bookkeeping bool
}

type index struct {
	slot
	// An Index has terms, and a Tally has shares.
	terms  func(record any) []string
	shares func(record any) []Share
}

// Regional declares a table that an account has once in each region. The name is part of the file format.
func Regional[T any](s *Schema, name string) Table[T] {
	return Table[T]{s.declare(slot{name: name}, reflect.TypeFor[T]())}
}

// Global declares a table that all regions of an account share. The name is part of the file format.
func Global[T any](s *Schema, name string) Table[T] {
	return Table[T]{s.declare(slot{name: name, global: true}, reflect.TypeFor[T]())}
}

// Called says what users call one of t's records, such as "target group", and returns t. The journal shows the changes
// of such tables alone.
func (t Table[T]) Called(noun string) Table[T] {
	t.noun = noun
	return t
}

// Noun returns what t is Called.
func (t *table) Noun() string {
	return t.noun
}

// Bookkeeping marks t as holding what a user would not count as resources, such as tombstones, and returns it.
func (t Table[T]) Bookkeeping() Table[T] {
	t.bookkeeping = true
	return t
}

// declare is not generic, so that the program holds one copy of it and not one for each table.
func (s *Schema) declare(at slot, record reflect.Type) *table {
	t := &table{slot: at, schema: s, newRecord: func() any { return reflect.New(record).Interface() }}
	t.fields = sync.OnceValue(func() *fields { return fieldsOf(at.name, record) })
	s.tables = append(s.tables, t)
	return t
}

var (
	errNoObject    = errors.New("a record must be a JSON object")
	errTextFollows = errors.New("text follows the document")
)

// decodeObject refuses members that into lacks: dropping them would lose data on the next write.
func decodeObject(data []byte, into any) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return errNoObject
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explainMistake(data, err)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errTextFollows
	}
	return nil
}
