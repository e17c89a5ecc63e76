// Package elb emulates Classic Load Balancers.
package elb

import (
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

// Service implements elbapi.Handler.
type Service struct {
	Network      network.Directory
	Certificates certificate.Directory
	Health       health.Source
}
