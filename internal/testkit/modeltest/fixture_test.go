package modeltest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/testkit"
)

// beforeEachWrite shows each write that a's server is about to handle to probe. Its try runs the handler as for a
// fixture, and undoes what that wrote.
func beforeEachWrite(a *account, probe func(op operation, input any, try func(*call.FixtureStep, any) error)) {
	for _, op := range matching(operationsOf(a.server.Running().APIs()), func(op operation) bool { return !op.ReadOnly }) {
		handle := op.Handle
		op.Handle = func(c *call.Context, input any) (any, error) {
			probe(op, input, func(step *call.FixtureStep, input any) error {
				defer c.Tx.Savepoint()()
				trial := *c
				trial.Fixture = step
				_, err := handle(&trial, input)
				c.Ctx = trial.Ctx // with what postponed work will learn
				return cmp.Or(trial.Err(), err)
			})
			return handle(c, input)
		}
	}
}

var creating = regexp.MustCompile(`^(Create|Run|Allocate|Request|Import|Upload)`)

// withoutID holds the operations with such a name that make only a part of another resource, or a secret.
var withoutID = []string{
	"autoscaling.CreateOrUpdateTags", "ec2.CreateLaunchTemplateVersion", "ec2.CreateNetworkAclEntry", "ec2.CreateRoute", "ec2.CreateTags",
	"elb.CreateLoadBalancerListeners", "wafv2.CreateAPIKey",
}

func TestEveryCallThatCreatesSomethingTakesAnID(t *testing.T) {
	t.Parallel()
	a, takes, e := emptyAccount(t), map[string]bool{}, newExamples()
	beforeEachWrite(a, func(op operation, input any, try func(*call.FixtureStep, any) error) {
		if !creating.MatchString(op.Name) || takes[op.String()] {
			return
		}
		step := &call.FixtureStep{ID: "no ID at all", Existing: true}
		if err := try(step, input); err == nil && step.ID == "" {
			t.Errorf("%s takes an ID of any form", op)
		}
		takes[op.String()] = step.ID == ""
	})
	a.setUp(e.observe)
	// No random input gets past these two's parsers.
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	a.send(a.operation("acm.ImportCertificate"), object{
		"Certificate": encoded(a.valueOf("certificatePEM")), "PrivateKey": encoded(a.valueOf("keyPEM")),
	})
	a.send(a.operation("ec2.ImportKeyPair"), object{
		"KeyName": "imported", "PublicKeyMaterial": encoded("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + strings.Repeat("A", 43)),
	})
	e.identifiers = e.values.identifiers()
	g := generator{random: newRandom(t), examples: e}
	for _, op := range a.operations {
		if !creating.MatchString(op.Name) || slices.Contains(withoutID, op.String()) {
			continue
		}
		for tries := 0; tries < 30 && !takes[op.String()]; tries++ { // it may be refused before it looks for the ID
			a.send(op, g.input(op, pick(g.random, matching(e.subjects[op.api.Name], op.concerns)...)))
		}
		if !takes[op.String()] {
			t.Errorf("%s takes no ID", op)
		}
	}
}

// Under `existing: true`, a handler can no longer count on the model's constraints.
func TestNoValueBeyondTheModelMakesAHandlerPanic(t *testing.T) {
	t.Parallel()
	a := emptyAccount(t)
	beforeEachWrite(a, func(op operation, valid any, try func(*call.FixtureStep, any) error) {
		input := op.NewInput()
		if err := json.Unmarshal(testkit.OK(json.Marshal(valid))(t), input); err != nil {
			t.Error(err)
		}
		spoilEach(reflect.ValueOf(input), op.String(), func(change string) {
			defer func() {
				if cause := recover(); cause != nil {
					t.Errorf("%s: %v", change, cause)
				}
			}()
			_ = try(&call.FixtureStep{Existing: true}, input) // it may well be refused
		})
	})
	a.setUp(func(operation, object, reply) {})
	for _, s := range readSteps(t, "changes") {
		a.perform(s, fill(s.Input, a.valueOf).(object))
	}
}

// spoilEach gives each value within v, in turn, a few others that the model is likely to forbid, and calls try.
func spoilEach(v reflect.Value, path string, try func(change string)) {
	var others []any
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		for field, member := range v.Fields() {
			if field.IsExported() {
				spoilEach(member, path+"."+field.Name, try)
			}
		}
	case reflect.Slice:
		if others = append(others, v.Slice(0, 0).Interface()); v.Len() > 0 {
			spoilEach(v.Index(0), path, try)
		}
	case reflect.String:
		others = []any{"", "FUTURE"}
	case reflect.Int32, reflect.Int64:
		others = []any{-1, 0, 70_000}
	default:
		return
	}
	kept := v.Interface()
	for _, other := range others {
		v.Set(reflect.ValueOf(other).Convert(v.Type()))
		try(fmt.Sprintf("%s = %#v", path, other))
		v.Set(reflect.ValueOf(kept))
	}
}
