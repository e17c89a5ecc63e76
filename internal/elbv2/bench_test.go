package elbv2_test

import (
	"strconv"
	"testing"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

// BenchmarkTargetGroups runs the handlers that tools/bench measures, without HTTP or a disk, among 200 groups.
func BenchmarkTargetGroups(b *testing.B) {
	e := &engine.Engine{Store: store.InMemory(&elbv2.Tables, &ec2.Tables)}
	bound := elbv2.Define(service.Directories{Network: ec2.Directory{}}).API
	run := func(operation string, input any) any {
		op, _ := bound.Operation(operation)
		outcome, err := e.Call(b.Context(), engine.Caller{Account: testkit.Account, Region: testkit.Region}, op, input)
		if err != nil {
			b.Fatal(err)
		}
		return outcome.Output
	}
	create := func(name string) (arn string) {
		in := &api.CreateTargetGroupInput{Name: name, Protocol: api.ProtocolEnumHttp, Port: new(int32(80)), VpcId: new("vpc-1")}
		return *run("CreateTargetGroup", in).(*api.CreateTargetGroupOutput).TargetGroups[0].TargetGroupArn
	}
	var arn string
	for i := range 200 {
		arn = create("group-" + strconv.Itoa(i))
	}

	for name, calls := range map[string]func(){
		"by ARN":            func() { run("DescribeTargetGroups", &api.DescribeTargetGroupsInput{TargetGroupArns: []string{arn}}) },
		"page of 100":       func() { run("DescribeTargetGroups", &api.DescribeTargetGroupsInput{PageSize: new(int32(100))}) },
		"create and delete": func() { run("DeleteTargetGroup", &api.DeleteTargetGroupInput{TargetGroupArn: create("passing")}) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				calls()
			}
		})
	}
}
