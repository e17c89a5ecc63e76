package app

import (
	"slices"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/companion/acm"
	"github.com/fakelb/fakelb/internal/companion/apigateway"
	"github.com/fakelb/fakelb/internal/companion/autoscaling"
	"github.com/fakelb/fakelb/internal/companion/cognito"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/companion/ecs"
	"github.com/fakelb/fakelb/internal/companion/firehose"
	"github.com/fakelb/fakelb/internal/companion/iam"
	"github.com/fakelb/fakelb/internal/companion/lambda"
	"github.com/fakelb/fakelb/internal/companion/logs"
	"github.com/fakelb/fakelb/internal/companion/route53"
	"github.com/fakelb/fakelb/internal/companion/s3"
	"github.com/fakelb/fakelb/internal/companion/shield"
	"github.com/fakelb/fakelb/internal/companion/ssm"
	"github.com/fakelb/fakelb/internal/companion/sts"
	"github.com/fakelb/fakelb/internal/companion/tagging"
	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// services is the one list of them.
func services(d service.Directories, traffic wafv2.Traffic) []service.Definition {
	all := []service.Definition{
		elbv2.Define(d),
		elb.Define(d),
		wafv2.Define(&wafv2.Service{Directories: d, Traffic: traffic}),

		sts.Define(iam.Directory{}),
		autoscaling.Watch(ec2.Define(), d),
		acm.Define(route53.Directory{}),
		iam.Define(),
		logs.Define(),
		ssm.Define(),
		s3.Define(),
		s3.DefineControl(),
		route53.Define(d.Network),
		lambda.Define(d, iam.Directory{}),
		autoscaling.Define(d),
		ecs.Define(d),
		firehose.Define(),
		cognito.Define(),
		apigateway.Define(),
		shield.Define(),

		// What is declared on behalf of several services.
		{Rules: &server.Rules},
		{Rules: &resource.Rules},
		{Tables: &certificate.Tables},
		{Tables: &neighbour.Tables},
		{Tables: &fixture.Tables},
		{Tables: &call.Tables},
		{Rules: &upstream.Rules, Tables: &upstream.Tables},
	}
	return append(all, tagging.Define(all))
}

// ownDirectories are those of a server that has no upstream.
func ownDirectories() service.Directories {
	return service.Directories{
		Network: ec2.Directory{}, Certificates: certificate.Local{}, Buckets: s3.Directory{}, Functions: lambda.Directory{},
		UserPools: cognito.Directory{}, Stages: apigateway.Directory{}, Streams: firehose.Directory{}, LogGroups: logs.Directory{},
	}
}

// APIs returns every API for its names and types alone: its handlers have no directories to ask.
func APIs() []*call.API {
	return collect(services(service.Directories{}, nil), apiOf)
}

// Rules returns the rules and quotas of every service.
func Rules() *rule.Catalog {
	return rule.Join(collect(services(service.Directories{}, nil), rulesOf)...)
}

func withAPI(all []service.Definition) []service.Definition {
	return slices.DeleteFunc(slices.Clone(all), func(d service.Definition) bool { return d.API == nil })
}

func apiOf(d service.Definition) *call.API        { return d.API }
func rulesOf(d service.Definition) *rule.Catalog  { return d.Rules }
func tablesOf(d service.Definition) *store.Schema { return d.Tables }

// collect returns one part of each definition that has it.
func collect[T any](all []service.Definition, part func(service.Definition) *T) []*T {
	return slices.DeleteFunc(list.Map(all, part), func(p *T) bool { return p == nil })
}
