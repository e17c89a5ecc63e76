package pull

import (
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/api/cognitoapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var cognitoReads = []string{
	"cognito.DescribeUserPool", "cognito.DescribeUserPoolDomain", "cognito.ListUserPoolClients", "cognito.DescribeUserPoolClient",
}

func (c *copier) copyUserPools() {
	for _, poolARN := range c.named.userPools.sorted() {
		if poolID, ok := c.own(poolARN, "cognito-idp", "userpool/"); !ok {
			c.trust(poolARN, isElsewhere)
		} else if !c.copyUserPool(poolID) {
			c.trust(poolARN, isUnreadable)
		}
	}
}

// copyUserPool copies all or nothing, since an action would be refused for a domain or a client that the pool lacked.
func (c *copier) copyUserPool(poolID string) bool {
	var described cognitoapi.DescribeUserPoolOutput
	var listed cognitoapi.ListUserPoolClientsOutput
	if !c.read(&cognitoapi.DescribeUserPoolInput{UserPoolId: poolID}, &described) || described.UserPool == nil ||
		!c.read(&cognitoapi.ListUserPoolClientsInput{UserPoolId: poolID, MaxResults: new(int32(60))}, &listed) {
		return false
	}
	calls := []fixture.Call{c.poolCreation(poolID, described.UserPool)}

	var domains, clients set
	domains.add(opt.Value(described.UserPool.Domain), opt.Value(described.UserPool.CustomDomain))
	for _, domain := range domains.sorted() {
		var got cognitoapi.DescribeUserPoolDomainOutput
		if !c.read(&cognitoapi.DescribeUserPoolDomainInput{Domain: domain}, &got) {
			return false
		}
		d := opt.Value(got.DomainDescription)
		in := &cognitoapi.CreateUserPoolDomainInput{
			UserPoolId: poolID, Domain: domain, ManagedLoginVersion: d.ManagedLoginVersion, Routing: d.Routing,
		}
		if opt.Value(d.CustomDomainConfig).CertificateArn != "" { // a prefix may have an empty one
			in.CustomDomainConfig = d.CustomDomainConfig
		}
		if opt.Value(d.UserPoolId) == poolID {
			calls = append(calls, fixture.Call{Input: in})
		}
	}
	for _, client := range listed.UserPoolClients {
		clients.add(opt.Value(client.ClientId))
	}
	for _, clientID := range clients.sorted() {
		var got cognitoapi.DescribeUserPoolClientOutput
		if !c.readIfAny(&cognitoapi.DescribeUserPoolClientInput{UserPoolId: poolID, ClientId: clientID}, &got) {
			return false
		}
		if got.UserPoolClient != nil {
			calls = append(calls, c.clientCreation(clientID, got.UserPoolClient))
		}
	}
	c.addUnder(neighbours, "User pool "+opt.Value(described.UserPool.Name), calls)
	return true
}

func (c *copier) poolCreation(poolID string, p *cognitoapi.UserPoolType) fixture.Call {
	in := &cognitoapi.CreateUserPoolInput{PoolName: opt.Value(p.Name)}
	c.alike(p, in)
	in.UserPoolTags = tagsIfAny(p.UserPoolTags)
	for _, a := range inOrder(p.SchemaAttributes, func(a cognitoapi.SchemaAttributeType) string { return opt.Value(a.Name) }) {
		if _, name, isCustom := strings.Cut(opt.Value(a.Name), "custom:"); isCustom {
			a.Name = &name
		} else if isUsual(a) {
			continue
		}
		in.Schema = append(in.Schema, a)
	}
	return fixture.Call{
		Input: in, ID: poolID,
		Assigned: assignedTimes(map[string]*time.Time{"CreationDate": p.CreationDate, "LastModifiedDate": p.LastModifiedDate}),
	}
}

// isUsual reports whether a standard attribute is as a pool has it unasked.
func isUsual(a cognitoapi.SchemaAttributeType) bool {
	name, limits := opt.Value(a.Name), opt.Value(a.StringAttributeConstraints)
	lengths := opt.Value(limits.MinLength) + "-" + opt.Value(limits.MaxLength)
	return name == "sub" || name == "identities" ||
		opt.Value(a.Mutable) && !opt.Value(a.Required) && (lengths == "-" || lengths == "0-2048" || name == "birthdate" && lengths == "10-10")
}

func (c *copier) clientCreation(clientID string, client *cognitoapi.UserPoolClientType) fixture.Call {
	in := new(cognitoapi.CreateUserPoolClientInput)
	if c.alike(client, in); in.ClientSecret != nil {
		in.ClientSecret = new(strings.ReplaceAll(placeholder, "-", "_")) // a secret can have no hyphen
		c.leaveOut("The secrets of user pools' clients.")
	}
	return fixture.Call{
		Input: in, ID: clientID,
		Assigned: assignedTimes(map[string]*time.Time{"CreationDate": client.CreationDate, "LastModifiedDate": client.LastModifiedDate}),
	}
}
