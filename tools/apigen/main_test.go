package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// example is a service's file for the model in testdata, once the text from in that model has become to.
type example struct {
	file, from, to string
}

// speaking has the one operation that suits any protocol.
func speaking(protocol, more string) example {
	return example{"operations: [ListItems]\n" + more, `"rest-xml"`, protocol}
}

// generate returns the package's source, with each run of white space as one space.
func (e example) generate(t *testing.T) (string, error) {
	t.Helper()
	model, err := os.ReadFile("testdata/shop/2026-01-01/service-2.json")
	if err != nil || !strings.Contains(string(model), e.from) {
		t.Fatalf("the model lacks %q: %v", e.from, err)
	}
	dir := t.TempDir()
	if err := cmp.Or(
		os.MkdirAll(dir+"/shop/1", 0o700),
		os.WriteFile(dir+"/shop/1/service-2.json", []byte(strings.Replace(string(model), e.from, e.to, 1)), 0o600),
		os.WriteFile(dir+"/shop.yaml", []byte(e.file), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	err = run(botocore{dir, "1.0"}, dir, dir)
	var source []string
	paths, _ := filepath.Glob(dir + "/shopapi/*.go")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		source = append(source, strings.Fields(string(text))...)
	}
	return strings.Join(source, " "), err
}

func TestWhatIsGenerated(t *testing.T) {
	const renamed = "shapes: {Stock: {members: {Items: {shape: Items, locationName: itemSet}}}}"
	for name, tc := range map[string]struct {
		example
		want []string
	}{
		"an empty file": {example{}, []string{
			`Name: "shop", Title: "Shop", SigningName: "shop", Selector: "", Protocol: wire.RESTXML{Namespace: "urn:shop"`,
			`call.Read("ListItems", h.ListItems), call.Write("PutItem", h.PutItem)`,
			"ErrNoSuchShelf: 404",
			"Item *Item `" + `json:"Item,omitzero" in:"document" element:"Thing"`,
			"Until *time.Time `" + `json:"Until,omitzero" in:"header" param:"x-until" time:"iso8601"`,
			"Price int64 `" + `json:"Price" required:"true" min:"1"`,
			`ColourDarkRed Colour = "DARK_RED"`,
		}},
		"all routes, the most specific first": {example{file: "operations: [PutItem]"}, []string{
			`{Operation: "ListItems", Method: "GET", Path: "/items"}, ` +
				`{Operation: "CopyItem", Method: "PUT", Path: "/{Shelf}/{Name+}", Headers: []string{"x-from"}}, ` +
				`{Operation: "PutItem", Method: "PUT", Path: "/{Shelf}/{Name+}", Status: 201}, ` +
				`{Operation: "GetShelfLabel", Method: "GET", Path: "/{Shelf}", Query: []string{"label"}}, {Operation: "GetShelf",`,
		}},
		"a BOM and CRLF": {example{file: "\uFEFFtitle: The Shop\r\n\r\nerrors: {Closed: 409}\r\n"}, []string{`"The Shop"`, "ErrClosed: 409"}},
		"a required member dropped by name": {
			example{file: "operations: [ListItems]\nkeep: [Items, Colour]\nomit: [Item.Price]\nmax_enum: 1"},
			[]string{"type Item struct { Colour *string `json:\"Colour,omitzero\"` }"},
		},
		"a union that is omitted": {example{"omit: [Colour]", `"enum"`, `"union": true, "enum"`}, []string{"type Item struct { Price"}},
		"a flat list":             {example{file: "shapes: {Items: {flattened: true}}"}, []string{`"Items,omitzero" flat:"true" max:"10"`}},
		"query": {speaking(`"query"`, renamed), []string{
			`"2026-01-01", Protocol: wire.Query`, `param:"itemSet" element:"itemSet"`,
		}},
		"EC2":       {speaking(`"ec2"`, renamed), []string{"wire.EC2", `param:"ItemSet" element:"itemSet"`}},
		"JSON":      {speaking(`"json", "jsonVersion": "1.1"`, ""), []string{`"Shop_20260101", Protocol: wire.JSON`}},
		"REST-JSON": {speaking(`"rest-json"`, renamed), []string{"wire.RESTJSON", "Items []Item `json:\"itemSet,omitzero\""}},
	} {
		source, err := tc.generate(t)
		for _, want := range tc.want {
			if !strings.Contains(source, want) {
				t.Errorf("%s: want %s\ngot %s (%v)", name, want, source, err)
			}
		}
	}
}

func TestWhatIsRefused(t *testing.T) {
	patch := func(shapes string) example { return example{file: "shapes: {" + shapes + "}"} }
	for want, e := range map[string]example{
		"line 2: field kept not found":                       {file: "\nkept: [Price]"},
		"more than one document":                             {file: "title: A\n---\ntitle: B"},
		"no service-2.json":                                  {file: "model: store"},
		"operations: Sell matches no operation":              {file: "operations: [Sell]"},
		"keep: Until matches no member in use":               {file: "operations: [ListItems]\nkeep: [Until]"},
		"omit: Stock.Price matches no member in use":         {file: "omit: [Stock.Price]"},
		"Item.Price: a required member must be named":        {file: "operations: [ListItems]\nkeep: [Items]"},
		"errors: NoSuchShelf must be a code that":            {file: "errors: {NoSuchShelf: 400}"},
		"errors: Closed must be a code that":                 {file: "errors: {Closed: 200}"},
		"shapes: Prize matches no shape in use":              patch("Prize: {max: 1}"),
		"shapes: line 1: Price:":                             patch("Price: {max: many}"),
		`Price: the trait "maximum" is not supported`:        patch("Price: {maximum: 1}"),
		`Item.Size: there is no shape "Size"`:                patch("Item: {members: {Size: {shape: Size}}}"),
		"Item: Size matches no member":                       patch("Item: {required: [Size]}"),
		`Item: the trait "union"`:                            patch("Item: {union: true}"),
		`Item: the trait "document"`:                         patch("Item: {document: true}"),
		`Stock: the trait "eventstream"`:                     patch("Stock: {eventstream: true}"),
		`Price: this shape of type "bigDecimal"`:             patch("Price: {type: bigDecimal}"),
		"Text: its pattern needs a patch":                    patch("Text: {pattern: '(?!a).*'}"),
		`both the value "a-b" of Colour and the value "a_b"`: patch("Colour: {enum: [a-b, a_b]}"),
		"Stock.Items: a map is not supported":                patch("Items: {type: map, member: null, key: {shape: Text}, value: {shape: Item}}"),
		"Stock.Items: a list within a list":                  patch("Items: {member: {shape: Row}}, Row: {type: list, member: {shape: Item}}"),
		"Item.Made: the timestamp format rfc822":             patch("Item: {members: {Made: {shape: Time, timestampFormat: rfc822}}}"),
		`Item.Code: the location "header"`:                   patch("Item: {members: {Code: {shape: Text, location: header}}}"),
		`Stock.Code: the location "cookie"`:                  patch("Stock: {members: {Code: {shape: Text, location: cookie}}}"),
		"PutItemRequest.Note: it has no place in the body":   patch("PutItemRequest: {members: {Note: {shape: Text}}}"),
		"cannot be told from those of CopyItem":              patch("CopyItemRequest: {required: []}"),
		`PutItem: the trait "requestcompression"`:            {"", `"documentation"`, `"requestcompression"`},
		`PutItemRequest.Until: the trait "jsonvalue"`:        {"", `"timestampFormat"`, `"jsonvalue"`},
		"ListItems: the URI /items-{Year}/ is not supported": {"", "/items/", "/items-{Year}/"},
		`the location "path" is not supported`:               {"operations: [PutItem]", `"rest-xml"`, `"query"`},
		`the protocol "smithy-rpc-v2-cbor" is not supported`: speaking(`"smithy-rpc-v2-cbor"`, ""),
		`version "1.0" of the JSON protocol`:                 speaking(`"json", "jsonVersion": "1.0"`, ""),
		`metadata: the trait "awsQueryCompatible"`:           speaking(`"query", "awsQueryCompatible": {}`, ""),
		"Stock.Items: flattening is not supported":           speaking(`"query"`, "shapes: {Items: {flattened: true}}"),
		"Stock.Items: a name of its own for the contents":    speaking(`"query"`, "shapes: {Item: {locationName: Thing}}"),
		"Stock.Items: a name of its own is not":              speaking(`"json", "jsonVersion": "1.1"`, "shapes: {Items: {locationName: all}}"),
	} {
		if source, err := e.generate(t); err == nil || !strings.Contains(err.Error(), want) || source != "" {
			t.Errorf("want %q and no files; got %v, and %d bytes", want, err, len(source))
		}
	}
}
