package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

var errTooDeep = &InputError{TooLarge, fmt.Sprintf("A request may be nested at most %d levels deep", MaxDepth)}

// jsonValue is a value of a parsed JSON document.
type jsonValue struct {
	value any
}

func parseJSON(body []byte) (jsonValue, error) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var document any
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF): // clients may send no body for an empty input
		return jsonValue{map[string]any{}}, nil
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
		return jsonValue{}, errTooDeep
	case err != nil:
		return jsonValue{}, &InputError{Malformed, "The body is not valid JSON: " + err.Error()}
	case len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		return jsonValue{}, &InputError{Malformed, "The body is not valid JSON: text follows the document"}
	}
	return jsonValue{document}, nil
}

// Structure ignores members that the model lacks, as AWS does.
func (j jsonValue) Structure(*structure) error {
	if _, ok := j.value.(map[string]any); !ok {
		return errors.New("expected an object")
	}
	return nil
}

func (j jsonValue) Member(m *member) (jsonValue, bool) {
	value := j.value.(map[string]any)[m.name]
	return jsonValue{value}, value != nil
}

func (j jsonValue) Items() ([]jsonValue, error) {
	list, ok := j.value.([]any)
	switch {
	case !ok:
		return nil, errors.New("expected a list")
	case len(list) > MaxListLength:
		return nil, errListTooLong
	}
	items := make([]jsonValue, len(list))
	for i, item := range list {
		items[i] = jsonValue{item}
	}
	return items, nil
}

func (j jsonValue) Entries() ([]entry[jsonValue], error) {
	object, ok := j.value.(map[string]any)
	switch {
	case !ok:
		return nil, errors.New("expected an object")
	case len(object) > MaxListLength:
		return nil, errListTooLong
	}
	entries := make([]entry[jsonValue], 0, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		entries = append(entries, entry[jsonValue]{key, jsonValue{object[key]}})
	}
	return entries, nil
}

func (j jsonValue) Text(k kind) (string, error) {
	switch value := j.value.(type) {
	case string:
		return value, nil
	case json.Number:
		if k == intKind || k == floatKind || k == timeKind {
			return value.String(), nil
		}
	case bool:
		if k == boolKind {
			return fmt.Sprint(value), nil
		}
	}
	return "", errors.New("the value is of the wrong type")
}
