package apigateway

import (
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

// childKey is the key of an API's resource, deployment or stage.
func childKey(apiID, name string) string {
	return apiID + "/" + name
}

// keyIn is childKey for a request's identifiers. It refuses the call if there is no such API, which comes before any other not-found.
func keyIn(c *call.Context, apiID, name string) string {
	_, _ = restAPIs.Find(c, apiID) // the call keeps the refusal
	return childKey(apiID, name)
}

func childrenOf[T any](c *call.Context, kind *resource.Kind[T], apiID string) []*T {
	return kind.AllUnder(c, childKey(apiID, ""), nil)
}

// newChildID returns an ID as short as AWS's, which is short enough to be taken now and then.
func newChildID[T any](c *call.Context, kind *resource.Kind[T], apiID string) string {
	taken := func(childID string) bool { return kind.Has(c, childKey(apiID, childID)) }
	childID := resource.IDForm{}.Claim(c, taken)
	for childID == "" || taken(childID) {
		childID = id.Hex(6)
	}
	return childID
}
