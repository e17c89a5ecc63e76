package elb

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	desyncModeKey      = "elb.http.desyncmitigationmode"
	maxDrainingTimeout = 3600
	shortEmitInterval  = 5
	longEmitInterval   = 60
)

type attributes struct {
	CrossZone       bool      `json:"cross_zone"`
	IdleTimeout     int32     `json:"idle_timeout"`
	Draining        bool      `json:"draining"`
	DrainingTimeout int32     `json:"draining_timeout"`
	DesyncMode      string    `json:"desync_mode"`
	AccessLog       accessLog `json:"access_log"`
	// Unknown holds the additional attributes that fakelb lacks, which a fixture or a disabled rule let in.
	Unknown map[string]string `json:"unknown,omitzero"`
}

// accessLog has the fields of api.AccessLog in the same order, so that each converts to the other.
type accessLog struct {
	EmitInterval   *int32  `json:"emit_interval,omitzero"`
	Enabled        bool    `json:"enabled"`
	S3BucketName   *string `json:"bucket,omitzero"`
	S3BucketPrefix *string `json:"prefix,omitzero"`
}

func defaultAttributes() attributes {
	return attributes{IdleTimeout: 60, DrainingTimeout: 300, DesyncMode: "defensive"}
}

// DefaultAttributes returns those that a load balancer starts with, so that a copy of an account can leave them out.
func DefaultAttributes() *api.LoadBalancerAttributes {
	return new(defaultAttributes()).describe()
}

var (
	drainingTimeoutRange = Rules.Add(rule.Rule{
		ID: "elb.attribute.draining-timeout", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "ConnectionDraining Timeout must be between 1 and 3600 seconds",
		Source:  userGuide + "config-conn-drain.md",
	})
	bucketRequired = Rules.Add(rule.Rule{
		ID: "elb.attribute.access-log-bucket", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "S3Bucket name cannot be empty",
		Source:  "https://github.com/infrablocks/terraform-aws-ecs-load-balancer/issues/6",
	})
	reservedPrefix = Rules.Add(rule.Rule{
		ID: "elb.attribute.access-log-prefix", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "S3BucketPrefix cannot contain 'AWSLogs'",
		Source:  userGuide + "access-log-collection.md",
	})
	prefixCharacters = Rules.Add(rule.Rule{
		ID: "elb.attribute.access-log-prefix-characters", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "S3Bucket prefix can only contain combination of uppercase letters, lowercase letters, numbers, " +
			"periods (.), dashes (-), underscores (_) and slashes (/)",
		Source: "https://github.com/cloud-custodian/cloud-custodian/issues/4510",
	})
	emitInterval = Rules.Add(rule.Rule{
		ID: "elb.attribute.access-log-interval", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "EmitInterval must be either 5 or 60 minutes",
		Source:  apiReference + "API_AccessLog.html",
	})
	unknownAttribute = Rules.Add(rule.Rule{
		ID: "elb.attribute.unknown", Code: api.ErrLoadBalancerAttributeNotFound, Evidence: rule.Documented,
		Message: "The load balancer attribute '%s' does not exist",
		Source:  apiReference + "API_ModifyLoadBalancerAttributes.html",
	})
	desyncMode = Rules.Add(rule.Rule{
		ID: "elb.attribute.desync-mode", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "The value of '" + desyncModeKey + "' must be one of monitor, defensive or strictest, but was '%s'",
		Source:  apiReference + "API_AdditionalAttribute.html",
	})
)

func (s *Service) DescribeLoadBalancerAttributes(
	c *call.Context, in *api.DescribeLoadBalancerAttributesInput,
) (*api.DescribeLoadBalancerAttributesOutput, error) {
	lb, err := loadBalancers.Find(c, in.LoadBalancerName)
	if err != nil {
		return nil, err
	}
	return &api.DescribeLoadBalancerAttributesOutput{LoadBalancerAttributes: lb.Attributes.describe()}, nil
}

func (s *Service) ModifyLoadBalancerAttributes(
	c *call.Context, in *api.ModifyLoadBalancerAttributesInput,
) (*api.ModifyLoadBalancerAttributesOutput, error) {
	var out api.ModifyLoadBalancerAttributesOutput
	return &out, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		c.Tolerate(func(c *call.Context) { new(lb.Attributes.AccessLog).modify(c, lb.Attributes.AccessLog) })
		lb.Attributes.modify(c, &in.LoadBalancerAttributes)
		if in.LoadBalancerAttributes.AccessLog != nil && lb.Attributes.AccessLog.Enabled && !c.Existing() {
			s.startAccessLog(c, lb)
		}
		out.LoadBalancerName = &lb.Name
		out.LoadBalancerAttributes = onlySent(lb.Attributes.describe(), &in.LoadBalancerAttributes)
	})
}

func (a *attributes) modify(c *call.Context, sent *api.LoadBalancerAttributes) {
	if sent.CrossZoneLoadBalancing != nil {
		a.CrossZone = sent.CrossZoneLoadBalancing.Enabled
	}
	if sent.ConnectionSettings != nil {
		a.IdleTimeout = sent.ConnectionSettings.IdleTimeout
	}
	if sent.ConnectionDraining != nil {
		a.modifyDraining(c, sent.ConnectionDraining)
	}
	if sent.AccessLog != nil {
		a.AccessLog.modify(c, accessLog(*sent.AccessLog))
	}
	for _, extra := range sent.AdditionalAttributes {
		a.modifyAdditional(c, opt.Value(extra.Key), opt.Value(extra.Value))
	}
}

func (a *attributes) modifyAdditional(c *call.Context, key, value string) {
	if key == desyncModeKey {
		if a.DesyncMode = value; !slices.Contains([]string{"monitor", "defensive", "strictest"}, value) {
			c.Refuse(desyncMode, value)
		}
		return
	}
	if _, held := a.Unknown[key]; !held {
		c.Refuse(unknownAttribute, key)
	}
	if a.Unknown == nil {
		a.Unknown = map[string]string{}
	}
	a.Unknown[key] = value
}

// modifyDraining takes a new timeout only while draining is on, which is why Terraform sets it in two calls.
func (a *attributes) modifyDraining(c *call.Context, sent *api.ConnectionDraining) {
	if a.Draining = sent.Enabled; !a.Draining && !c.Existing() || sent.Timeout == nil {
		return
	}
	if a.DrainingTimeout = *sent.Timeout; a.DrainingTimeout < 1 || a.DrainingTimeout > maxDrainingTimeout {
		c.Refuse(drainingTimeoutRange)
	}
}

// modify replaces the settings if sent names a bucket. Otherwise they stay: logs can be switched off, but not removed.
func (l *accessLog) modify(c *call.Context, sent accessLog) {
	if sent.S3BucketName != nil {
		*l = accessLog{S3BucketName: sent.S3BucketName, EmitInterval: new(int32(longEmitInterval))}
	}
	l.Enabled = sent.Enabled
	l.S3BucketPrefix = cmp.Or(sent.S3BucketPrefix, l.S3BucketPrefix)
	l.EmitInterval = cmp.Or(sent.EmitInterval, l.EmitInterval)
	if opt.Value(l.S3BucketName) == "" && (l.Enabled || sent.S3BucketName != nil) {
		c.Refuse(bucketRequired)
	}
	if !l.Enabled {
		return
	}
	prefix := opt.Value(l.S3BucketPrefix)
	if !isPlain(prefix, "-._/") {
		c.Refuse(prefixCharacters)
	}
	if strings.Contains(prefix, "AWSLogs") {
		c.Refuse(reservedPrefix)
	}
	if minutes := opt.Or(l.EmitInterval, longEmitInterval); minutes != shortEmitInterval && minutes != longEmitInterval {
		c.Refuse(emitInterval)
	}
}

func (a *attributes) describe() *api.LoadBalancerAttributes {
	additional := []api.AdditionalAttribute{{Key: new(desyncModeKey), Value: &a.DesyncMode}}
	for _, key := range slices.Sorted(maps.Keys(a.Unknown)) {
		additional = append(additional, api.AdditionalAttribute{Key: &key, Value: new(a.Unknown[key])})
	}
	return &api.LoadBalancerAttributes{
		CrossZoneLoadBalancing: &api.CrossZoneLoadBalancing{Enabled: a.CrossZone},
		ConnectionSettings:     &api.ConnectionSettings{IdleTimeout: a.IdleTimeout},
		ConnectionDraining:     &api.ConnectionDraining{Enabled: a.Draining, Timeout: &a.DrainingTimeout},
		AccessLog:              (*api.AccessLog)(&a.AccessLog),
		AdditionalAttributes:   additional,
	}
}

// onlySent returns those groups of all that are in sent.
func onlySent(all, sent *api.LoadBalancerAttributes) *api.LoadBalancerAttributes {
	var kept api.LoadBalancerAttributes
	if sent.CrossZoneLoadBalancing != nil {
		kept.CrossZoneLoadBalancing = all.CrossZoneLoadBalancing
	}
	if sent.ConnectionSettings != nil {
		kept.ConnectionSettings = all.ConnectionSettings
	}
	if sent.ConnectionDraining != nil {
		kept.ConnectionDraining = all.ConnectionDraining
	}
	if sent.AccessLog != nil {
		kept.AccessLog = all.AccessLog
	}
	if len(sent.AdditionalAttributes) > 0 {
		kept.AdditionalAttributes = all.AdditionalAttributes
	}
	return &kept
}
