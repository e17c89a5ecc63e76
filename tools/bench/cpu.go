package main

import (
	"fmt"
	"sync/atomic"
	"time"
)

// work is a job with its title in the tables.
type work struct {
	title  string
	job    job
	writes bool
}

var (
	byARN           = work{"DescribeTargetGroups by ARN", (*account).describeByARN, false}
	byName          = work{"DescribeTargetGroups by name", (*account).describeByName, false}
	page            = work{"A page of 100 target groups", (*account).describePage, false}
	getWebACL       = work{"GetWebACL, 50 rules", (*account).getWebACL, false}
	createAndDelete = work{"CreateTargetGroup and DeleteTargetGroup", (*account).createAndDelete, true}
)

// subject is a server with an account to work on.
type subject struct {
	*process
	account *account
}

func newSubject(start func() (*process, error), groups int) (*subject, error) {
	p, err := start()
	if err != nil {
		return nil, err
	}
	a, err := fill(p, accountID(0), groups)
	if err == nil {
		err = a.createWebACL(p.send)
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	return &subject{p, a}, nil
}

func (b *bench) measureCPU() error {
	floor, err := b.startFloor()
	if err != nil {
		return err
	}
	defer floor.stop()
	fakelb, err := newSubject(b.startInMemory, b.groups)
	if err != nil {
		return err
	}
	defer fakelb.stop()
	var moto *subject
	if b.moto != "" {
		if moto, err = newSubject(b.startMoto, b.groups); err != nil {
			return err
		}
		defer moto.stop()
	}

	b.heading("CPU time for each request", "Floor, µs", "fakelb, µs", "moto, µs", "fakelb ÷ floor", "moto ÷ floor")
	for _, w := range []work{byARN, page, getWebACL, createAndDelete} {
		replay, err := fakelb.replayOf(w)
		if err != nil {
			return err
		}
		us, err := medians(b.rounds, b.cpuOf(&subject{process: floor}, replay), b.cpuOf(fakelb, w), b.cpuOf(moto, w))
		if err != nil {
			return err
		}
		b.row(w.title, figure(us[0]), figure(us[1]), figure(us[2]), figure(us[1]/us[0]), figure(us[2]/us[0]))
	}
	return nil
}

func (b *bench) measureScale() error {
	small, err := newSubject(b.startInMemory, b.groups)
	if err != nil {
		return err
	}
	defer small.stop()
	large, err := newSubject(b.startInMemory, 10*b.groups)
	if err != nil {
		return err
	}
	defer large.stop()

	b.heading("CPU time for each request", fmt.Sprintf("%d groups, µs", b.groups), fmt.Sprintf("%d groups, µs", 10*b.groups), "Ratio")
	for _, w := range []work{byARN, byName, createAndDelete} {
		us, err := medians(b.rounds, b.cpuOf(small, w), b.cpuOf(large, w))
		if err != nil {
			return err
		}
		b.row(w.title, figure(us[0]), figure(us[1]), fmt.Sprintf("%.2f", us[1]/us[0]))
	}
	return nil
}

// replayOf does some work once, and returns work that has the floor receive and send as many bytes.
func (s *subject) replayOf(original work) (work, error) {
	var requests []request
	record := func(r request) ([]byte, error) {
		reply, err := s.send(r)
		requests = append(requests, r.forFloor(reply))
		return reply, err
	}
	replay := func(_ *account, send sender, _ int) error {
		for _, r := range requests {
			if _, err := send(r); err != nil {
				return err
			}
		}
		return nil
	}
	return work{job: replay}, original.job(s.account, record, 0)
}

// cpuOf measures the microseconds that the server runs for each request.
func (b *bench) cpuOf(s *subject, w work) measurement {
	if s == nil {
		return nil
	}
	return func() (float64, error) {
		before, err := s.cpuSeconds()
		if err != nil {
			return 0, err
		}
		requests, err := s.repeat(w, b.round)
		if err != nil {
			return 0, err
		}
		after, err := s.cpuSeconds()
		return (after - before) * 1e6 / requests, err
	}
}

// repeat does some work for a while, and returns how many requests were answered.
func (s *subject) repeat(w work, length time.Duration) (requests float64, err error) {
	var sent atomic.Int64
	send := func(r request) ([]byte, error) {
		sent.Add(1)
		return s.send(r)
	}
	end, clients := time.Now().Add(length), connections
	if w.writes {
		clients = s.writers
	}
	err = inParallel(clients, func(int) bool { return time.Now().Before(end) }, func(i int) error { return w.job(s.account, send, i) })
	return float64(sent.Load()), err
}
