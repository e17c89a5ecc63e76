package pull

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/service/view"
)

// certificatesPerCall is how many AddListenerCertificates takes.
const certificatesPerCall = 10

// listenerCopier copies one listener, with its rules.
type listenerCopier struct {
	*elbv2Copier
	lb         *api.LoadBalancer
	listener   *api.Listener
	arn, title string
}

func (e *elbv2Copier) copyListener(lb *api.LoadBalancer, d *api.Listener) {
	l := listenerCopier{e, lb, d, opt.Value(d.ListenerArn), "the listener of " + titleOf(lb)}
	if d.Port != nil {
		l.title = fmt.Sprintf("listener %s:%d of %s", d.Protocol, *d.Port, titleOf(lb))
	}
	var (
		defaults = elbv2.DefaultListenerAttributes(d)

		attributes   api.DescribeListenerAttributesOutput
		certificates api.DescribeListenerCertificatesOutput
		rules        api.DescribeRulesOutput
	)
	// AWS refuses to describe what a listener cannot have.
	if len(defaults) > 0 && !l.readPart("attributes", l.title, &api.DescribeListenerAttributesInput{ListenerArn: l.arn}, &attributes) {
		return
	}
	if lb.Type != api.LoadBalancerTypeEnumGateway &&
		!l.readPart("rules", l.title, &api.DescribeRulesInput{ListenerArn: &l.arn, PageSize: new(elbPageSize)}, &rules) {
		return
	}
	if len(d.Certificates) > 0 {
		d.Certificates = d.Certificates[:1] // the default, which other emulators follow with the added ones
		l.readPart("certificates", l.title, &api.DescribeListenerCertificatesInput{ListenerArn: l.arn, PageSize: new(elbPageSize)}, &certificates)
	}

	l.add(balancers, l.creation(rules.Rules))
	if changed := changedAttributes(attributes.Attributes, defaults); changed != nil {
		l.add(balancers, fixture.Call{Input: &api.ModifyListenerAttributesInput{ListenerArn: l.arn, Attributes: changed}})
	}
	added := slices.DeleteFunc(certificates.Certificates, func(c api.Certificate) bool { return opt.Value(c.IsDefault) })
	for some := range slices.Chunk(l.certificatesOf(added), certificatesPerCall) {
		l.add(balancers, fixture.Call{Input: &api.AddListenerCertificatesInput{ListenerArn: l.arn, Certificates: some}})
	}
	l.copyRules(rules.Rules)
}

func (l listenerCopier) creation(rules []api.Rule) fixture.Call {
	d := l.listener
	in := &api.CreateListenerInput{
		LoadBalancerArn: opt.Value(l.lb.LoadBalancerArn), Protocol: d.Protocol, Port: d.Port,
		SslPolicy: nonEmpty(d.SslPolicy), Certificates: l.certificatesOf(d.Certificates),
		DefaultActions: l.actionsOf(d.DefaultActions),
	}
	if len(d.AlpnPolicy) > 0 {
		in.AlpnPolicy = d.AlpnPolicy
	}
	if m := d.MutualAuthentication; m != nil && (d.Protocol != api.ProtocolEnumHttps || opt.Or(m.Mode, "off") != "off") {
		in.MutualAuthentication = m
		l.usedTrustStores.add(opt.Value(m.TrustStoreArn))
	}
	l.tagLater(l.arn, &in.Tags)

	call := fixture.Call{Heading: "The listener of " + opt.Value(l.lb.LoadBalancerName), Input: in, ID: l.arn}
	if d.Port != nil {
		call.Heading = fmt.Sprintf("Listener %s:%d of %s", d.Protocol, *d.Port, opt.Value(l.lb.LoadBalancerName))
	}
	if i := slices.IndexFunc(rules, isDefaultRule); i >= 0 && rules[i].RuleArn != nil {
		call.Assigned = assignedOf("DefaultRuleArn", *rules[i].RuleArn)
		l.defaultRules = append(l.defaultRules, *rules[i].RuleArn)
	}
	return call
}

func isDefaultRule(r api.Rule) bool {
	return opt.Value(r.IsDefault)
}

func (l listenerCopier) certificatesOf(described []api.Certificate) (certificates []api.Certificate) {
	for _, d := range inOrder(described, func(d api.Certificate) string { return opt.Value(d.CertificateArn) }) {
		l.named.certificates.add(opt.Value(d.CertificateArn))
		certificates = append(certificates, api.Certificate{CertificateArn: d.CertificateArn})
	}
	return certificates
}

func (l listenerCopier) copyRules(rules []api.Rule) {
	byARN := func(r api.Rule) string { return opt.Value(r.RuleArn) }
	byPriority := func(r api.Rule) string { return fmt.Sprintf("%010s %s", opt.Value(r.Priority), byARN(r)) }
	for _, r := range inOrder(inOrder(slices.DeleteFunc(rules, isDefaultRule), byARN), byPriority) {
		priority, err := strconv.ParseUint(opt.Value(r.Priority), 10, 31)
		if err != nil || priority == 0 {
			l.leaveOut("Rule %s has the priority %q, which fakelb cannot read.", byARN(r), opt.Value(r.Priority))
			continue
		}
		in := &api.CreateRuleInput{
			ListenerArn: l.arn, Priority: int32(priority), Conditions: list.Map(r.Conditions, conditionOf), Actions: l.actionsOf(r.Actions),
		}
		if len(r.Transforms) > 0 {
			in.Transforms = r.Transforms
		}
		l.tagLater(byARN(r), &in.Tags)
		l.add(balancers, fixture.Call{Input: in, ID: byARN(r)})
	}
}

// conditionOf drops the short form, which AWS describes beside the long one and refuses beside it.
func conditionOf(d api.RuleCondition) api.RuleCondition {
	hasBoth := d.HostHeaderConfig != nil || d.PathPatternConfig != nil
	if hasBoth || len(d.Values) == 0 {
		d.Values = nil
	}
	if hasBoth || len(d.RegexValues) == 0 {
		d.RegexValues = nil
	}
	return d
}

func (l listenerCopier) actionsOf(described []api.Action) []api.Action {
	return list.Map(described, func(a api.Action) api.Action {
		if a.Type == api.ActionTypeEnumForward {
			l.shortenForward(&a)
		}
		if oidc := a.AuthenticateOidcConfig; oidc != nil {
			oidc.ClientSecret, oidc.UseExistingClientSecret = new(placeholder), nil
			l.leaveOut("The secret of OIDC client %s, which AWS does not return, is a placeholder in %s.", oidc.ClientId, l.title)
		}
		if cognito := a.AuthenticateCognitoConfig; cognito != nil {
			l.named.userPools.add(cognito.UserPoolArn)
		}
		return a
	})
}

// shortenForward leaves one of the two forms that AWS describes: the short one, if that means the same.
func (l listenerCopier) shortenForward(a *api.Action) {
	config := opt.Value(a.ForwardConfig)
	if len(config.TargetGroups) == 0 {
		l.useGroup(opt.Value(a.TargetGroupArn))
		return
	}
	for _, t := range config.TargetGroups {
		l.useGroup(opt.Value(t.TargetGroupArn))
	}
	if sticky := opt.Value(config.TargetGroupStickinessConfig); !opt.Value(sticky.Enabled) && sticky.DurationSeconds == nil {
		config.TargetGroupStickinessConfig = nil
	}
	first := config.TargetGroups[0]
	hasUsualWeight := first.Weight == nil || *first.Weight == 1 && l.lb.Type == api.LoadBalancerTypeEnumApplication
	if len(config.TargetGroups) == 1 && hasUsualWeight && config.TargetGroupStickinessConfig == nil {
		a.TargetGroupArn, a.ForwardConfig = first.TargetGroupArn, nil
	} else {
		a.TargetGroupArn, a.ForwardConfig = nil, &config
	}
}

func (l listenerCopier) useGroup(arn string) {
	const genevePort int32 = 6081
	if arn != "" && l.usedGroups[arn] == nil {
		l.usedGroups[arn] = &api.CreateTargetGroupInput{
			Name: view.NameIn(arn), VpcId: l.lb.VpcId,
			Protocol: cmp.Or(l.listener.Protocol, api.ProtocolEnumGeneve), Port: cmp.Or(l.listener.Port, new(genevePort)),
		}
	}
}
