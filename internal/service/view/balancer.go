// Package view gives the load balancers of both ELB APIs one read-only shape, for the data plane and the console.
//
// A view is made from the records of one snapshot and may share their slices, so it must never be changed.
package view

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
)

// Kind is a type of load balancer.
type Kind string

// The kinds, named as in ELBv2.
const (
	Application Kind = "application"
	Network     Kind = "network"
	Gateway     Kind = "gateway"
	Classic     Kind = "classic"
)

// Ref identifies a load balancer, in any snapshot. Explanations show it as JSON.
type Ref struct {
	Name    string `json:"name"`
	Kind    Kind   `json:"type"`
	ARN     string `json:"arn"`
	DNSName string `json:"dns_name"`
	Account string `json:"account"`
	Region  string `json:"region"`
}

// Balancer is a load balancer of any kind.
type Balancer struct {
	Ref
	Scheme string
	// State is empty for a Classic Load Balancer, which has none.
	State string
	// Down says that State lets it take no traffic.
	Down  bool
	Zones []string
}

// Hosts returns the names, in lower case, under which traffic reaches a load balancer. It has none without a DNS name.
func Hosts(name, dnsName string) []string {
	if dnsName == "" {
		return nil
	}
	return []string{strings.ToLower(dnsName), strings.ToLower(name) + ".localhost"}
}

// NameIn reads an ARN that ends in NAME/ID, as that of an ELBv2 load balancer, a target group or a web ACL does.
func NameIn(arn string) string {
	return path.Base(path.Dir(arn))
}

// Protocol is that of a listener, a target group or a health check, in upper case.
type Protocol string

// IsHTTP reports whether p has requests, as opposed to bytes that are passed on.
func (p Protocol) IsHTTP() bool { return p == "HTTP" || p == "HTTPS" }

// IsTLS reports whether p runs over TLS.
func (p Protocol) IsTLS() bool { return p == "HTTPS" || p == "TLS" || p == "SSL" }

// Endpoint identifies a listener. That of a Classic Load Balancer has no ARN, and that of a Gateway Load Balancer nothing else.
type Endpoint struct {
	ARN      string
	Protocol Protocol
	Port     int32
}

func (e Endpoint) String() string {
	if e.Port == 0 {
		return string(e.Protocol)
	}
	return fmt.Sprint(e.Protocol, ":", e.Port)
}

// Listener is a listener with the settings that apply to its traffic, be they its own or its load balancer's.
type Listener struct {
	Endpoint
	Balancer Ref
	// Backend is where a Classic listener connects to. For the other kinds, the target groups say.
	Backend Endpoint

	SSLPolicy string
	// ClientAuth is nil without mutual TLS.
	ClientAuth *ClientAuth
	// ALPN holds the application protocols to offer in a TLS handshake, best first.
	ALPN        []string
	IdleTimeout time.Duration
	// KeepAlive is the age from which a client's connection ends with its next reply, or 0 for none.
	KeepAlive time.Duration
	Headers   Headers
	// DesyncMode is monitor, defensive or strictest, if the listener reads requests.
	DesyncMode string
	// SecurityGroups are the load balancer's.
	SecurityGroups []string
}

// Headers says what a listener does to the headers of requests and replies.
type Headers struct {
	ForwardedFor ForwardedFor
	// ClientPort adds the client's port to its address in X-Forwarded-For.
	ClientPort   bool
	PreserveHost bool
	// DropInvalid removes those whose names have other than letters, digits and hyphens.
	DropInvalid bool
	// TLSVersion and TLSCipherSuite name the headers that tell a target these, or are both empty.
	TLSVersion, TLSCipherSuite string
	// TLSKeyExchange tells a target the group of the key exchange.
	TLSKeyExchange bool

	// Server says that the load balancer names itself in its own replies.
	Server bool
	// Reply is set on every reply.
	Reply http.Header
}

// ForwardedFor is what becomes of X-Forwarded-For. Unless it is one of the constants, the client is appended.
type ForwardedFor string

// The modes, named as in the attribute routing.http.xff_header_processing.mode.
const (
	Preserve ForwardedFor = "preserve"
	Remove   ForwardedFor = "remove"
)
