package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

// measureExport shows by how much the memory of a server grows at most, and how much the command holds at most.
func (b *bench) measureExport() error {
	b.heading("Peak memory ÷ the size of the export", "Size, MiB", "Import", "Export", "Import again", "The command")
	for _, shape := range []struct{ accounts, groups int }{{1, b.accounts * b.groups}, {10 * b.accounts, b.groups / 10}} {
		file := b.path("export.json")
		if err := b.exportGroups(file, shape.accounts, shape.groups); err != nil {
			return err
		}
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		for _, state := range []struct{ title, flag string }{
			{"--memory", "--memory"},
			{"--data", "--data=" + b.path(fmt.Sprint("export", shape.accounts, ".db"))},
		} {
			peaks, err := b.transferPeaks(state.flag, file)
			if err != nil {
				return err
			}
			title := fmt.Sprintf("%d × %d groups, `%s`", shape.accounts, shape.groups, state.title)
			cells := []string{title, figure(float64(info.Size()) / (1 << 20))}
			for _, peak := range peaks {
				cells = append(cells, fmt.Sprintf("%.2f", float64(peak)/float64(info.Size())))
			}
			b.row(cells...)
		}
	}
	return nil
}

func (b *bench) exportGroups(file string, accounts, groups int) error {
	p, err := b.startInMemory()
	if err != nil {
		return err
	}
	defer p.stop()
	for i := range accounts {
		if _, err := fill(p, accountID(i), groups); err != nil {
			return err
		}
	}
	_, _, err = b.runState(p, "export", file)
	return err
}

// transferPeaks returns the server's growth in an import, an export and a second import, and then the command's peak.
func (b *bench) transferPeaks(state, file string) (peaks []uint64, err error) {
	p, err := b.startFakelb(state)
	if err != nil {
		return nil, err
	}
	defer p.stop()
	var ofCommands uint64
	for _, verb := range []string{"import", "export", "import"} {
		growth, ofCommand, err := b.runState(p, verb, file)
		if err != nil {
			return nil, err
		}
		peaks, ofCommands = append(peaks, growth), max(ofCommands, ofCommand)
	}
	return append(peaks, ofCommands), nil
}

// runState runs `fakelb state`, and returns how far the server's resident memory rose, and the peak of the command's own.
func (b *bench) runState(p *process, verb, file string) (growth, ofCommand uint64, err error) {
	const resetPeak = "5"
	if err := os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", p.cmd.Process.Pid), []byte(resetPeak), 0); err != nil {
		return 0, 0, err
	}
	before := peakOf(p.cmd)
	cmd := exec.CommandContext(b.ctx, b.path("fakelb"), "state", verb, "--all-accounts", "--endpoint", p.url, file)
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return 0, 0, err
	}
	// The peak that the kernel reports at a program's end may be that of its parent, before the exec.
	for peak := peakOf(cmd); peak > 0; peak = peakOf(cmd) {
		ofCommand = peak
		time.Sleep(10 * time.Millisecond)
	}
	err = cmd.Wait()
	return max(peakOf(p.cmd), before) - before, ofCommand, err
}

// peakOf returns the most bytes that a program has had resident, or 0 if it has ended.
func peakOf(cmd *exec.Cmd) uint64 {
	proc, err := procfs.NewProc(cmd.Process.Pid)
	if err != nil {
		return 0
	}
	status, _ := proc.NewStatus() // it is empty for one that has just ended
	return status.VmHWM
}
