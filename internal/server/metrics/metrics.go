// Package metrics counts what a server does, for Prometheus.
//
// Every label value comes from a set that the program fixes, never from a request or a script.
package metrics

import (
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Unknown stands for a service or an operation that fakelb does not have.
const Unknown = "unknown"

// Result is how a call ended.
type Result string

// The results of a call.
const (
	OK      Result = "ok"
	Refused Result = "refused" // by a rule
	Faulted Result = "fault"   // by a scripted error, or with its reply lost or cut
	Failed  Result = "error"   // by the disk, the upstream or a bug
)

// Call is one call that has ended.
type Call struct {
	Service, Operation string
	Result             Result
	Duration           time.Duration
	// Rule is the ID of the rule that refused it, and Effects are the kinds of the fault that hit it.
	Rule    string
	Effects []string
}

// Metrics is an http.Handler for /metrics. It is safe for concurrent use.
type Metrics struct {
	calls, refusals, faults *prometheus.CounterVec
	latency                 *prometheus.HistogramVec
	handler                 func() http.Handler
}

// New returns the metrics of a server whose resources, by type, are counted by countResources.
// droppedLogLines is nil if its log drops none.
func New(countResources func() (map[string]int, error), droppedLogLines func() int) *Metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &Metrics{
		calls:    counter("fakelb_calls_total", "AWS API calls.", "service", "operation", "result"),
		refusals: counter("fakelb_refusals_total", "Calls that a rule refused.", "rule"),
		faults:   counter("fakelb_faults_fired_total", "Scripted effects that hit a call.", "service", "effect"),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "fakelb_call_duration_seconds", Help: "Time to answer an AWS API call, scripted delays included.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 4, 10),
		}, []string{"service", "operation"}),
	}
	// Most servers are never scraped, so the registry is not built before the first scrape.
	m.handler = sync.OnceValue(func() http.Handler {
		registry := prometheus.NewRegistry()
		registry.MustRegister(m.calls, m.refusals, m.faults, m.latency, newResourceCollector(countResources),
			collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		if droppedLogLines != nil {
			registry.MustRegister(prometheus.NewCounterFunc(
				prometheus.CounterOpts{Name: "fakelb_log_lines_dropped_total", Help: "Lines of the log that nobody read in time."},
				func() float64 { return float64(droppedLogLines()) }))
		}
		return promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	})
	return m
}

// Observe counts a call.
func (m *Metrics) Observe(c Call) {
	m.calls.WithLabelValues(c.Service, c.Operation, string(c.Result)).Inc()
	m.latency.WithLabelValues(c.Service, c.Operation).Observe(c.Duration.Seconds())
	if c.Rule != "" {
		m.refusals.WithLabelValues(c.Rule).Inc()
	}
	for _, effect := range c.Effects {
		m.faults.WithLabelValues(c.Service, effect).Inc()
	}
}

// ServeHTTP implements http.Handler.
func (m *Metrics) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.handler().ServeHTTP(w, r)
}

func newResourceCollector(count func() (map[string]int, error)) prometheus.Collector {
	desc := prometheus.NewDesc("fakelb_resources", "Stored resources, over all accounts and regions.", []string{"type"}, nil)
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		counts, err := count()
		if err != nil {
			out <- prometheus.NewInvalidMetric(desc, err)
			return
		}
		for kind, n := range counts {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(n), kind)
		}
	})
}
