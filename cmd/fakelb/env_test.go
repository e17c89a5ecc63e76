package main

import (
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestEnv(t *testing.T) {
	s := serve(t, "--memory")
	s.stop() // env needs no server
	fakelb(t, "env").prints("export AWS_ENDPOINT_URL="+s.url, "export AWS_REGION=us-east-1")

	setUsersOwn(t)
	assert.Lacks(t, fakelb(t, "env", "--endpoint", s.url+"/$(id)").prints(
		"unset AWS_ENDPOINT_URL_EC2 unset AWS_PROFILE unset AWS_SESSION_TOKEN", "export AWS_ACCESS_KEY_ID=test",
		"export AWS_REGION=eu-west-1", "export AWS_ENDPOINT_URL='"+s.url+"/$(id)'",
	), "users-own")
	fakelb(t, "env", "--json", "--account", otherAccount, "--region", "local").
		prints(`"AWS_ACCESS_KEY_ID": "`+otherAccount+`"`, `"AWS_PROFILE": null`, `"AWS_REGION": "local"`)

	t.Setenv("AWS_ACCESS_KEY_ID", testkit.Account)
	fakelb(t, "env", "--endpoint", "").prints("export AWS_ACCESS_KEY_ID=" + testkit.Account)
	t.Setenv("AWS_ENDPOINT_URL", "")
	fakelb(t, "env").prints("export AWS_ENDPOINT_URL=http://127.0.0.1:4566")
}

func TestAnEnvThatFailsMakesItsEvalFail(t *testing.T) {
	for _, flags := range []string{"--account 12", "--region Europe", "--acount 12", "surplus"} {
		if r := fakelb(t, strings.Fields("env "+flags)...); r.status != exitUsage || r.out != "false\n" {
			t.Errorf("got %+v", r)
		}
	}
}
