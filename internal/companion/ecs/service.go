// Package ecs is a slice of that service.
package ecs

import (
	"github.com/fakelb/fakelb/internal/service"
)

// Define returns the service.
func Define(service.Directories) service.Definition { return service.Definition{} }
