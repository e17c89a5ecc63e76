package resource_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestPagesHoldEachItemOnceInOrder(t *testing.T) {
	items := []string{"d", "b", "", "c/ü", "a"}
	for size, want := range map[int32]string{1: "[[] [A] [B] [C/Ü] [D]]", 2: "[[ A] [B C/Ü] [D]]", 5: "[[ A B C/Ü D]]"} {
		var pages [][]string
		for marker := new(""); marker != nil; {
			var page []string
			page, marker = resource.Cut(resource.PageAt(new(call.Context), marker, &size), items, strings.ToUpper)
			pages = append(pages, page)
		}
		if got := strings.ToUpper(fmt.Sprint(pages)); got != want {
			t.Errorf("size %d: got %s, want %s", size, got, want)
		}
	}
	if slices.IsSorted(items) {
		t.Error("the caller's list, which may belong to a stored record, was sorted")
	}
}

func TestEachPagingHasItsOwnSizeAndMarkers(t *testing.T) {
	items := make([]string, 401)
	for i := range items {
		items[i] = fmt.Sprintf("%03d", i)
	}
	c := new(call.Context)
	for _, tc := range []struct {
		page   resource.Page
		size   int
		marker *string
	}{
		{resource.PageAt(c, nil, nil), 400, new("ZnJvbTo0MDA")}, // "from:400"
		{(&resource.Paging{}).At(c, nil, nil), 401, nil},
		{(&resource.Paging{}).At(c, nil, new(int32(2))), 2, new("MDAy")}, // "002"
		{(&resource.Paging{Size: 100, LastKey: true}).At(c, new("009"), nil), 100, new("109")},
	} {
		page, marker := resource.Cut(tc.page, items, strings.ToUpper)
		assert.Equal(t, len(page), tc.size)
		assert.Equal(t, marker, tc.marker)
	}
}

func TestAMarkerOfAnotherFormIsRefused(t *testing.T) {
	for _, marker := range []string{"not base64", "MDAy"} {
		newAccount(t).want("The marker '"+marker+"' is not valid", func(c *call.Context) error {
			resource.PageAt(c, &marker, nil)
			return c.Err()
		})
	}
}
