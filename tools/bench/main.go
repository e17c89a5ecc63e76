// Command bench measures fakelb beside moto and beside the floor, a bare net/http server, and prints the tables of
// docs/performance.md. It needs Linux, and moto_server and terraform on PATH.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// connections is how many requests are in flight at once.
const connections = 16

// bench is one run.
type bench struct {
	// ctx ends the servers that the run has started.
	ctx context.Context
	dir string
	out io.Writer

	moto             string // empty to leave it out
	asReleased       bool   // whether to compile as the Dockerfile does, which shares no cache with other builds
	realWaits        bool   // whether to time the provider's own sleeps too
	groups, accounts int
	rounds           int
	round            time.Duration
	only             *regexp.Regexp
}

func main() {
	b := &bench{out: os.Stdout, asReleased: true, only: new(regexp.Regexp)}
	flag.StringVar(&b.moto, "moto", "moto_server", "moto's `program`, or nothing to leave it out")
	flag.BoolVar(&b.realWaits, "real-waits", true, "also time Terraform with --real-waits, which takes a minute a round")
	flag.IntVar(&b.groups, "groups", 1000, "target groups in an account")
	flag.IntVar(&b.accounts, "accounts", 100, "accounts in the database that a server starts on")
	flag.IntVar(&b.rounds, "rounds", 5, "measurements of which each figure is the median")
	flag.DurationVar(&b.round, "time", 2*time.Second, "length of one measurement")
	flag.TextVar(b.only, "only", regexp.MustCompile("."), "the names of the tables to print, as a `regexp`")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context) (err error) {
	b.ctx = ctx
	if b.dir, err = os.MkdirTemp("", "fakelb-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.build(); err != nil {
		return err
	}
	for _, table := range []struct {
		name    string
		measure func() error
	}{
		{"cpu", b.measureCPU},
		{"scale", b.measureScale},
		{"listing", b.measureListing},
		{"faults", b.measureFaults},
		{"start", b.measureStart},
		{"memory", b.measureMemory},
		{"export", b.measureExport},
		{"disk", b.measureDisk},
		{"terraform", b.measureTerraform},
	} {
		if !b.only.MatchString(table.name) {
			continue
		}
		if err := table.measure(); err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
	}
	return nil
}

// build compiles fakelb and the floor.
func (b *bench) build() error {
	build := exec.CommandContext(b.ctx, "go", "build", "-o", b.dir)
	if b.asReleased {
		build.Args, build.Env = append(build.Args, "-trimpath", "-ldflags=-s -w"), append(os.Environ(), "CGO_ENABLED=0")
	}
	build.Args = append(build.Args, "github.com/fakelb/fakelb/cmd/fakelb", "github.com/fakelb/fakelb/tools/bench/floor")
	build.Stderr = os.Stderr
	return build.Run()
}

func (b *bench) path(name string) string {
	return filepath.Join(b.dir, name)
}

// measurement takes one figure. A nil one stands for a server that is left out, and its figure is 0.
type measurement func() (float64, error)

// medians takes the measurements in turn, again and again, so that a change in the machine's load affects all alike.
func medians(rounds int, measurements ...measurement) ([]float64, error) {
	samples := make([][]float64, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			if measure == nil {
				continue
			}
			sample, err := measure()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	figures := make([]float64, len(samples))
	for i, s := range samples {
		if slices.Sort(s); len(s) > 0 {
			figures[i] = s[len(s)/2]
		}
	}
	return figures, nil
}
