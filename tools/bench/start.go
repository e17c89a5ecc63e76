package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
)

const (
	// startsInRound makes up for how short, and so how noisy, the start of a Go program is.
	startsInRound = 10
	// settle is how long a server is left alone before its memory counts as idle.
	settle = time.Second
)

// launch is a way to start a server, and the first request for it.
type launch struct {
	title string
	start func() (*process, error)
	first request
}

func (b *bench) measureStart() error {
	if err := b.fillDatabase(b.path("full.db")); err != nil {
		return err
	}
	startFull := func() (*process, error) { return b.startFakelb("--data=" + b.path("full.db")) }
	firstIn := func(account int) request { return elbCall(accountID(account), "DescribeTargetGroups", "PageSize=1") }
	launches := []launch{
		{"Floor", b.startFloor, firstIn(0).forFloor(nil)},
		{"fakelb, `--memory`", b.startInMemory, firstIn(0)},
		{fmt.Sprintf("fakelb, %d groups stored in other accounts", b.accounts*b.groups), startFull, firstIn(b.accounts)},
		{fmt.Sprintf("The same, with %d of them in the caller's", b.groups), startFull, firstIn(0)},
	}
	ms, err := medians(b.rounds*startsInRound, list.Map(launches, func(l launch) measurement { return l.milliseconds })...)
	if err != nil {
		return err
	}
	if b.moto != "" {
		moto := launch{"moto", b.startMoto, firstIn(0)}
		ofMoto, err := medians(b.rounds, moto.milliseconds)
		if err != nil {
			return err
		}
		launches, ms = append(launches, moto), append(ms, ofMoto...)
	}

	b.heading("Server", "Start to first answer, ms", "÷ floor", "Idle memory, MiB", "Not shared, MiB")
	for i, l := range launches {
		resident, unshared, err := l.idleMiB()
		if err != nil {
			return err
		}
		b.row(l.title, figure(ms[i]), figure(ms[i]/ms[0]), figure(resident), figure(unshared))
	}
	return nil
}

// fillDatabase makes the resources in memory and imports them, which spares a write to the disk for each.
func (b *bench) fillDatabase(path string) error {
	source, err := b.startInMemory()
	if err != nil {
		return err
	}
	defer source.stop()
	for i := range b.accounts {
		if _, err := fill(source, accountID(i), b.groups); err != nil {
			return err
		}
	}
	export, err := source.send(request{method: http.MethodGet, path: "/_fakelb/state"})
	if err != nil {
		return err
	}
	durable, err := b.startFakelb("--data=" + path)
	if err != nil {
		return err
	}
	defer durable.stop()
	_, err = durable.send(request{method: http.MethodPut, path: "/_fakelb/state", body: string(export)})
	return err
}

func (l launch) milliseconds() (float64, error) {
	p, err := l.start()
	if err != nil {
		return 0, err
	}
	defer p.stop()
	_, err = p.send(l.first)
	return time.Since(p.startedAt).Seconds() * 1000, err
}

func (l launch) idleMiB() (resident, unshared float64, err error) {
	p, err := l.start()
	if err != nil {
		return 0, 0, err
	}
	defer p.stop()
	if _, err := p.send(l.first); err != nil {
		return 0, 0, err
	}
	time.Sleep(settle)
	return p.memoryMiB()
}
