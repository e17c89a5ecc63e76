package wafv2_test

import (
	"testing"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// BenchmarkGetWebACL runs the handler that tools/bench measures, without HTTP or a disk.
func BenchmarkGetWebACL(b *testing.B) {
	e, s := &engine.Engine{Store: store.InMemory(&wafv2.Tables)}, new(wafv2.Service)
	by := engine.Caller{Account: testkit.Account, Region: testkit.Region}
	var created *api.CreateWebACLOutput
	if _, err := e.Update(b.Context(), by, func(c *call.Context) (err error) {
		allow := api.DefaultAction{Allow: &api.AllowAction{}}
		created, err = s.CreateWebACL(c, &api.CreateWebACLInput{Name: "web", Scope: api.ScopeRegional, DefaultAction: allow})
		return err
	}); err != nil {
		b.Fatal(err)
	}

	in := &api.GetWebACLInput{Scope: api.ScopeRegional, Name: created.Summary.Name, Id: created.Summary.Id}
	b.ReportAllocs()
	for b.Loop() {
		if err := e.View(b.Context(), by, func(c *call.Context) error { return testkit.Err(s.GetWebACL(c, in)) }); err != nil {
			b.Fatal(err)
		}
	}
}
