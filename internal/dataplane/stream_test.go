package dataplane_test

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/pires/go-proxyproto"

	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const database = "db.localhost:5432"

// newDatabase sets up the Network Load Balancer at database, and returns its group.
func (s *stage) newDatabase(addresses ...string) string {
	s.t.Helper()
	group := s.newGroup("db", "TCP", addresses...)
	s.forwardAll(s.newNLB("db"), 5432, group)
	return group
}

func TestConnectionsAreSpreadUnlessTheSourceSticks(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, echo(ipA))
	s.streamBackEnd(ipB, echo(ipB))
	group := s.newDatabase(ipA, ipB)

	first, second := s.connect(database), s.connect(database)
	reached := first.say("")
	assert.Equal(t, second.say("") == reached, false)
	assert.Equal(t, first.say(""), reached)

	s.set(group, "stickiness.enabled", "true")
	assert.Equal(t, s.connect(database).say(""), s.connect(database).say(""))
}

func TestConnectionsFollowTheWeights(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, echo(ipA))
	s.streamBackEnd(ipB, echo(ipB))
	s.newListener(s.newNLB("db"), 5432, split(s.newGroup("blue", "TCP", ipA), 3, s.newGroup("green", "TCP", ipB), 1))
	counts := map[string]int{}
	for range 4 {
		counts[s.connect(database).say("")]++
	}
	assert.Equal(t, counts, map[string]int{ipA: 3, ipB: 1})
}

func TestATLSListenerDecrypts(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, echo("got "))
	lb := s.newNLB("db")
	s.forwardAll(lb, 443, s.newGroup("db", "TCP", ipA))
	assert.Equal(t, s.connect(*lb.DNSName+":443").secure("").say("by CONNECT"), "got by CONNECT")
	assert.Equal(t, s.open().secure(*lb.DNSName).say("by server name"), "got by server name")
}

func TestATLSListenerFollowsItsALPNPolicy(t *testing.T) {
	s := onLoopback(t)
	listener := s.newListener(s.newNLB("db"), 443, forward(s.newGroup("db", "TLS")))
	for policy, want := range map[string]string{"HTTP2Preferred": "h2", "HTTP2Optional": "http/1.1", "None": ""} {
		testkit.OK(s.elbv2.ModifyListener(s.ctx, &elbv2.ModifyListenerInput{ListenerArn: &listener, AlpnPolicy: []string{policy}}))(t)
		secured := s.connect("db.localhost:443").secure("", "h2", "http/1.1").Conn.(*tls.Conn)
		assert.Equal(t, secured.Handshake(), nil)
		assert.Equal(t, secured.ConnectionState().NegotiatedProtocol, want)
	}
}

func TestATCPListenerLeavesTLSToTheTarget(t *testing.T) {
	s := onLoopback(t)
	s.secureBackEnd(ipA, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.TLS.ServerName, r.Header["X-Forwarded-For"])
	})
	s.newDatabase(ipA)
	assert.Equal(t, s.get("https://"+database).summary(), "200 db.localhost[]")
}

func TestAHalfClosedConnectionStillGetsItsAnswer(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, func(c net.Conn) {
		n, _ := io.Copy(io.Discard, c)
		fmt.Fprintln(c, n, "bytes")
	})
	s.newDatabase(ipA)
	w := s.open()
	w.write("CONNECT " + database + " HTTP/1.1\r\nHost: " + database + "\r\n\r\nearly")
	assert.Equal(t, w.line()+w.line(), "HTTP/1.1 200 Connection established")
	w.write(" and late")
	assert.Equal(t, w.Conn.(*net.TCPConn).CloseWrite(), nil)
	assert.Equal(t, w.line(), "14 bytes")
}

func TestProxyProtocolVersion2(t *testing.T) {
	s := onLoopback(t)
	s.streamBackEnd(ipA, func(c net.Conn) {
		if header, err := proxyproto.Read(bufio.NewReader(c)); err == nil {
			fmt.Fprintln(c, header.Version, header.SourceAddr, header.DestinationAddr)
		}
	})
	s.set(s.newDatabase(ipA), "proxy_protocol_v2.enabled", "true")
	w := s.connect(database)
	assert.Equal(t, w.line(), fmt.Sprint("2 ", w.LocalAddr(), " 127.0.0.1:5432"))
}

func TestAnApplicationLoadBalancerAsATarget(t *testing.T) {
	s := onLoopback(t)
	inner, outer := s.newALB(), s.newNLB("edge")
	for _, port := range []int32{80, 443} {
		s.newListener(inner, port, respond("200", fmt.Sprint("inner ", port)))
		s.newListener(outer, 8000+port, forward(s.createGroup(elbv2.CreateTargetGroupInput{
			Name: new(fmt.Sprint("alb-", port)), Protocol: "TCP", Port: &port, TargetType: types.TargetTypeEnumAlb,
		}, *inner.LoadBalancerArn)))
	}
	assert.Equal(t, s.get("http://edge.localhost:8080").summary(), "200 inner 80")
	assert.Equal(t, s.connect("edge.localhost:8080").request("GET / HTTP/1.1", "Host: shop.test").summary(), "200 inner 80")
	assert.Equal(t, s.get("https://edge.localhost:8443").summary(), "200 inner 443")
	assert.Equal(t, s.dials(), nil)
}

func TestALoadBalancerCannotBeItsOwnTarget(t *testing.T) {
	s := onLoopback(t, testkit.Disable("elbv2.attachment.protocol"), testkit.Disable("elbv2.attachment.protocol-version"))
	lb := s.newALB()
	listener := s.newListener(lb, 80, respond("200", ""))
	s.newRule(listener, 1, path("/"), forward(s.createGroup(elbv2.CreateTargetGroupInput{
		Name: new("itself"), Protocol: "TCP", Port: new(int32(80)), TargetType: types.TargetTypeEnumAlb,
	}, *lb.LoadBalancerArn)))
	assert.Equal(t, s.get(site).summary(), "502 only a Network Load Balancer can have another as its target")
}

func TestUDPIsNotCarried(t *testing.T) {
	s := onLoopback(t)
	testkit.OK(s.elbv2.CreateListener(s.ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: s.newNLB("dns").LoadBalancerArn, Protocol: "UDP", Port: new(int32(53)),
		DefaultActions: []types.Action{forward(s.newGroup("dns", "UDP"))},
	}))(t)
	assert.Equal(t, s.open().request("CONNECT dns.localhost:53 HTTP/1.1", "Host: dns.localhost:53").summary(),
		"421 fakelb: load balancer dns has no listener for TCP port 53; its listeners are [UDP:53]")
}

func TestWhenAConnectionIsCut(t *testing.T) {
	const idleTimeout = 350 * time.Second
	deregister := func(s *stage, group string) { s.deregister(group, ipA) }
	sicken := func(s *stage, _ string) { s.setHealth(ipA, health.Unhealthy) }
	for name, c := range map[string]struct {
		attribute, value string
		event            func(s *stage, group string)
		after            time.Duration
	}{
		"deregistered, and kept": {"deregistration_delay.connection_termination.enabled", "false", deregister, idleTimeout},
		"deregistered":           {"deregistration_delay.connection_termination.enabled", "true", deregister, 300 * time.Second},
		"unhealthy, and kept":    {"target_health_state.unhealthy.connection_termination.enabled", "false", sicken, idleTimeout},
		"unhealthy":              {"target_health_state.unhealthy.connection_termination.enabled", "true", sicken, 0},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T, s *stage) {
				s.streamBackEnd(ipA, echo(""))
				group := s.newDatabase(ipA, ipB)
				s.set(group, c.attribute, c.value)
				w := s.connect(database)
				assert.Equal(t, w.say("hello"), "hello")
				c.event(s, group)
				takes(t, c.after, func() { assert.Equal(t, w.line(), "closed") })
			})
		})
	}
}
