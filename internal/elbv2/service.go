// Package elbv2 emulates Application, Network and Gateway Load Balancers.
package elbv2

import (
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

// Service implements elbv2api.Handler.
type Service struct {
	service.Directories
}

// Define returns the service.
func Define(d service.Directories) service.Definition {
	return service.Definition{API: elbv2api.Bind(&Service{d}), Rules: &Rules, Tables: &Tables, Tagged: tagged}
}
