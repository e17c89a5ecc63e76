// Package route53 is a slice of that service.
package route53

import (
	"github.com/fakelb/fakelb/internal/service"
)

// Define returns the service.
func Define() service.Definition { return service.Definition{} }
