package targets

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
)

// maxIdle bounds the idle connections to all targets together, and so the file descriptors that they hold.
const maxIdle = 512

// Pool keeps connections to targets alive. An http.Transport would not do, since it sends a request again if a connection
// that it has used before fails. A load balancer answers 502.
type Pool struct {
	ctx   context.Context
	table *Table

	mu    sync.Mutex
	idle  map[route][]*http.ClientConn // the latest last
	count int
}

// route is what the connections that can stand for each other share. A change of mapping makes it another.
type route struct {
	balancer, address string
	target            Selector
	tls, http2        bool
	idleTimeout       time.Duration
}

// NewPool returns a pool whose connections last no longer than ctx.
func NewPool(ctx context.Context, table *Table) *Pool {
	return &Pool{ctx: ctx, table: table, idle: map[route][]*http.ClientConn{}}
}

// Lease is an http.RoundTripper for one request, whatever its URL's host. End must follow.
type Lease struct {
	pool  *Pool
	link  Link
	route route
	conn  *http.ClientConn
}

// Lease returns the way to a target from the load balancer with an ARN. If that is empty, the connection is not shared.
func (p *Pool) Lease(balancer string, link Link) *Lease {
	address, _ := p.table.Address(link.Target)
	return &Lease{pool: p, link: link, route: route{balancer, address, link.Target, link.TLS, link.HTTP2, link.IdleTimeout}}
}

// RoundTrip sends the request on an idle connection, or else on a new one.
func (l *Lease) RoundTrip(r *http.Request) (_ *http.Response, err error) {
	for l.conn = l.pool.take(l.route); l.conn != nil && l.conn.Reserve() != nil; l.conn = l.pool.take(l.route) {
		l.conn.Close()
	}
	if l.conn == nil {
		if l.conn, err = l.pool.dial(l.route, l.link); err != nil {
			return nil, err
		}
	}
	return l.conn.RoundTrip(r)
}

// End gives the connection back, or closes it if keep is false or the exchange was cut short.
func (l *Lease) End(keep bool) {
	switch {
	case l.conn == nil:
	case !keep || l.route.balancer == "" || l.conn.Available() == 0:
		l.conn.Close()
	default:
		if evicted := l.pool.put(l.route, l.conn); evicted != nil {
			evicted.Close()
		}
	}
}

func (p *Pool) dial(to route, link Link) (*http.ClientConn, error) {
	conn, err := p.table.DialHTTP(p.ctx, link)
	if err != nil {
		return nil, err
	}
	conn.SetStateHook(func(conn *http.ClientConn) {
		if conn.Err() != nil { // the target has closed it, or the idle timeout has
			p.forget(to, conn)
		}
	})
	return conn, nil
}

func (p *Pool) take(to route) *http.ClientConn {
	p.mu.Lock()
	defer p.mu.Unlock()
	conns := p.idle[to]
	if len(conns) == 0 {
		return nil
	}
	latest := conns[len(conns)-1]
	p.remove(to, len(conns)-1)
	return latest
}

// put makes room at the cost of any other connection, so that no load balancer can hold all of the pool for good.
func (p *Pool) put(to route, conn *http.ClientConn) (evicted *http.ClientConn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.count >= maxIdle {
		for other, conns := range p.idle {
			evicted = conns[0]
			p.remove(other, 0)
			break
		}
	}
	p.idle[to] = append(p.idle[to], conn)
	p.count++
	return evicted
}

func (p *Pool) forget(to route, conn *http.ClientConn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.idle[to], conn); i >= 0 {
		p.remove(to, i)
	}
}

// remove needs p.mu.
func (p *Pool) remove(to route, i int) {
	if p.count--; len(p.idle[to]) == 1 {
		delete(p.idle, to)
	} else {
		p.idle[to] = slices.Delete(p.idle[to], i, i+1)
	}
}
