package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/credential"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/sandbox"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// identityFlags choose the account and region that clients will use.
type identityFlags struct {
	Account accountID
	Region  string
}

func (f *identityFlags) declare(flags *pflag.FlagSet) {
	flags.Var(&f.Account, "account",
		"the AWS account for clients to use (default: $AWS_ACCESS_KEY_ID if it has\n"+
			"12 digits, else the fixture file's account, else "+accounts.Default+")")
	flags.StringVar(&f.Region, "region", "",
		"the `NAME` of the AWS region for clients to use (default: $AWS_REGION or\n"+
			"$AWS_DEFAULT_REGION, else the fixture file's region, else "+regions.Default+")")
}

func (f *identityFlags) check() error {
	if region := f.named().Region; region != "" && !regions.IsName(region) {
		return fmt.Errorf("%q is not a region", region)
	}
	return nil
}

// named returns what the user has chosen, by flags or variables. Either part may be empty.
func (f *identityFlags) named() admin.Home {
	return admin.Home{
		Account: cmp.Or(string(f.Account), accountOfKey()),
		Region:  cmp.Or(f.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	}
}

// withFixtures completes home from the fixture that suits it best: one that agrees with it, before one that names an
// account or region of its own, before the first.
func withFixtures(home admin.Home, fixtures []admin.Home) admin.Home {
	var best admin.Home
	bestRank := 0
	for _, f := range fixtures {
		rank := 1
		if f != (admin.Home{Account: accounts.Default, Region: regions.Default}) {
			rank++
		}
		if cmp.Or(home.Account, f.Account) == f.Account && cmp.Or(home.Region, f.Region) == f.Region {
			rank += 2
		}
		if rank > bestRank {
			best, bestRank = f, rank
		}
	}
	if best.Account == accounts.Default { // as in a file that names none
		best.Account = ""
	}
	return admin.Home{Account: cmp.Or(home.Account, best.Account), Region: cmp.Or(home.Region, best.Region)}
}

// clientAt fills what home lacks with the defaults. The key is never the user's real one.
func clientAt(endpoint string, home admin.Home) sandbox.Client {
	return sandbox.Client{Endpoint: endpoint, Key: cmp.Or(home.Account, credential.AnyKey), Region: cmp.Or(home.Region, regions.Default)}
}
