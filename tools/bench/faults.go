package main

import (
	"fmt"
	"net/http"
	"strings"
)

// measureFaults shows what an account pays for the faults of others, however those were armed.
func (b *bench) measureFaults() error {
	var subjects [2]*subject
	for i := range subjects {
		s, err := newSubject(b.startInMemory, b.groups)
		if err != nil {
			return err
		}
		defer s.stop()
		subjects[i] = s
	}
	without, with, faults := subjects[0], subjects[1], 10*b.groups

	b.heading("CPU time for each DescribeTargetGroups", "No faults, µs", fmt.Sprintf("%d for other accounts, µs", faults), "Ratio")
	for _, way := range []struct {
		title string
		arm   func(p *process, faults int) error
	}{
		{"Each account armed its own", armEachAccount},
		{"One script names them by globs", armByGlobs},
	} {
		if err := way.arm(with.process, faults); err != nil {
			return err
		}
		us, err := medians(b.rounds, b.cpuOf(without, byARN), b.cpuOf(with, byARN))
		if err != nil {
			return err
		}
		b.row(way.title, figure(us[0]), figure(us[1]), fmt.Sprintf("%.2f", us[1]/us[0]))
	}
	return nil
}

func armEachAccount(p *process, faults int) error {
	return inParallel(connections, func(i int) bool { return i < faults }, func(i int) error {
		_, err := p.send(request{method: http.MethodPut, path: "/_fakelb/faults?account=" + accountID(1+i), body: "faults: [{disconnect: true}]"})
		return err
	})
}

func armByGlobs(p *process, faults int) error {
	var script strings.Builder
	script.WriteString("faults:\n")
	for i := range faults {
		fmt.Fprintf(&script, "- {match: {account: '*%06d'}, disconnect: true}\n", 1+i)
	}
	_, err := p.send(request{method: http.MethodPut, path: "/_fakelb/faults", body: script.String()})
	return err
}
