package remote

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// maxPages ends a list whose markers are ever new.
const maxPages = 50_000

// Read fills output, with the lists of all pages joined, or else leaves it alone. The two are pointers to the types of one
// operation. It returns the names of the members that the replies have and those types lack.
func (c *Client) Read(ctx context.Context, input, output any) (unknown []string, _ error) {
	op, ok := c.operations[reflect.TypeOf(input)]
	if !ok || reflect.TypeOf(output) != op.Output {
		return nil, fmt.Errorf("fakelb has a bug: %T and %T are not those of a listed operation", input, output)
	}
	request, all := reflect.New(reflect.TypeOf(input).Elem()), reflect.New(op.Output.Elem()).Elem()
	request.Elem().Set(reflect.ValueOf(input).Elem())
	for followed := map[string]bool{}; ; {
		page, lacking, err := c.fetch(ctx, op, request.Interface())
		if failure, ok := errors.AsType[*Error](err); ok && failure.Kind != Denied && len(followed) > 0 {
			failure.Kind = Failed // what has a first page is neither absent nor lacking
		}
		if err != nil {
			return nil, err
		}
		unknown = append(unknown, lacking...)
		token, more := turnPage(request.Elem(), page.Elem())
		items := join(all, page.Elem())
		switch {
		case !more, followed[token] && items == 0 && op.api.Name == "wafv2": // which gives a marker with its last page too
			reflect.ValueOf(output).Elem().Set(all)
			slices.Sort(unknown)
			return slices.Compact(unknown), nil
		case token == "" || followed[token] || len(followed) == maxPages:
			return nil, op.failure(lasting, "its pages do not lead to an end", "")
		}
		followed[token] = true
	}
}
