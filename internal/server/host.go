package server

import (
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"
)

const serviceLookUpTimeout = 2 * time.Second

// exampleDomains are the top-level domains that stand for public ones in documents and tests.
var exampleDomains = []string{"example", "invalid", "test"}

// hostPolicy says by which names the server may be addressed. A web page whose owner points its name at this machine
// (DNS rebinding) is of the server's own origin to the browser, and only the Host header gives it away. So a name that
// anyone could register is refused. Addresses, and the names that Compose, GitLab and Kubernetes give, are not such.
type hostPolicy struct {
	// allowed are admitted with their subdomains, which S3 uses for buckets and accounts.
	allowed []string
	// lookUp is the resolver of the Kubernetes cluster that the server is in, or nil.
	lookUp   func(ctx context.Context, name string) ([]string, error)
	services sync.Map // the names that lookUp has found
}

func (p *hostPolicy) admits(ctx context.Context, host string) bool {
	name := hostName(host)
	if net.ParseIP(name) != nil || !isPublicName(name) {
		return true
	}
	isAllowed := func(allowed string) bool { return strings.HasSuffix("."+name, "."+hostName(allowed)) }
	return slices.ContainsFunc(p.allowed, isAllowed) || p.isService(ctx, name)
}

// isService recognises SERVICE.NAMESPACE where the namespace is also a top-level domain, as ci, dev and qa are.
func (p *hostPolicy) isService(ctx context.Context, name string) bool {
	if p.lookUp == nil || strings.Count(name, ".") != 1 {
		return false
	}
	if _, found := p.services.Load(name); found {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, serviceLookUpTimeout)
	defer cancel()
	if _, err := p.lookUp(ctx, name+".svc"); err != nil {
		return false
	}
	p.services.Store(name, true)
	return true
}

func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

func isPublicName(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 {
		return false
	}
	topLevel := name[dot+1:]
	_, public := publicsuffix.PublicSuffix("any." + topLevel)
	return public || slices.Contains(exampleDomains, topLevel)
}
