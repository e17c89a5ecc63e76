package main

import (
	"fmt"
	"net/url"
)

// listing is a server with one listener, which has many rules.
type listing struct {
	*subject
	listener string // its ARN, ready for a form
}

func (b *bench) measureListing() error {
	few, many := b.groups/2, 5*b.groups
	small, err := b.newListing(few)
	if err != nil {
		return err
	}
	defer small.stop()
	large, err := b.newListing(many)
	if err != nil {
		return err
	}
	defer large.stop()

	b.heading("CPU time for all pages", fmt.Sprintf("%d rules, µs", few), fmt.Sprintf("%d rules, µs", many), "Ratio")
	for _, row := range []struct{ title, parameters string }{
		{"DescribeRules", ""},
		{"DescribeRules in pages of 100", "&PageSize=100"},
	} {
		us, err := medians(b.rounds, b.cpuOfListing(small, row.parameters), b.cpuOfListing(large, row.parameters))
		if err != nil {
			return err
		}
		b.row(row.title, figure(us[0]), figure(us[1]), figure(us[1]/us[0]))
	}
	return nil
}

func (b *bench) newListing(rules int) (*listing, error) {
	p, err := b.start(b.path("fakelb"), func(port string) []string {
		return []string{"--listen=127.0.0.1:" + port, "--memory", fmt.Sprint("--quota=rules-per-application-load-balancer=", rules)}
	})
	if err != nil {
		return nil, err
	}
	l := &listing{subject: &subject{process: p}}
	if l.account, err = fill(p, accountID(0), 1); err == nil {
		err = l.createRules(rules)
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	return l, nil
}

func (l *listing) createRules(rules int) error {
	id, group := l.account.id, l.account.groups[0]
	reply, err := l.send(elbCall(id, "CreateLoadBalancer", "Name=rules&Subnets.member.1=subnet-0a&Subnets.member.2=subnet-0b"))
	if err != nil {
		return err
	}
	reply, err = l.send(elbCall(id, "CreateListener", "Protocol=HTTP&Port=80&DefaultActions.member.1.Type=forward"+
		"&DefaultActions.member.1.TargetGroupArn="+group+"&LoadBalancerArn="+url.QueryEscape(element(reply, "LoadBalancerArn"))))
	if err != nil {
		return err
	}
	l.listener = url.QueryEscape(element(reply, "ListenerArn"))
	return inParallel(l.writers, func(i int) bool { return i < rules }, func(i int) error {
		_, err := l.send(elbCall(id, "CreateRule", fmt.Sprintf("ListenerArn=%s&Priority=%d"+
			"&Conditions.member.1.Field=path-pattern&Conditions.member.1.Values.member.1=/%[2]d"+
			"&Actions.member.1.Type=forward&Actions.member.1.TargetGroupArn=%[3]s", l.listener, i+1, group)))
		return err
	})
}

// list asks for every page of the rules, and returns how many there were.
func (l *listing) list(send sender, parameters string) (pages int, err error) {
	for from := ""; ; {
		reply, err := send(elbCall(l.account.id, "DescribeRules", "ListenerArn="+l.listener+parameters+from))
		pages++
		marker := element(reply, "NextMarker")
		if marker == "" {
			return pages, err
		}
		from = "&Marker=" + url.QueryEscape(marker)
	}
}

// cpuOfListing measures the microseconds that the server runs for all the pages together.
func (b *bench) cpuOfListing(l *listing, parameters string) measurement {
	perPage := b.cpuOf(l.subject, work{job: func(_ *account, send sender, _ int) error {
		_, err := l.list(send, parameters)
		return err
	}})
	return func() (float64, error) {
		pages, err := l.list(l.send, parameters)
		if err != nil {
			return 0, err
		}
		us, err := perPage()
		return us * float64(pages), err
	}
}
