// Package probe runs the health checks of mapped targets.
package probe

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/dataplane/topology"
	"github.com/fakelb/fakelb/internal/service/health"
)

const (
	// tick is how soon a probe follows a new target or an advance of the clock.
	tick = 25 * time.Millisecond
	// surveyInterval is how soon a changed health check applies, and a target that nobody asks about is found.
	surveyInterval = time.Second
)

// Prober is a health.Source. It has goroutines only while some target is mapped.
type Prober struct {
	config *topology.Reader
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
	patients map[health.Target]*patient
}

// New returns a prober that does nothing until Refresh.
func New(config *topology.Reader, table *targets.Table, log *slog.Logger) *Prober {
	ctx, stop := context.WithCancel(context.Background())
	return &Prober{config: config, table: table, log: log, ctx: ctx, stop: stop}
}

// Verdict implements health.Source.
func (p *Prober) Verdict(t health.Target) (health.Verdict, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known, ok := p.patients[t]; ok {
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
	maps.DeleteFunc(p.patients, func(_ health.Target, each *patient) bool { return account == "" || each.check.Account == account })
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

// survey brings the patients in line with the configuration and the mappings.
func (p *Prober) survey() {
	p.surveying.Lock()
	defer p.surveying.Unlock()
	p.outdated.Store(false)
	var checks []topology.Check
	if p.table.HasMappings() {
		var err error
		if checks, err = p.config.Checks(p.ctx); err != nil {
			p.log.Error("reading the health checks", "error", err)
			return
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	patients := map[health.Target]*patient{}
	for _, check := range checks {
		address, _ := p.table.Address(selector(check))
		each := p.patients[check.Target]
		if each == nil || each.address != address {
			each = newPatient(address)
		}
		each.setCheck(check)
		patients[check.Target] = each
	}
	p.patients = patients
}

// launchDue starts the probes that are due. It reports whether there is reason to go on.
func (p *Prober) launchDue() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	clocks := p.config.Clocks()
	for _, each := range p.patients {
		if count := each.takeDue(clocks.Now(each.check.Account)); count > 0 {
			check := each.check
			p.workers.Go(func() { p.examine(each, check, count) })
		}
	}
	p.running = p.table.HasMappings()
	return p.running
}

func (p *Prober) examine(each *patient, check topology.Check, count int) {
	for range count {
		outcome := send(p.ctx, p.table, check)
		if p.ctx.Err() != nil {
			return
		}
		p.mu.Lock()
		changed := each.note(outcome)
		p.mu.Unlock()
		if changed {
			p.log.Info("target is "+string(outcome.State), "target", selector(check).String(), "group", check.Target.Group)
		}
	}
}
