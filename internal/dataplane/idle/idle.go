// Package idle closes connections on which nothing moves.
package idle

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// ErrTimeout is what reads and writes return once a Conn has closed itself for being idle.
var ErrTimeout = errors.New("the idle timeout has passed")

// Conn closes itself when no byte has passed in either direction for a while, or when a context ends.
// It sets no deadlines, so those of its user stay in force.
type Conn struct {
	net.Conn
	timeout  atomic.Int64
	timer    *time.Timer
	timedOut atomic.Bool
	unbind   func() bool
}

// Watch takes charge of conn.
func Watch(ctx context.Context, conn net.Conn, timeout time.Duration) *Conn {
	c := &Conn{Conn: conn}
	c.timeout.Store(int64(timeout))
	c.timer = time.AfterFunc(timeout, func() {
		c.timedOut.Store(true)
		conn.Close()
	})
	c.unbind = context.AfterFunc(ctx, func() {
		c.timer.Stop()
		conn.Close()
	})
	return c
}

// SetTimeout changes the timeout, and counts it from now.
func (c *Conn) SetTimeout(timeout time.Duration) {
	c.timeout.Store(int64(timeout))
	c.timer.Reset(timeout)
}

func (c *Conn) Read(p []byte) (int, error) {
	return c.moved(c.Conn.Read(p))
}

func (c *Conn) Write(p []byte) (int, error) {
	return c.moved(c.Conn.Write(p))
}

func (c *Conn) moved(n int, err error) (int, error) {
	if n > 0 {
		c.timer.Reset(time.Duration(c.timeout.Load()))
	}
	if err != nil && c.timedOut.Load() {
		err = ErrTimeout
	}
	return n, err
}

// Close implements net.Conn.
func (c *Conn) Close() error {
	c.timer.Stop()
	c.unbind()
	return c.Conn.Close()
}

// CloseWrite ends the sending direction.
func (c *Conn) CloseWrite() error {
	return CloseWrite(c.Conn)
}

// CloseWrite ends the sending direction of conn, or both directions if it cannot end one alone.
func CloseWrite(conn net.Conn) error {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return conn.Close()
}
