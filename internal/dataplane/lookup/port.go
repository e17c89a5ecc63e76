package lookup

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/fakelb/fakelb/internal/service/view"
)

// PortChoice says which of a load balancer's listeners is meant.
type PortChoice struct {
	Port int32
	// OrDefault stands, if no listener has Port, for the one on the lowest port among those that agree with TLS.
	// One that reads requests goes before one that passes bytes.
	OrDefault bool
	TLS       bool
}

// PortOf returns the choice that a URL makes.
func PortOf(u *url.URL, secure bool) (PortChoice, error) {
	usual := "80"
	if secure {
		usual = "443"
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usual), 10, 16)
	if err != nil {
		return PortChoice{}, fmt.Errorf("%.20q is not a port", u.Port())
	}
	return PortChoice{Port: int32(port), TLS: secure}, nil
}

// Direct allows for a client that connects straight to the traffic port, and so names that port whichever listener it wants.
func (c PortChoice) Direct(trafficPort net.Addr) PortChoice {
	if own, ok := trafficPort.(*net.TCPAddr); !ok || own.Port != int(c.Port) {
		return c
	}
	if c.OrDefault = true; c.TLS {
		c.Port = 443 // as in the handshake, which has no port to go by
	}
	return c
}

// among returns the endpoint that is meant, of those that are in the order of their ports.
func (c PortChoice) among(endpoints []view.Endpoint) (view.Endpoint, bool) {
	exact := func(e view.Endpoint) bool { return e.Port == c.Port }
	standIn := func(e view.Endpoint) bool { return c.OrDefault && e.Protocol.IsTLS() == c.TLS }
	httpStandIn := func(e view.Endpoint) bool { return standIn(e) && e.Protocol.IsHTTP() }
	for _, suits := range [...]func(view.Endpoint) bool{exact, httpStandIn, standIn} {
		for _, e := range endpoints {
			if e.Protocol != "UDP" && e.Protocol != "QUIC" && suits(e) {
				return e, true
			}
		}
	}
	return view.Endpoint{}, false
}
