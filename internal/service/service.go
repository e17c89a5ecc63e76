// Package service says what a service is to the rest of fakelb. The packages below it are what one is written with.
package service

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Definition is all that the server knows of a service. Each service has a Define function that returns one.
type Definition struct {
	// API is nil for a package that only declares rules or tables on behalf of several services.
	API *call.API
	// Rules and Tables are nil if there are none.
	Rules  *rule.Catalog
	Tables *store.Schema
	// Tagged are the types of resource that the tagging API finds.
	Tagged []resource.TagSource
	// Companion marks a slice of a service, with only the operations that load balancers and web ACLs need.
	Companion bool
	// KeepsFromUpstream, if set, picks the calls that a companion answers itself even when an upstream emulator replaces it.
	// It gets a snapshot, and a pointer to the input.
	KeepsFromUpstream func(c *call.Context, op *call.Operation, input any) bool
}

// Directories are what load balancers and web ACLs learn from outside their own service.
type Directories struct {
	Network      network.Directory
	Certificates certificate.Directory
	Health       health.Source
	Buckets      neighbour.Buckets
	Functions    neighbour.Functions
	UserPools    neighbour.UserPools
	Stages       neighbour.Stages
	Streams      neighbour.Streams
	LogGroups    neighbour.LogGroups
}
