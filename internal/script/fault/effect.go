package fault

import (
	"reflect"

	"github.com/fakelb/fakelb/internal/service/call"
)

// Kinds names the effects that e has. They come from a fixed set, so they can be metric labels.
func (e *Effect) Kinds() []string {
	var kinds []string
	for _, kind := range []struct {
		name string
		set  bool
	}{
		{"error", e.Error != nil},
		{"disconnect", e.Disconnect},
		{"truncate", e.Truncate},
		{"delay", e.Delay > 0 || e.Jitter > 0},
		{"throttle", e.Throttle != nil},
		{"stale", e.Stale > 0},
		{"page_size", e.PageSize > 0},
		{"conflict", e.Conflict},
		{"provision", e.Provision != nil},
		{"pass", e.Pass},
	} {
		if kind.set {
			kinds = append(kinds, kind.name)
		}
	}
	return kinds
}

// Prevents reports whether the call must not reach its handler.
func (e *Effect) Prevents() bool {
	return (e.Error != nil || e.Disconnect || e.Throttle != nil) && !e.Commit
}

// Provisioning returns the course of the load balancer that the call creates, or nil for the usual one.
func (e *Effect) Provisioning() *call.Provisioning {
	if e.Provision == nil {
		return nil
	}
	return &call.Provisioning{Takes: e.Provision.Takes, Fails: e.Provision.Ends == "failed"}
}

// ShortenPages rewrites an input as if the client had asked for pages of at most PageSize.
func (e *Effect) ShortenPages(input any) {
	if e.PageSize == 0 {
		return
	}
	if size := pageSizeOf(input); size != nil && (*size == nil || **size > e.PageSize) {
		*size = new(e.PageSize)
	}
}

// pageSizeOf returns the member by which an input sets its page size, if it has one.
func pageSizeOf(input any) **int32 {
	for _, name := range []string{"PageSize", "Limit", "MaxResults", "MaxItems"} {
		if field := reflect.ValueOf(input).Elem().FieldByName(name); field.IsValid() {
			if size, ok := reflect.TypeAssert[**int32](field.Addr()); ok {
				return size
			}
		}
	}
	return nil
}
