package main

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// ignoredTraits change nothing in what a server reads and writes. Any trait that is neither here nor a field of the
// model's types might, and stops the generator: unions, documents and event streams are such.
var ignoredTraits = strings.Fields(`
	alias box deprecated deprecatedMessage deprecatedSince documentation documentationUrl exception idempotencyToken idempotent
	name protocols readonly retryable sensitive serviceAbbreviation serviceFullName synthetic uid wrapper

	auth authtype signatureVersion unsignedPayload
	contextParam endpoint globalEndpoint hostLabel operationContextParams staticContextParams
	checksumFormat httpChecksum httpChecksumRequired requiresLength streaming`)

func (m *metadata) UnmarshalJSON(data []byte) error {
	type fields metadata
	return decodeTraits(data, (*fields)(m), &m.unknownTraits)
}

func (o *operation) UnmarshalJSON(data []byte) error {
	type fields operation
	return decodeTraits(data, (*fields)(o), &o.unknownTraits)
}

func (s *shape) UnmarshalJSON(data []byte) error {
	type fields shape
	return decodeTraits(data, (*fields)(s), &s.unknownTraits)
}

func (r *reference) UnmarshalJSON(data []byte) error {
	type fields reference
	return decodeTraits(data, (*fields)(r), &r.unknownTraits)
}

// decodeTraits fills a struct, and only notes the traits that it has no field for: they matter if it is generated.
func decodeTraits[T any](data []byte, into *T, unknown *[]string) error {
	var traits map[string]json.RawMessage
	if err := json.Unmarshal(data, &traits); err != nil {
		return err
	}
	for _, trait := range sortedKeys(traits) {
		_, known := reflect.TypeFor[T]().FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, trait) })
		if !known && !slices.Contains(ignoredTraits, trait) {
			*unknown = append(*unknown, trait)
		}
	}
	return json.Unmarshal(data, into)
}
