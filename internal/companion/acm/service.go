// Package acm emulates ACM certificates. A requested certificate is issued at once.
package acm

import (
	api "github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

// Service implements api.Handler.
type Service struct{}

// Define returns the service.
func Define() service.Definition {
	return service.Definition{API: api.Bind(&Service{}), Rules: &Rules, Tables: &Tables, Companion: true}
}
