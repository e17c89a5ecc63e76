package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// unknownField starts an error of encoding/json that has no type of its own.
const unknownField = "json: unknown field "

// recordDecoder decodes one record after another. It keeps its buffer, which would else be most of the garbage.
// After an error it must not be used again.
type recordDecoder struct {
	store *Store
	text  bytes.Reader
	json  *json.Decoder
}

func (s *Store) newRecordDecoder() *recordDecoder {
	d := &recordDecoder{store: s}
	d.json = json.NewDecoder(&d.text)
	d.json.DisallowUnknownFields()
	return d
}

func (d *recordDecoder) decode(k recordKey, data []byte) (*table, any, error) {
	t, err := d.store.table(k.table)
	switch {
	case err != nil:
		return nil, nil, err
	case t.global != (k.region == globalRegion):
		return nil, nil, fmt.Errorf("the table does not belong in region %s", k.region)
	case len(k.key) > maxKeyLength:
		return nil, nil, ErrKeyTooLong
	case !bytes.HasPrefix(data, []byte("{")):
		return nil, nil, errNoObject
	}
	d.text.Reset(data)
	record, start := t.newRecord(), d.json.InputOffset()
	if err := d.json.Decode(record); err != nil {
		return nil, nil, explainMistake(data, err)
	}
	if d.json.InputOffset()-start != int64(len(data)) {
		return nil, nil, errTextFollows
	}
	return t, record, nil
}

// mistake is an error at a place in a record's text.
type mistake struct {
	error
	offset int
}

func (m mistake) Unwrap() error {
	return m.error
}

// explainMistake puts an error of encoding/json in a user's words, and finds its place if it can.
func explainMistake(data []byte, err error) error {
	if name, ok := strings.CutPrefix(err.Error(), unknownField); ok {
		return mistake{newer("unknown field %.200s", name), max(0, bytes.Index(data, []byte(name+":")))}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return mistake{fmt.Errorf("field %.200q cannot hold this %.40s", wrong.Field, wrong.Value), min(int(wrong.Offset), len(data))}
	}
	return err
}

// linesBefore returns how many lines into a record's text an error lies.
func linesBefore(data []byte, err error) int {
	m, _ := errors.AsType[mistake](err)
	return bytes.Count(data[:m.offset], []byte("\n"))
}
