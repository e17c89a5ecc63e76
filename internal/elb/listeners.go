package elb

import (
	"cmp"
	"math"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// protocol is one of the constants below, unless a rule is disabled.
type protocol string

const (
	protocolHTTP  protocol = "HTTP"
	protocolHTTPS protocol = "HTTPS"
	protocolTCP   protocol = "TCP"
	protocolSSL   protocol = "SSL"
)

func parseProtocol(s string) protocol { return protocol(strings.ToUpper(s)) }

func (p protocol) isKnown() bool  { return p.isHTTP() || p == protocolTCP || p == protocolSSL }
func (p protocol) isHTTP() bool   { return p == protocolHTTP || p == protocolHTTPS }
func (p protocol) isSecure() bool { return p == protocolHTTPS || p == protocolSSL }

// plain returns the protocol of the same layer that has no TLS.
func (p protocol) plain() protocol {
	if p.isHTTP() {
		return protocolHTTP
	}
	return protocolTCP
}

func isPort(n int32) bool { return n >= 1 && n <= math.MaxUint16 }

type listener struct {
	route
	PolicyNames []string `json:"policy_names,omitzero"`
}

// route is what a client gives of a listener, and what must match when it gives the listener again.
type route struct {
	Protocol         protocol `json:"protocol"`
	Port             int32    `json:"port"`
	InstanceProtocol protocol `json:"instance_protocol"`
	InstancePort     int32    `json:"instance_port"`
	Certificate      string   `json:"certificate,omitzero"`
}

var (
	unknownProtocol = Rules.Add(rule.Rule{
		ID: "elb.listener.protocol", Code: api.ErrUnsupportedProtocol, Evidence: rule.Documented,
		Message: "Protocol '%s' is not supported. It must be one of HTTP, HTTPS, TCP or SSL",
		Source:  apiReference + "API_Listener.html",
	})
	portRange = Rules.Add(rule.Rule{
		ID: "elb.listener.port", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "%s must be between 1 and 65535 inclusive",
		Source:  userGuide + "elb-listener-config.md",
	})
	mixedLayers = Rules.Add(rule.Rule{
		ID: "elb.listener.protocol-layers", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "Load balancer protocol %s and instance protocol %s must be at the same layer",
		Source:  apiReference + "API_Listener.html",
	})
	certificateRequired = Rules.Add(rule.Rule{
		ID: "elb.listener.certificate-required", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Secure Listeners need to specify a SSLCertificateId",
		Source:  "https://github.com/terraform-aws-modules/terraform-aws-elb/issues/24",
	})
	certificateNotFound = Rules.Add(rule.Rule{
		ID: "elb.listener.certificate-not-found", Code: api.ErrCertificateNotFound, Evidence: rule.Observed,
		Message: "Server Certificate not found for the key: %s",
		Inputs:  []string{"Listeners.SSLCertificateId,SSLCertificateId"},
		Source:  "https://github.com/hashicorp/terraform/issues/2540",
	})
	certificateNotIssued = Rules.Add(rule.Rule{
		ID: "elb.listener.certificate-not-issued", Code: api.ErrCertificateNotFound, Evidence: rule.Unverified,
		Message: "Server Certificate not found for the key: %s",
	})
	certificateOnPlainListener = Rules.Add(rule.Rule{
		ID: "elb.listener.certificate-not-secure", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Unverified,
		Message: "The listener on LoadBalancerPort %d is not an HTTPS or SSL listener",
	})
	duplicateListener = Rules.AddFixed(rule.Rule{
		ID: "elb.listener.duplicate", Code: api.ErrDuplicateListener, Evidence: rule.Observed,
		Message: "A listener already exists for %s with LoadBalancerPort %d, " +
			"but with a different InstancePort, Protocol, or SSLCertificateId",
		Inputs: []string{"LoadBalancerName", "Listeners.LoadBalancerPort"},
		Source: "https://github.com/hashicorp/terraform/issues/3301",
	})
	mixedSecurity = Rules.Add(rule.Rule{
		ID: "elb.listener.instance-port-security", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "Listeners can't talk to InstancePort %d with secure and insecure protocols at the same time",
		Source:  apiReference + "API_Listener.html",
	})
	tooManyListeners = Rules.Add(rule.Rule{
		ID: "elb.listener.quota", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "A load balancer cannot have more than %d listeners",
		Source:  userGuide + "elb-limits.md",
	})
	listenerNotFound = Rules.AddFixed(rule.Rule{
		ID: "elb.listener.not-found", Code: api.ErrListenerNotFound, Evidence: rule.Documented,
		Message: "Unable to find a listener on LoadBalancerPort %d for %s",
		Inputs:  []string{"LoadBalancerPort", "LoadBalancerName"},
		Source:  apiReference + "API_SetLoadBalancerPoliciesOfListener.html",
	})
)

func (s *Service) CreateLoadBalancerListeners(
	c *call.Context, in *api.CreateLoadBalancerListenersInput,
) (*api.CreateLoadBalancerListenersOutput, error) {
	return &api.CreateLoadBalancerListenersOutput{}, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		c.Tolerate(func(c *call.Context) {
			for _, l := range lb.Listeners {
				s.checkRoute(c, l.route)
			}
			lb.checkInstancePorts(c)
		})
		s.addListeners(c, lb, in.Listeners)
		lb.holdCertificates(c)
	})
}

// addListeners adds those of requested that lb does not have already.
func (s *Service) addListeners(c *call.Context, lb *loadBalancer, requested []api.Listener) {
	byPort := func(r *route) int32 { return r.Port }
	taken, lingering := list.Index(lb.routes(), byPort), list.Index(lb.lagging(c).routes(), byPort)
	had := len(lb.Listeners)
	for _, l := range call.UntilRefused(c, requested) {
		r := newRoute(l)
		s.checkRoute(c, r)
		if other := cmp.Or(taken[r.Port], lingering[r.Port]); other != nil && *other != r {
			c.Refuse(duplicateListener, lb.Name, r.Port)
		}
		if taken[r.Port] == nil {
			taken[r.Port] = &r
			lb.addListener(r)
		}
	}
	lb.checkInstancePorts(c)
	if limit := c.Limit(listenerQuota); len(lb.Listeners) > max(limit, had) {
		c.Refuse(tooManyListeners, limit)
	}
}

func newRoute(l api.Listener) route {
	front := parseProtocol(l.Protocol)
	return route{
		Protocol:         front,
		Port:             l.LoadBalancerPort,
		InstanceProtocol: cmp.Or(parseProtocol(opt.Value(l.InstanceProtocol)), front.plain()),
		InstancePort:     l.InstancePort,
		Certificate:      opt.Value(l.SSLCertificateId),
	}
}

func (s *Service) checkRoute(c *call.Context, r route) {
	for _, p := range [...]protocol{r.Protocol, r.InstanceProtocol} {
		if !p.isKnown() {
			c.Refuse(unknownProtocol, p)
		}
	}
	if !isPort(r.Port) {
		c.Refuse(portRange, "LoadBalancerPort")
	}
	if r.Protocol.isHTTP() != r.InstanceProtocol.isHTTP() {
		c.Refuse(mixedLayers, r.Protocol, r.InstanceProtocol)
	}
	switch {
	case !r.Protocol.isSecure():
	case r.Certificate == "":
		c.Refuse(certificateRequired)
	case !s.Certificates.Exists(c, r.Certificate):
		c.Refuse(certificateNotFound, r.Certificate)
	case !certificate.ValidationOf(c, r.Certificate).IsDone():
		c.Refuse(certificateNotIssued, r.Certificate)
	}
}

func (lb *loadBalancer) addListener(r route) {
	l := listener{route: r}
	if r.Protocol.isSecure() {
		l.PolicyNames = lb.adoptDefaultSSLPolicy()
	} else {
		l.Certificate = "" // AWS drops it, so that the same request is a duplicate the next time
	}
	lb.Listeners = append(lb.Listeners, l)
}

func (lb *loadBalancer) checkInstancePorts(c *call.Context) {
	secure := map[int32]bool{}
	for _, l := range lb.Listeners {
		if was, seen := secure[l.InstancePort]; seen && was != l.InstanceProtocol.isSecure() {
			c.Refuse(mixedSecurity, l.InstancePort)
		}
		secure[l.InstancePort] = l.InstanceProtocol.isSecure()
	}
}

func (s *Service) DeleteLoadBalancerListeners(
	c *call.Context, in *api.DeleteLoadBalancerListenersInput,
) (*api.DeleteLoadBalancerListenersOutput, error) {
	return &api.DeleteLoadBalancerListenersOutput{}, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		leaving := list.Set(in.LoadBalancerPorts)
		lb.Listeners = slices.DeleteFunc(lb.Listeners, func(l listener) bool { return leaving[l.Port] })
		lb.holdCertificates(c)
	})
}

func (s *Service) SetLoadBalancerListenerSSLCertificate(
	c *call.Context, in *api.SetLoadBalancerListenerSSLCertificateInput,
) (*api.SetLoadBalancerListenerSSLCertificateOutput, error) {
	return &api.SetLoadBalancerListenerSSLCertificateOutput{}, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		l := lb.listener(c, in.LoadBalancerPort)
		switch {
		case l == nil:
			return
		case !s.Certificates.Exists(c, in.SSLCertificateId):
			c.Refuse(certificateNotFound, in.SSLCertificateId)
		case !certificate.ValidationOf(c, in.SSLCertificateId).IsDone():
			c.Refuse(certificateNotIssued, in.SSLCertificateId)
		case !l.Protocol.isSecure():
			c.Refuse(certificateOnPlainListener, l.Port)
		}
		l.Certificate = in.SSLCertificateId
		lb.holdCertificates(c)
	})
}

// listener returns the listener on a port, or else refuses the call and returns nil.
func (lb *loadBalancer) listener(c *call.Context, port int32) *listener {
	i := slices.IndexFunc(lb.Listeners, func(l listener) bool { return l.Port == port })
	if i < 0 {
		c.Refuse(listenerNotFound, port, lb.Name)
		return nil
	}
	return &lb.Listeners[i]
}

func (lb *loadBalancer) routes() []route {
	return list.Map(lb.Listeners, func(l listener) route { return l.route })
}

// holdCertificates keeps ACM and IAM from deleting the certificates that the listeners now have.
func (lb *loadBalancer) holdCertificates(c *call.Context) {
	var arns []string
	for _, l := range lb.Listeners {
		if l.Certificate != "" {
			arns = append(arns, l.Certificate)
		}
	}
	certificate.Use(c, lb.arn(c), lb.arn(c), list.Distinct(arns))
}

func (l listener) describe() api.ListenerDescription {
	return api.ListenerDescription{
		Listener: &api.Listener{
			Protocol:         string(l.Protocol),
			LoadBalancerPort: l.Port,
			InstanceProtocol: (*string)(&l.InstanceProtocol),
			InstancePort:     l.InstancePort,
			SSLCertificateId: opt.NonZero(l.Certificate),
		},
		PolicyNames: opt.List(l.PolicyNames),
	}
}
