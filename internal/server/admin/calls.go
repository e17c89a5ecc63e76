package admin

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/fakelb/fakelb/internal/server/journal"
)

// CallList is the reply of /_fakelb/calls.
type CallList = journal.Listing

func (b *Backend) getCalls(r *http.Request, account string) (any, error) {
	query := r.URL.Query()
	filter := journal.Filter{Account: account, Service: query.Get("service"), Operation: query.Get("operation")}
	var err error
	if filter.Errors, err = switchOf(r, "errors"); err != nil {
		return nil, err
	}
	if since := query.Get("since"); since != "" {
		if id, err := strconv.ParseInt(since, 10, 64); err == nil {
			filter.AfterID = id
		} else if filter.NotBefore, err = time.Parse(time.RFC3339, since); err != nil {
			return nil, fmt.Errorf("since must be a call's id or an RFC 3339 time, not %.40q", since)
		}
	}
	return b.Journal.List(filter), nil
}

func (b *Backend) deleteCalls(_ *http.Request, account string) (any, error) {
	b.Journal.Clear(account)
	return CallList{Calls: []journal.Entry{}, LastCall: b.Journal.LastID()}, nil
}

// switchOf reads a boolean parameter. Its bare name means true.
func switchOf(r *http.Request, name string) (bool, error) {
	query := r.URL.Query()
	if query.Get(name) == "" {
		return query.Has(name), nil
	}
	on, err := strconv.ParseBool(query.Get(name))
	if err != nil {
		return false, fmt.Errorf("%s must be true or false, not %.40q", name, query.Get(name))
	}
	return on, nil
}
