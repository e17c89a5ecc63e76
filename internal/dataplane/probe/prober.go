// Package probe runs the health checks of mapped targets.
package probe

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/lookup"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/view"
)

const (
	// tick is how soon a probe follows a new target or an advance of the clock.
	tick = 25 * time.Millisecond
	// surveyInterval is how soon a changed health check applies, and a target that nobody asks about is found.
	surveyInterval = time.Second
)

// Prober is a health.Source. It has goroutines only while some target is mapped.
type Prober struct {
	reader *lookup.Reader
	table  *targets.Table
	log    *slog.Logger

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	// surveying orders surveys. They call Verdict by way of the services, so they cannot hold mu while they read.
	surveying sync.Mutex
	// outdated is set when a service asks about a target that the last survey did not find.
	outdated atomic.Bool

	mu       sync.Mutex
	running  bool
	monitors map[health.Target]*monitor
}

// New returns a prober that does nothing until Refresh.
func New(reader *lookup.Reader, table *targets.Table, log *slog.Logger) *Prober {
	ctx, stop := context.WithCancel(context.Background())
	return &Prober{reader: reader, table: table, log: log, ctx: ctx, stop: stop, monitors: map[health.Target]*monitor{}}
}

// Verdict implements health.Source.
func (p *Prober) Verdict(t health.Target) (health.Verdict, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known, ok := p.monitors[t]; ok {
		return known.verdict, known.address != ""
	}
	if !p.table.MapsAnyPort(t) {
		return health.Verdict{}, false
	}
	p.outdated.Store(true)
	return health.Verdict{State: health.Initial}, true
}

// Refresh acts on a change of the mappings: once it returns, no verdict is about an address that has been replaced.
func (p *Prober) Refresh() {
	p.survey()
	p.Start()
}

// Start begins to probe in the background, if any target is mapped.
func (p *Prober) Start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.running && p.ctx.Err() == nil && p.table.HasMappings() {
		p.running = true
		p.workers.Go(p.run)
	}
}

// Reset forgets the health of one account's targets, or of all if account is empty.
func (p *Prober) Reset(account string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.monitors, func(_ health.Target, m *monitor) bool { return account == "" || m.target.Account == account })
}

// Close ends the probes and waits for them.
func (p *Prober) Close() {
	p.mu.Lock()
	p.stop()
	p.mu.Unlock()
	p.workers.Wait()
}

func (p *Prober) run() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var surveyed time.Time
	for {
		if p.outdated.Load() || time.Since(surveyed) >= surveyInterval {
			p.survey()
			surveyed = time.Now()
		}
		if !p.launchDue() {
			return
		}
		select {
		case <-ticker.C:
		case <-p.ctx.Done():
			return
		}
	}
}

// survey brings the monitors in line with the configuration and the mappings.
func (p *Prober) survey() {
	p.surveying.Lock()
	defer p.surveying.Unlock()
	p.outdated.Store(false)
	var (
		groups []*view.Group
		failed map[string]error
	)
	if p.table.HasMappings() {
		groups, failed = p.reader.CheckedGroups(p.ctx)
	}
	for account, err := range failed {
		p.log.Error("reading the health checks", "account", account, "error", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	monitors := maps.Clone(p.monitors) // those of an account that could not be read go on as they are
	maps.DeleteFunc(monitors, func(_ health.Target, m *monitor) bool { return failed[m.target.Account] == nil })
	for _, g := range groups {
		for _, t := range g.Targets {
			if t.InRotation() {
				registration := health.Target{Group: g.ARN, ID: t.ID, Port: t.Port}
				monitors[registration] = p.monitorOf(registration, g.Check)
			}
		}
	}
	p.monitors = monitors
}

// monitorOf starts afresh with a target that is new or is mapped elsewhere. The caller holds p.mu.
func (p *Prober) monitorOf(t health.Target, check view.Check) *monitor {
	target := targets.Selector{Account: targets.AccountOf(t.Group), ID: t.ID, Port: cmp.Or(check.Port, t.Port)}
	address, _ := p.table.Address(target)
	m := p.monitors[t]
	if m == nil || m.address != address {
		m = newMonitor(address)
	}
	m.setCheck(target, check)
	return m
}

// launchDue starts the probes that are due. It reports whether there is reason to go on.
func (p *Prober) launchDue() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	clocks := p.reader.Engine.Store.Clocks()
	for registration, m := range p.monitors {
		if count := m.takeDue(clocks.Now(m.target.Account)); count > 0 {
			target, check := m.target, m.check
			p.workers.Go(func() { p.probe(m, registration.Group, target, check, count) })
		}
	}
	p.running = p.table.HasMappings()
	return p.running
}

func (p *Prober) probe(m *monitor, group string, target targets.Selector, check view.Check, count int) {
	for range count {
		outcome := send(p.ctx, p.table, target, check)
		if p.ctx.Err() != nil {
			return
		}
		p.mu.Lock()
		changed := m.note(outcome)
		p.mu.Unlock()
		if changed {
			p.log.Info("target is "+string(outcome.State), "target", target.String(), "group", group)
		}
	}
}
