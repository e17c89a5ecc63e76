package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

const rulesInWebACL = 50

// account is the resources that the work is done on, in one server.
type account struct {
	id, vpc  string
	groups   []string // ARNs, ready for a form
	webACLID string
}

// job is one piece of work: the requests that it sends the i-th time.
type job func(a *account, send sender, i int) error

// fill gives an account its target groups.
func fill(p *process, id string, groups int) (*account, error) {
	vpcs, err := p.send(ec2Call(id, "DescribeVpcs"))
	if err != nil {
		return nil, err
	}
	a := &account{id: id, vpc: element(vpcs, "vpcId"), groups: make([]string, groups)}
	return a, inParallel(p.writers, func(i int) bool { return i < groups }, func(i int) (err error) {
		a.groups[i], err = a.createGroup(p.send, groupName(i))
		return err
	})
}

func accountID(i int) string {
	return fmt.Sprintf("%012d", i)
}

func groupName(i int) string {
	return "group-" + strconv.Itoa(i)
}

func (a *account) createGroup(send sender, name string) (arn string, err error) {
	reply, err := send(elbCall(a.id, "CreateTargetGroup", "Protocol=HTTP&Port=80&VpcId="+a.vpc+"&Name="+name))
	return url.QueryEscape(element(reply, "TargetGroupArn")), err
}

func (a *account) createWebACL(send sender) error {
	const (
		visibility = `"VisibilityConfig": {"MetricName": "bench", "SampledRequestsEnabled": true, "CloudWatchMetricsEnabled": true}`
		rule       = `{"Name": "rule-%d", "Priority": %[1]d, "Action": {"Block": {}}, %s, "Statement": {"ByteMatchStatement": {
			"SearchString": "L2FkbWlu", "PositionalConstraint": "STARTS_WITH", "FieldToMatch": {"UriPath": {}},
			"TextTransformations": [{"Priority": 0, "Type": "LOWERCASE"}]}}}`
	)
	rules := make([]string, rulesInWebACL)
	for i := range rules {
		rules[i] = fmt.Sprintf(rule, i, visibility)
	}
	reply, err := send(wafCall(a.id, "CreateWebACL", fmt.Sprintf(
		`{"Name": "bench", "Scope": "REGIONAL", "DefaultAction": {"Allow": {}}, %s, "Rules": [%s]}`, visibility, strings.Join(rules, ","))))
	if err != nil {
		return err
	}
	var created struct{ Summary struct{ ID string } }
	err = json.Unmarshal(reply, &created)
	a.webACLID = created.Summary.ID
	return err
}

func (a *account) describeByARN(send sender, i int) error {
	_, err := send(elbCall(a.id, "DescribeTargetGroups", "TargetGroupArns.member.1="+a.groups[i%len(a.groups)]))
	return err
}

func (a *account) describeByName(send sender, i int) error {
	_, err := send(elbCall(a.id, "DescribeTargetGroups", "Names.member.1="+groupName(i%len(a.groups))))
	return err
}

func (a *account) describePage(send sender, _ int) error {
	_, err := send(elbCall(a.id, "DescribeTargetGroups", "PageSize=100"))
	return err
}

func (a *account) getWebACL(send sender, _ int) error {
	_, err := send(wafCall(a.id, "GetWebACL", `{"Name": "bench", "Scope": "REGIONAL", "Id": "`+a.webACLID+`"}`))
	return err
}

func (a *account) createAndDelete(send sender, i int) error {
	arn, err := a.createGroup(send, "brief-"+strconv.Itoa(i))
	if err == nil {
		_, err = send(elbCall(a.id, "DeleteTargetGroup", "TargetGroupArn="+arn))
	}
	return err
}
