package main

import (
	"errors"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/sandbox"
)

// sandboxFlags are those of exec alone.
type sandboxFlags struct {
	// Profile maps names to accounts.
	Profile        map[string]string
	TerraformState string
	RealWaits      bool

	// state is what config has read from TerraformState.
	state terraformState
}

func (f *sandboxFlags) declare(flags *pflag.FlagSet) {
	f.Profile = map[string]string{}
	flags.Func("profile", "give an AWS profile an account ID, as `NAME=ACCOUNT`; repeatable", f.addProfiles)
	flags.Func("terraform-state", "give Terraform a copy of this state `FILE` to start from", func(path string) error {
		if f.TerraformState = path; path == "" {
			return errors.New("needs a file")
		}
		return nil
	})
	flags.BoolVar(&f.RealWaits, "real-waits", false, "keep the Terraform AWS provider's fixed waits, such as 60 s for an aws_lb")
}

func (f *sandboxFlags) addProfiles(settings string) error {
	for setting := range strings.SplitSeq(settings, ",") {
		name, account, _ := strings.Cut(setting, "=")
		if name == "" || strings.ContainsAny(name, `[]"`) || strings.ContainsFunc(name, unicode.IsControl) || !accounts.IsID(account) {
			return errors.New("must be NAME=ACCOUNT, with an account of 12 digits")
		}
		f.Profile[name] = account
	}
	return nil
}

func (f *sandboxFlags) config(c cli) (cfg sandbox.Config, err error) {
	if cfg.Profiles, err = sandbox.UsersProfiles(); err != nil { // most commands need none of them
		c.warn(err.Error())
	}
	for name, account := range f.Profile {
		cfg.Profiles[name] = sandbox.Profile{Account: account, Region: cfg.Profiles[name].Region}
	}
	if f.TerraformState == "" {
		return cfg, nil
	}
	cfg.Terraform.InitialState, err = c.readTerraformState(f.TerraformState, &f.state)
	return cfg, err
}
