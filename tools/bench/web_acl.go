package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

const (
	sampled     = `"VisibilityConfig": {"MetricName": "bench", "SampledRequestsEnabled": true, "CloudWatchMetricsEnabled": true}`
	blocking    = `"Action": {"Block": {}}, "Statement": `
	inLowercase = `"TextTransformations": [{"Priority": 0, "Type": "LOWERCASE"}]`
)

// measureWebACLs sends real requests, which no rule stops, to listeners with a fixed response.
func (b *bench) measureWebACLs() error {
	port, err := freePort()
	if err != nil {
		return err
	}
	api, err := b.startFakelb("--memory", "--traffic=127.0.0.1:"+port)
	if err != nil {
		return err
	}
	defer api.stop()
	viaPort := &http.Transport{Proxy: http.ProxyURL(&url.URL{Host: "127.0.0.1:" + port}), MaxIdleConnsPerHost: connections}
	defer viaPort.CloseIdleConnections()

	sets, err := createIPSets(api.send, 50, 10*b.groups)
	if err != nil {
		return err
	}
	longCount := blocking + `{"RegexMatchStatement": {"RegexString": "[ab]{1,1000}c", "FieldToMatch": {"Body": {}}, ` + inLowercase + `}}`
	rows := []struct {
		title string
		rules []string
		body  string
	}{
		{"20 full IP sets", sets[:20], ""},
		{"21 full IP sets", sets[:21], ""},
		{"50 full IP sets", sets, ""},
		{"50 rules, 4 of them managed groups", usualRules(), ""},
		{"`[ab]{1,1000}c` on a body of 8 KB", []string{longCount}, "c" + strings.Repeat("ab", 4000)},
	}
	var measurements []measurement
	for i, row := range rows {
		name := fmt.Sprint("guarded-", i)
		if err := createGuardedBalancer(api.send, name, row.rules); err != nil {
			return err
		}
		site := &process{cmd: api.cmd, url: "http://" + name + ".localhost", client: &http.Client{Transport: viaPort}}
		r := request{method: http.MethodPost, path: "/shop/items?page=2&sort=name", body: row.body}
		visit := func(_ *account, send sender, _ int) error {
			_, err := send(r)
			return err
		}
		measurements = append(measurements, b.cpuOf(&subject{process: site}, work{job: visit}))
	}
	us, err := medians(b.rounds, measurements...)
	if err != nil {
		return err
	}
	b.heading("CPU time for each request, through a web ACL with", "fakelb, µs", "÷ the first row")
	for i, row := range rows {
		b.row(row.title, figure(us[i]), fmt.Sprintf("%.2f", us[i]/us[0]))
	}
	return nil
}

// createIPSets returns the action and statement of a rule for each set.
func createIPSets(send sender, sets, size int) (rules []string, err error) {
	for set := range sets {
		addresses := make([]string, min(size, 10_000))
		for i := range addresses {
			addresses[i] = fmt.Sprintf(`"10.%d.%d.%d/32"`, set, i/128, i%128*2)
		}
		arn, err := createInWAF(send, "CreateIPSet", fmt.Sprintf(
			`"Name": "set-%d", "IPAddressVersion": "IPV4", "Addresses": [%s]`, set, strings.Join(addresses, ",")))
		if err != nil {
			return nil, err
		}
		rules = append(rules, blocking+`{"IPSetReferenceStatement": {"ARN": "`+arn+`"}}`)
	}
	return rules, nil
}

func usualRules() []string {
	rules := []string{blocking + `{"RateBasedStatement": {"AggregateKeyType": "IP", "Limit": 2000000000}}`}
	for _, group := range []string{"CommonRuleSet", "KnownBadInputsRuleSet", "SQLiRuleSet", "AmazonIpReputationList"} {
		rules = append(rules, `"OverrideAction": {"None": {}},
			"Statement": {"ManagedRuleGroupStatement": {"VendorName": "AWS", "Name": "AWSManagedRules`+group+`"}}`)
	}
	for range 5 {
		rules = append(rules, blocking+`{"RegexMatchStatement": {"RegexString": "\\b(curl|wget|nikto|sqlmap)/\\d",
			"FieldToMatch": {"SingleHeader": {"Name": "user-agent"}}, `+inLowercase+`}}`)
	}
	for len(rules) < rulesInWebACL {
		rules = append(rules, blocking+`{"ByteMatchStatement": {"SearchString": "L2FkbWlu", "PositionalConstraint": "STARTS_WITH",
			"FieldToMatch": {"UriPath": {}}, `+inLowercase+`}}`)
	}
	return rules
}

// createGuardedBalancer makes a load balancer that answers 200, with a web ACL of these rules.
func createGuardedBalancer(send sender, name string, rules []string) error {
	named := make([]string, len(rules))
	for i, rule := range rules {
		named[i] = fmt.Sprintf(`{"Name": "rule-%d", "Priority": %[1]d, %s, %s}`, i, sampled, rule)
	}
	acl, err := createInWAF(send, "CreateWebACL", fmt.Sprintf(
		`"Name": %q, "DefaultAction": {"Allow": {}}, %s, "Rules": [%s]`, name, sampled, strings.Join(named, ",")))
	if err != nil {
		return err
	}
	reply, err := send(ec2Call(accountID(0), "DescribeSubnets"))
	if err != nil {
		return err
	}
	parameters := url.Values{"Name": {name}}
	for i, subnet := range regexp.MustCompile(`<subnetId>([^<]+)`).FindAllSubmatch(reply, 2) {
		parameters.Set(fmt.Sprint("Subnets.member.", i+1), string(subnet[1]))
	}
	if reply, err = send(elbCall(accountID(0), "CreateLoadBalancer", parameters.Encode())); err != nil {
		return err
	}
	balancer := element(reply, "LoadBalancerArn")
	if _, err := send(elbCall(accountID(0), "CreateListener", "Protocol=HTTP&Port=80&LoadBalancerArn="+url.QueryEscape(balancer)+
		"&DefaultActions.member.1.Type=fixed-response&DefaultActions.member.1.FixedResponseConfig.StatusCode=200")); err != nil {
		return err
	}
	_, err = send(wafCall(accountID(0), "AssociateWebACL", fmt.Sprintf(`{"WebACLArn": %q, "ResourceArn": %q}`, acl, balancer)))
	return err
}

func createInWAF(send sender, action, members string) (arn string, err error) {
	reply, err := send(wafCall(accountID(0), action, `{"Scope": "REGIONAL", `+members+`}`))
	if err != nil {
		return "", err
	}
	var created struct{ Summary struct{ ARN string } }
	err = json.Unmarshal(reply, &created)
	return created.Summary.ARN, err
}
