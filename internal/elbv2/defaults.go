package elbv2

import (
	api "github.com/fakelb/fakelb/internal/api/elbv2api"
)

// These let a copy of an account leave out the attributes that a resource gets anyway.

// DefaultLoadBalancerAttributes returns those that a load balancer like d starts with.
func DefaultLoadBalancerAttributes(d *api.LoadBalancer) map[string]string {
	lb := &loadBalancer{Type: d.Type, Scheme: d.Scheme, IPAddressType: cmp.Or(d.IpAddressType, api.IpAddressTypeIpv4)}
	return loadBalancerAttributes.complete(lb, nil)
}

// DefaultListenerAttributes returns those that a listener like d starts with.
func DefaultListenerAttributes(d *api.Listener) map[string]string {
	return listenerAttributes.complete(&listener{Protocol: d.Protocol}, nil)
}

// DefaultGroupAttributes returns those that a target group like d starts with.
func DefaultGroupAttributes(d *api.TargetGroup) map[string]string {
	return groupAttributes.complete(&targetGroup{groupSettings: groupSettings{TargetType: d.TargetType, Protocol: d.Protocol}}, nil)
}
