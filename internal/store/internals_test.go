package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
)

// FieldTypes returns the Go type of every path that a record of s can have.
func (s *Store) FieldTypes() map[string]reflect.Type {
	all := map[string]reflect.Type{}
	for _, t := range s.tables {
		maps.Copy(all, t.fields().types)
	}
	return all
}

// Unnamed returns the tables of resources that are not Called anything.
func (s *Store) Unnamed() (names []string) {
	for _, t := range s.tables {
		if t.noun == "" && !t.bookkeeping {
			names = append(names, t.name)
		}
	}
	return names
}

// Export is PrepareExport, decoded.
func (s *Store) Export(account string) (export *Export, err error) {
	text, err := s.PrepareExport(account)
	if err == nil {
		err = json.NewDecoder(text.Reader()).Decode(&export)
	}
	return export, err
}

// Import is ImportFrom for what Export returns.
func (s *Store) Import(account string, export *Export) (Imported, error) {
	text, err := json.Marshal(export)
	if err != nil {
		return Imported{}, err
	}
	return s.ImportFrom(account, bytes.NewReader(text))
}
