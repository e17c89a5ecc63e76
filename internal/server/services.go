package server

import (
	"github.com/fakelb/fakelb/internal/api/acmapi"
	"github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/api/logsapi"
	"github.com/fakelb/fakelb/internal/api/ssmapi"
	"github.com/fakelb/fakelb/internal/api/stsapi"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/companion/acm"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/companion/iam"
	"github.com/fakelb/fakelb/internal/companion/logs"
	"github.com/fakelb/fakelb/internal/companion/ssm"
	"github.com/fakelb/fakelb/internal/companion/sts"
	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/elb"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/network"
	"github.com/fakelb/fakelb/internal/service/page"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// Rules returns the rules and quotas of every service.
func Rules() *rule.Catalog {
	return rule.Join(
		&requestRules, &page.Rules, &elbv2.Rules, &elb.Rules, &wafv2.Rules,
		&ec2.Rules, &acm.Rules, &iam.Rules, &logs.Rules, &ssm.Rules, &sts.Rules, &upstream.Rules,
	)
}

func schemas() []*store.Schema {
	return []*store.Schema{
		&elbv2.Tables, &elb.Tables, &wafv2.Tables,
		&ec2.Tables, &acm.Tables, &iam.Tables, &logs.Tables, &certificate.Tables, &fixture.Tables, &upstream.Tables,
	}
}

// surroundings are what the services learn from outside themselves.
type surroundings struct {
	network      network.Directory
	certificates certificate.Directory
	health       health.Source
	wafTraffic   wafv2.Traffic
}

// APIs returns every API for its names and types alone: its handlers have no surroundings.
func APIs() []*call.API {
	return append(newServices(surroundings{}).apis(), companionAPIs()...)
}

// mainAPIs is how many of a server's APIs, the first ones, are not companions.
const mainAPIs = 3

// services are the three that fakelb is for.
type services struct {
	elbv2 *elbv2.Service
	elb   *elb.Service
	wafv2 *wafv2.Service
}

func newServices(around surroundings) services {
	return services{
		elbv2: &elbv2.Service{Network: around.network, Certificates: around.certificates, Health: around.health},
		elb:   &elb.Service{Network: around.network, Certificates: around.certificates, Health: around.health},
		wafv2: &wafv2.Service{Traffic: around.wafTraffic, HasLogGroup: logs.HasGroup},
	}
}

// apis are those that the server answers even if it has an upstream.
func (s services) apis() []*call.API {
	waf := wafv2api.Bind(s.wafv2)
	waf.Contend = wafv2.Contend
	return []*call.API{elbv2api.Bind(s.elbv2), elbapi.Bind(s.elb), waf, stsapi.Bind(&sts.Service{})}
}

// companionAPIs are the slices of other services that load balancers cannot be used without.
func companionAPIs() []*call.API {
	return []*call.API{
		ec2.API(), acmapi.Bind(&acm.Service{}), iamapi.Bind(&iam.Service{}),
		logsapi.Bind(&logs.Service{}), ssmapi.Bind(&ssm.Service{}),
	}
}
