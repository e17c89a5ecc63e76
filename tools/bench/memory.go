package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"
)

// The most addresses that an IP set holds.
const addressesInSet = 10_000

// load is work after which a server should hold next to nothing.
type load struct {
	title string
	times int
	// parallel is how many of them are in flight at once.
	parallel int
	do       func(send sender, i int) error
}

func (b *bench) measureMemory() error {
	many, half, updates := 10*b.groups, 5*b.groups, 3*b.groups/10
	loads := []load{
		{"Nothing", 1, 1, askIdentity},
		{fmt.Sprintf("%d accounts ask who they are", many), many, connections, askIdentity},
		{fmt.Sprintf("%d accounts describe their default VPC", many), many, connections, describeVPCs},
		{fmt.Sprintf("%d accounts create and delete a target group", half), half, connections, emptyByDeleting},
		{fmt.Sprintf("%d accounts create one and are reset", half), half, connections, emptyByReset},
		{fmt.Sprintf("A full IP set is updated %d times", updates), 1, 1, func(send sender, _ int) error { return updateIPSet(send, updates) }},
	}
	b.heading("Memory a second after", "`--memory`, MiB", "Not shared, MiB", "`--data`, MiB", "Not shared, MiB", "The file, KiB")
	for i, l := range loads {
		cells, path := []string{l.title}, b.path(fmt.Sprint("memory", i, ".db"))
		for _, state := range []string{"--memory", "--data=" + path} {
			resident, unshared, err := b.memoryAfter(l, state)
			if err != nil {
				return err
			}
			cells = append(cells, figure(resident), figure(unshared))
		}
		file, err := os.Stat(path)
		if err != nil {
			return err
		}
		b.row(append(cells, figure(float64(file.Size())/(1<<10)))...)
	}
	return nil
}

func (b *bench) memoryAfter(l load, state string) (resident, unshared float64, err error) {
	p, err := b.startFakelb(state)
	if err != nil {
		return 0, 0, err
	}
	defer p.stop()
	if err := inParallel(l.parallel, func(i int) bool { return i < l.times }, func(i int) error { return l.do(p.send, i) }); err != nil {
		return 0, 0, err
	}
	time.Sleep(min(settle, b.round))
	return p.memoryMiB()
}

func askIdentity(send sender, i int) error {
	_, err := send(signed(accountID(i), "sts", "application/x-www-form-urlencoded", "Version=2011-06-15&Action=GetCallerIdentity"))
	return err
}

func describeVPCs(send sender, i int) error {
	_, err := send(ec2Call(accountID(i), "DescribeVpcs"))
	return err
}

func newAccount(send sender, i int) (*account, error) {
	vpcs, err := send(ec2Call(accountID(i), "DescribeVpcs"))
	return &account{id: accountID(i), vpc: element(vpcs, "vpcId")}, err
}

func emptyByDeleting(send sender, i int) error {
	a, err := newAccount(send, i)
	if err != nil {
		return err
	}
	return a.createAndDelete(send, 0)
}

func emptyByReset(send sender, i int) error {
	a, err := newAccount(send, i)
	if err == nil {
		_, err = a.createGroup(send, groupName(0))
	}
	if err == nil {
		_, err = send(request{method: http.MethodDelete, path: "/_fakelb/state?account=" + a.id})
	}
	return err
}

func updateIPSet(send sender, times int) error {
	const named = `"Name": "bench", "Scope": "REGIONAL"`
	var state struct {
		Summary       struct{ ID, LockToken string }
		NextLockToken string
	}
	call := func(action, input string) error {
		reply, err := send(wafCall(accountID(0), action, input))
		if err != nil {
			return err
		}
		return json.Unmarshal(reply, &state)
	}
	err := call("CreateIPSet", `{`+named+`, "IPAddressVersion": "IPV4", "Addresses": []}`)
	state.NextLockToken = state.Summary.LockToken
	addresses := make([]string, addressesInSet)
	for round := 0; err == nil && round < times; round++ {
		for i := range addresses {
			addresses[i] = fmt.Sprintf(`"10.%d.%d.%d/32"`, round%256, i/256, i%256)
		}
		err = call("UpdateIPSet", fmt.Sprintf(`{%s, "Id": %q, "LockToken": %q, "Addresses": [%s]}`,
			named, state.Summary.ID, state.NextLockToken, strings.Join(addresses, ",")))
	}
	return err
}
