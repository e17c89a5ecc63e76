package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// A resource for which the provider never sleeps, and the one for which it sleeps longest.
const (
	ipSet = `resource "aws_wafv2_ip_set" "office" {
  name               = "office"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
}`
	loadBalancer = `resource "aws_lb" "web" {
  name    = "web"
  subnets = ["subnet-1", "subnet-2"]
}`
)

func (b *bench) measureTerraform() error {
	b.heading("`terraform apply` under", "One IP set, s", "One `aws_lb`, s", "Ratio")
	err := b.compareApplies("`exec`")
	if err == nil && b.realWaits {
		err = b.compareApplies("`exec --real-waits`", "--real-waits")
	}
	return err
}

func (b *bench) compareApplies(title string, flags ...string) error {
	applySet, setErr := b.prepareApply(ipSet, flags)
	applyBalancer, balancerErr := b.prepareApply(loadBalancer, flags)
	if err := errors.Join(setErr, balancerErr); err != nil {
		return err
	}
	seconds, err := medians(b.rounds, applySet, applyBalancer)
	if err == nil {
		b.row(title, figure(seconds[0]), figure(seconds[1]), figure(seconds[1]/seconds[0]))
	}
	return err
}

// prepareApply initialises a configuration, and returns the measurement of applying it from an empty state.
func (b *bench) prepareApply(configuration string, flags []string) (measurement, error) {
	dir, err := os.MkdirTemp(b.dir, "terraform")
	if err != nil {
		return nil, err
	}
	terraform := func(args ...string) error {
		cmd := exec.CommandContext(b.ctx, b.path("fakelb"), "exec", "--memory")
		cmd.Args = append(append(append(cmd.Args, flags...), "--", "terraform"), args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("terraform %s: %w\n%s", args[0], err, output)
		}
		return nil
	}
	if err := os.WriteFile(dir+"/main.tf", []byte(configuration), 0o600); err != nil {
		return nil, err
	}
	return func() (float64, error) {
		if err := os.RemoveAll(dir + "/.fakelb/terraform.tfstate"); err != nil {
			return 0, err
		}
		start := time.Now()
		err := terraform("apply", "-auto-approve")
		return time.Since(start).Seconds(), err
	}, terraform("init")
}
