package elbv2

import (
	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	gatewayListenerSetting = Rules.Add(rule.Rule{
		ID: "elbv2.listener.gateway-setting", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "A %s cannot be specified for gateway listeners",
		Source:  "https://github.com/terraform-aws-modules/terraform-aws-alb/pull/427",
	})
	listenerSettingMissing = Rules.Add(rule.Rule{
		ID: "elbv2.listener.setting-required", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "A listener %s must be specified",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/79f68733/rules/elbv2/pf-elbv2-listener-certificate-secure-listener/meta.yaml",
	})
	foreignProtocol = Rules.Add(rule.Rule{
		ID: "elbv2.listener.protocol", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Listener protocol '%s' must be one of '%s'",
		Source:  "https://github.com/alphagov/gsp/pull/351",
	})
	udpWithoutNAT = Rules.Add(rule.Rule{
		ID: "elbv2.listener.udp-dualstack", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The specified listener protocol '%s' is not supported on load balancers using the 'dualstack' IP address type " +
			"when 'EnablePrefixForIpv6SourceNat' is set to 'off'",
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-listener-udp-dualstack/meta.yaml",
	})
	quicConflict = Rules.Add(rule.Rule{
		ID: "elbv2.listener.quic", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "QUIC and TCP_QUIC listeners are not supported on load balancers with %s",
		Source:  "https://docs.amazonaws.cn/en_us/elasticloadbalancing/latest/network/create-listener.html",
	})
)

// checkProtocol refuses a protocol or a port that lb cannot listen on.
func (l *listener) checkProtocol(c *call.Context, lb *loadBalancer) {
	switch {
	case lb.isGateway() && l.Port != 0:
		c.Refuse(gatewayListenerSetting, "port")
	case lb.isGateway() && l.Protocol != "":
		c.Refuse(gatewayListenerSetting, "protocol")
	case lb.isGateway():
	case l.Port == 0:
		c.Refuse(listenerSettingMissing, "port")
	case l.Protocol == "":
		c.Refuse(listenerSettingMissing, "protocol")
	case lb.isApplication() && !isHTTP(l.Protocol):
		c.Refuse(foreignProtocol, l.Protocol, "HTTP, HTTPS")
	case lb.isNetwork() && (isHTTP(l.Protocol) || l.Protocol == api.ProtocolEnumGeneve):
		c.Refuse(foreignProtocol, l.Protocol, "TCP, QUIC, TCP_QUIC, UDP, TCP_UDP, TLS")
	}
	l.checkAddressType(c, lb)
	if isQUIC(l.Protocol) && len(lb.SecurityGroups) > 0 {
		c.Refuse(quicConflict, "security groups")
	}
	switch otherQUIC := l.amongSiblings(c, quicListeners) > 0; {
	case isQUIC(l.Protocol) && otherQUIC:
		c.Refuse(quicConflict, "another QUIC or TCP_QUIC listener")
	case isQUIC(l.Protocol) && l.amongSiblings(c, udpListeners) > 0, isUDP(l.Protocol) && otherQUIC:
		c.Refuse(quicConflict, "UDP or TCP_UDP listeners")
	}
}

func (l *listener) checkAddressType(c *call.Context, lb *loadBalancer) {
	switch {
	case !lb.isDualStack():
	case isQUIC(l.Protocol):
		c.Refuse(quicConflict, "the 'dualstack' IP address type")
	case isUDP(l.Protocol) && !lb.SourceNAT:
		c.Refuse(udpWithoutNAT, l.Protocol)
	}
}
