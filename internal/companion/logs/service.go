// Package logs emulates CloudWatch Logs' log groups, as destinations for WAF's logs. They hold no events.
package logs

import (
	api "github.com/fakelb/fakelb/internal/api/logsapi"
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
