//go:build e2e && unix

package e2e

import (
	"strings"
	"syscall"
	"testing"
)

func TestConsoleSaysWhenTheServerHangs(t *testing.T) {
	t.Parallel()
	s := serveShop(t)
	signal := func(signal syscall.Signal) {
		if err := syscall.Kill(s.PID(), signal); err != nil {
			t.Error(err)
		}
	}
	p := browse(t, tablet, s.console+"?region=ap-southeast-3")
	p.shows("#status", "Live")
	const barHeight = `document.querySelector(".bar").offsetHeight`
	before := p.eval(barHeight)

	signal(syscall.SIGSTOP)
	defer signal(syscall.SIGCONT)
	p.shows("#status", "No answer since")
	p.inSight("#status")
	p.equals(barHeight, before)
	p.click("#pause")
	p.equals(textOf(".outdated #status"), "Paused")
	p.click("#pause")
	if status := p.eval(textOf(".outdated #status")); !strings.HasPrefix(status, "No answer since") {
		t.Errorf("after Resume, the status is %q", status)
	}

	signal(syscall.SIGCONT)
	p.shows("#status", "Live")
}
