package fault

import (
	"cmp"
	"reflect"
)

// PageSizeEffect rewrites an input as if the client had asked for pages of at most this size.
type PageSizeEffect struct {
	PageSize int32 `yaml:"page_size,omitempty"`
}

func (PageSizeEffect) name() string { return "page_size" }

func (e PageSizeEffect) check(in checking) error {
	hasPages := func(r reach) bool { return pageSizeOf(r.op.NewInput()) != nil }
	return cmp.Or(
		require(e.PageSize > 0, "page_size", "must be at least 1"),
		require(in.reaches(hasPages), "page_size", "has no use here: no matching operation has pages"),
	)
}

func (e PageSizeEffect) apply(f *Firing) {
	if size := pageSizeOf(f.call.Input); size != nil && (*size == nil || **size > e.PageSize) {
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
