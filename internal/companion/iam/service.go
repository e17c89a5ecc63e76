// Package iam emulates IAM's server certificates.
package iam

import (
	api "github.com/fakelb/fakelb/internal/api/iamapi"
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
