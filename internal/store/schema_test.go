package store_test

import (
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

func TestEveryTableOfResourcesIsCalledSomething(t *testing.T) {
	if unnamed := testkit.New(t).Running().Engine.Store.Unnamed(); len(unnamed) > 0 {
		t.Errorf("the journal would hide the changes to %v", unnamed)
	}
}
