package remote

import (
	"fmt"
	"reflect"
)

// pageTokens pairs the members of a reply that say where the next page starts with the members of the input that take them.
// The first entry that an operation has is its own.
var pageTokens = [][]struct{ reply, input string }{
	{{"NextMarker", "Marker"}},
	{{"NextMarker", "NextMarker"}},
	{{"NextToken", "NextToken"}},
	{{"NextContinuationToken", "ContinuationToken"}},
	{{"NextRecordName", "StartRecordName"}, {"NextRecordType", "StartRecordType"}, {"NextRecordIdentifier", "StartRecordIdentifier"}},
	{{"NextKeyMarker", "KeyMarker"}, {"NextVersionIdMarker", "VersionIdMarker"}},
	{{"ContinuationToken", "ContinuationToken"}},
	{{"Marker", "Marker"}},
	{{"PaginationToken", "PaginationToken"}},
	{{"Position", "Position"}},
}

// turnPage makes input ask for the page after this one, and clears what the page says of that. The token is empty
// if there is no such page, and also if there is no way to ask for it.
func turnPage(input, page reflect.Value) (token string, more bool) {
	for _, pairs := range pageTokens {
		if !page.FieldByName(pairs[0].reply).IsValid() || !input.FieldByName(pairs[0].input).IsValid() {
			continue
		}
		for _, names := range pairs {
			from := page.FieldByName(names.reply)
			if input.FieldByName(names.input).Set(from); isSet(from) {
				token += fmt.Sprintf("%q", reflect.Indirect(from))
			}
			from.SetZero()
		}
		break
	}
	if takeFlag(page, "HasMoreTags") { // Firehose's tags go on from the last one
		if tags := page.FieldByName("Tags"); tags.Len() > 0 {
			token = tags.Index(tags.Len() - 1).FieldByName("Key").String()
			input.FieldByName("ExclusiveStartTagKey").Set(reflect.ValueOf(&token))
		}
		return token, true
	}
	return token, takeFlag(page, "IsTruncated") || token != ""
}

func takeFlag(page reflect.Value, name string) bool {
	flag := page.FieldByName(name)
	if !flag.IsValid() {
		return false
	}
	defer flag.SetZero()
	return isSet(flag)
}

func isSet(v reflect.Value) bool {
	return !v.IsZero() && !reflect.Indirect(v).IsZero()
}

// join appends the lists of a page to those of all, at any depth, and counts their items. It takes any other member from
// the first page that has it.
func join(all, page reflect.Value) (items int) {
	switch {
	case all.Kind() == reflect.Slice && !all.IsNil():
		all.Set(reflect.AppendSlice(all, page))
		return page.Len()
	case all.IsZero():
		all.Set(page)
		if page.Kind() == reflect.Slice {
			return page.Len()
		}
	case all.Kind() == reflect.Pointer && !page.IsNil():
		return join(all.Elem(), page.Elem())
	case all.Kind() == reflect.Struct:
		for i := range all.NumField() {
			if all.Field(i).CanSet() { // a time's are not
				items += join(all.Field(i), page.Field(i))
			}
		}
	}
	return items
}
