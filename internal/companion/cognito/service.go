// Package cognito is a slice of that service.
package cognito

import (
	"github.com/fakelb/fakelb/internal/service"
)

// Define returns the service.
func Define() service.Definition { return service.Definition{} }

// Directory answers for the service.
type Directory struct{}
