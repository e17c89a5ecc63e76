// Package lambda is a slice of that service.
package lambda

import (
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/neighbour"
)

// Define returns the service.
func Define(neighbour.Buckets) service.Definition { return service.Definition{} }

// Directory answers for the service.
type Directory struct{}
