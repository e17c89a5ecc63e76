package server_test

import (
	"flag"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

var freeze = flag.String("freeze", "", "write a database and an export to this folder of fixtures")

// frozen holds a folder or more for each format, whose names sort from the oldest to the latest.
const frozen = "../../fixtures/"

func TestFrozenFilesOfEveryFormatOpenWhole(t *testing.T) {
	if *freeze != "" {
		freezeTo(t, frozen+*freeze)
	}
	versions := map[int]bool{}
	for _, folder := range frozenFolders(t) {
		name, export := filepath.Base(folder), frozenText(t, folder+"/export.json")
		versions[decode[store.Export](t, export).Version] = true
		open := func(t *testing.T, calls testkit.Option) *user {
			path := filepath.Join(t.TempDir(), "fakelb.db")
			copyFile(t, folder+"/fakelb.db", path)
			return newUser(t, testkit.KnownReferences, calls, inFile(path))
		}

		t.Run(name+"/database", func(t *testing.T) {
			u := open(t, withSource(folder, ""))
			u.Restart()
			u.wantState(export)
			u.readAll(export)
		})
		// An unchanged copy is known by its bytes, so only an edit has each of its calls looked up.
		t.Run(name+"/no call is made again after an edit", func(t *testing.T) {
			state, want := open(t, withSource(folder, "# edited\n")).State(), decode[store.Export](t, export)
			for account, regions := range want.Accounts {
				for region, tables := range regions {
					assert.Equal(t, len(state.Accounts[account][region]["fixture/applied-calls"]), len(tables["fixture/applied-calls"]))
				}
			}
		})
		t.Run(name+"/export, years later", func(t *testing.T) {
			u := newUser(t, testkit.KnownReferences)
			u.admin(http.MethodPut, "state", export)
			u.wantState(export)
			u.Advance(20 * 365 * 24 * time.Hour)
			u.readAll(export)
		})
		t.Run(name+"/what an upstream has lost is not taken on trust", func(t *testing.T) {
			u := newUser(t, withUpstream(""))
			u.admin(http.MethodPut, "state", export)
			u.read("elbv2.CreateTargetGroup Name=a&Protocol=TCP&Port=1&VpcId=vpc-0never => <VpcId>vpc-0never<")
			u.read("elbv2.CreateTargetGroup Name=b&Protocol=TCP&Port=1&VpcId=vpc-0far => <Error>")
		})
	}
	if len(versions) != store.FormatVersion {
		t.Errorf("only files of the versions %v are frozen: see docs/storage.md", versions)
	}
}

func TestTheLatestFrozenFilesHaveEveryTable(t *testing.T) {
	folders := frozenFolders(t)
	latest := folders[len(folders)-1]
	export := decode[store.Export](t, frozenText(t, latest+"/export.json"))
	assert.Equal(t, export.Version, store.FormatVersion)
	records := recordsIn(t, export)
	for table := range testkit.OK(newUser(t).Running().Engine.Store.Counts())(t) {
		if len(records[table]) == 0 {
			t.Errorf("%s has no record in %s: see docs/storage.md", latest, table)
		}
	}
}

func frozenFolders(t *testing.T) []string {
	return slices.Sorted(slices.Values(testkit.OK(filepath.Glob(frozen + "format*"))(t)))
}

// frozenText undoes what Git may have done to the ends of lines.
func frozenText(t testing.TB, path string) string {
	return strings.ReplaceAll(string(testkit.OK(os.ReadFile(path))(t)), "\r", "")
}

// withSource gives the server each document of a folder's source.yaml as a fixture, with a prefix.
func withSource(folder, prefix string) testkit.Option {
	return func(t testing.TB, c *app.Config) {
		for document := range strings.SplitSeq(frozenText(t, folder+"/source.yaml"), "\n---\n") {
			withFixture(prefix+document)(t, c)
		}
	}
}

// withUpstream makes another fakelb, which has these VPCs, the upstream emulator.
func withUpstream(vpcs string) testkit.Option {
	return func(t testing.TB, c *app.Config) {
		upstream := testkit.New(t, withFixture("{account: "+testkit.Account+", vpcs: ["+vpcs+"]}"))
		c.Upstream = testkit.OK(url.Parse(upstream.URL))(t)
	}
}

// wantState fails the test unless the server holds just what export does, its clocks included.
func (u *user) wantState(export string) {
	want := decode[map[string]any](u.t, export)
	want["version"] = float64(store.FormatVersion)
	assert.Equal(u.t, decode[map[string]any](u.t, u.admin(http.MethodGet, "state", "")), want)
}

func freezeTo(t *testing.T, folder string) {
	if _, err := os.Stat(folder + "/fakelb.db"); err == nil {
		t.Fatalf("%s is frozen already", folder)
	}
	path := filepath.Join(t.TempDir(), "fakelb.db")
	t.Run("with an upstream", func(t *testing.T) {
		u := newUser(t, inFile(path), withUpstream("{id: vpc-0far, cidr: 10.2.0.0/16}"))
		u.read("elbv2.CreateTargetGroup Name=far&Protocol=TCP&Port=1&VpcId=vpc-0far => <VpcId>vpc-0far<")
	})
	u := newUser(t, withSource(folder, ""), inFile(path), testkit.AWSTiming, testkit.Quota("reserved-capacity-units-per-region", 1000))
	u.Advance(time.Hour)
	u.must(u.Running().Engine.Store.AdvanceClock(otherAccount, time.Minute))
	u.must(os.WriteFile(folder+"/export.json", u.Export(), 0o644))
	copyFile(t, path, folder+"/fakelb.db")
}

func inFile(path string) testkit.Option {
	return func(_ testing.TB, c *app.Config) { c.Data = path }
}

func copyFile(t *testing.T, from, to string) {
	if err := os.WriteFile(to, testkit.OK(os.ReadFile(from))(t), 0o644); err != nil {
		t.Fatal(err)
	}
}
