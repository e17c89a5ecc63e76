// Package autoscaling is a slice of that service.
package autoscaling

import (
	"github.com/fakelb/fakelb/internal/service"
)

// Define returns the service.
func Define(service.Directories) service.Definition { return service.Definition{} }
