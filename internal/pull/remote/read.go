package remote

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
)

const (
	maxAttempts = 10
	maxBackoff  = 5 * time.Second
)

// pageTokens pairs the member of a reply that says where the next page starts with the member of the input that takes it.
var pageTokens = [...]struct{ reply, input string }{
	{"NextMarker", "Marker"}, {"NextMarker", "NextMarker"}, {"NextToken", "NextToken"}, {"Marker", "Marker"},
}

// Read fills output, with the lists of all pages joined. The two are pointers to the types of one operation. It returns
// the names of the members that the replies have and those types lack.
func (c *Client) Read(ctx context.Context, input, output any) (unknown []string, _ error) {
	op, ok := c.operations[reflect.TypeOf(input)]
	if !ok || reflect.TypeOf(output) != op.Output {
		return nil, fmt.Errorf("fakelb has a bug: %T and %T are not those of a listed operation", input, output)
	}
	request := reflect.New(reflect.TypeOf(input).Elem())
	request.Elem().Set(reflect.ValueOf(input).Elem())
	for followed := map[string]bool{}; ; {
		page := reflect.New(op.Output.Elem())
		lacking, err := c.sendAgainAndAgain(ctx, op, request.Interface(), page.Interface())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", op, err)
		}
		unknown = append(unknown, lacking...)
		join(reflect.ValueOf(output).Elem(), page.Elem())
		token := turnPage(request.Elem(), page.Elem())
		if token == "" || followed[token] { // WAF gives a marker with its last page too
			return unknown, nil
		}
		followed[token] = true
	}
}

func (c *Client) sendAgainAndAgain(ctx context.Context, op operation, input, output any) (unknown []string, err error) {
	policy := retry.NewStandard(func(o *retry.StandardOptions) { o.MaxBackoff = maxBackoff })
	for attempt := 1; ; attempt++ {
		if unknown, err = c.send(ctx, op, input, output); err == nil || attempt == maxAttempts || !policy.IsErrorRetryable(err) {
			return unknown, err
		}
		delay, _ := policy.RetryDelay(attempt, err)
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// join appends the lists of a page to those of all, and takes its other members from the first page that has them.
func join(all, page reflect.Value) {
	for i := range all.NumField() {
		if to := all.Field(i); to.IsZero() {
			to.Set(page.Field(i))
		} else if to.Kind() == reflect.Slice {
			to.Set(reflect.AppendSlice(to, page.Field(i)))
		}
	}
}

// turnPage makes input ask for the page after this one, and returns its token, or "" after the last.
func turnPage(input, page reflect.Value) string {
	for _, names := range pageTokens {
		if from, to := page.FieldByName(names.reply), input.FieldByName(names.input); from.IsValid() && to.IsValid() {
			token, _ := reflect.TypeAssert[*string](from)
			if token == nil {
				return ""
			}
			to.Set(from)
			return *token
		}
	}
	return ""
}
