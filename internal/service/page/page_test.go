package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/service/call"
)

func TestPagesHoldEachItemOnceInOrder(t *testing.T) {
	items := []string{"d", "b", "", "c/ü", "a"}
	for size, want := range map[int32]string{1: "[[] [A] [B] [C/Ü] [D]]", 2: "[[ A] [B C/Ü] [D]]", 5: "[[ A B C/Ü D]]"} {
		var pages [][]string
		for marker := new(""); marker != nil; {
			var page []string
			page, marker = List(new(call.Context), items, strings.ToUpper, marker, &size)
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

func TestAPageHas400ItemsUnlessAskedOtherwise(t *testing.T) {
	items := make([]int, 401)
	for i := range items {
		items[i] = i
	}
	page, next := List(new(call.Context), items, func(i int) string { return fmt.Sprintf("%03d", i) }, nil, nil)
	if len(page) != 400 || next == nil {
		t.Errorf("got %d items and the marker %v", len(page), next)
	}
}
