// Package elbv2 emulates Application, Network and Gateway Load Balancers.
package elbv2

import (
	"sync"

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

	groupDefaults sync.Map // groupSettings → attributes, which never change
}

// Define returns the service.
func Define(d service.Directories) service.Definition {
	return service.Definition{API: elbv2api.Bind(&Service{Directories: d}), Rules: &Rules, Tables: &Tables, Tagged: tagged}
}
