package pull

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// lambdaReads lacks GetFunction, which gives away the code.
var lambdaReads = []string{"lambda.ListVersionsByFunction", "lambda.ListAliases", "lambda.GetPolicy", "lambda.ListTags"}

const latestVersion = "$LATEST"

func (c *copier) copyFunctions() {
	var functions set
	qualifiers := map[string][]string{}
	for _, target := range c.named.functions.sorted() {
		rest, ok := c.own(target, "lambda", "function:")
		if !ok {
			c.trust(target, isElsewhere)
			continue
		}
		name, qualifier, _ := strings.Cut(rest, ":")
		functionARN := strings.TrimSuffix(target, rest) + name
		functions.add(functionARN)
		qualifiers[functionARN] = append(qualifiers[functionARN], qualifier)
	}
	for _, functionARN := range functions.sorted() {
		if !c.copyFunction(functionARN, qualifiers[functionARN]) {
			c.trust(functionARN, isUnreadable)
		}
	}
}

// copyFunction copies all or nothing, since one that lacked an alias or a permission would be refused as a target.
func (c *copier) copyFunction(functionARN string, targets []string) bool {
	name, _ := c.own(functionARN, "lambda", "function:")
	var versions lambdaapi.ListVersionsByFunctionOutput
	var aliases lambdaapi.ListAliasesOutput
	if !c.read(&lambdaapi.ListAliasesInput{FunctionName: name}, &aliases) || // first, since a deployment publishes and then points
		!c.read(&lambdaapi.ListVersionsByFunctionInput{FunctionName: name}, &versions) {
		return false
	}
	versions.Versions = inOrder(versions.Versions, versionPosition)
	aliases.Aliases = inOrder(aliases.Aliases, func(a lambdaapi.AliasConfiguration) string { return opt.Value(a.Name) })
	if len(versions.Versions) == 0 || opt.Value(versions.Versions[0].Version) != latestVersion {
		return false
	}

	inUse, ok := c.versionsInUse(name, versions.Versions, aliases.Aliases, targets)
	if !ok {
		return false
	}
	calls, qualifiers := []fixture.Call{c.functionCreation(functionARN, name, versions.Versions[0])}, []string{""}
	for _, v := range inUse {
		in := &lambdaapi.PublishVersionInput{FunctionName: name, Description: v.Description}
		calls, qualifiers = append(calls, fixture.Call{Input: in, ID: *v.Version, Assigned: assignedToVersion(v)}), append(qualifiers, *v.Version)
	}
	for _, a := range aliases.Aliases {
		in := &lambdaapi.CreateAliasInput{FunctionName: name}
		c.alike(a, in)
		calls, qualifiers = append(calls, fixture.Call{Input: in}), append(qualifiers, in.Name)
	}
	var granted []fixture.Call
	for _, qualifier := range qualifiers {
		var policy lambdaapi.GetPolicyOutput
		if !c.readIfAny(&lambdaapi.GetPolicyInput{FunctionName: name, Qualifier: opt.NonZero(qualifier)}, &policy) {
			return false
		}
		granted = append(granted, c.permissionsIn(opt.Value(policy.Policy), name, qualifier)...)
	}
	c.addUnder(neighbours, "Function "+name, calls)
	c.addUnder(permissions, "Permissions of the function "+name, granted)
	c.leaveOut("The code, environments and roles of functions.")
	return true
}

// versionPosition orders versions by number, after $LATEST.
func versionPosition(v lambdaapi.FunctionConfiguration) string {
	if version := opt.Value(v.Version); !strings.HasPrefix(version, latestVersion) {
		return fmt.Sprintf("%020s", version)
	}
	return *v.Version
}

// versionsInUse picks the newest, and those that a target or an alias names. A function may have thousands of others.
// It fails if an alias names one that is gone.
func (c *copier) versionsInUse(
	name string, versions []lambdaapi.FunctionConfiguration, aliases []lambdaapi.AliasConfiguration, targets []string,
) (picked []lambdaapi.FunctionConfiguration, ok bool) {
	var aliased set
	for _, a := range aliases {
		aliased.add(opt.Value(a.FunctionVersion))
		aliased.add(slices.Collect(maps.Keys(opt.Value(a.RoutingConfig).AdditionalVersionWeights))...)
	}
	for i, v := range versions {
		switch {
		case v.Version == nil || strings.HasPrefix(*v.Version, latestVersion):
		case aliased[*v.Version] || slices.Contains(targets, *v.Version) || i == len(versions)-1:
			delete(aliased, *v.Version)
			picked = append(picked, v)
		default:
			c.leaveOut("The older versions of the function %s that no target or alias names.", name)
		}
	}
	delete(aliased, latestVersion)
	return picked, len(aliased) == 0
}

func (c *copier) functionCreation(functionARN, name string, v lambdaapi.FunctionConfiguration) fixture.Call {
	v.Environment, v.AcceleratorConfig, v.RuntimeConfig = nil, nil, nil
	in := &lambdaapi.CreateFunctionInput{ImageConfig: opt.Value(v.ImageConfigResponse).ImageConfig}
	for _, layer := range v.Layers {
		in.Layers = append(in.Layers, opt.Value(layer.Arn))
	}
	v.Layers = nil
	c.alike(v, in)
	if vpc := opt.Value(v.VpcConfig); len(vpc.SubnetIds) == 0 {
		in.VpcConfig = nil
	} else {
		slices.Sort(in.VpcConfig.SubnetIds)
		slices.Sort(in.VpcConfig.SecurityGroupIds)
		c.named.subnets.add(vpc.SubnetIds...)
	}
	var tagged lambdaapi.ListTagsOutput
	c.readTags(functionARN, &lambdaapi.ListTagsInput{Resource: functionARN}, &tagged)
	in.FunctionName, in.Tags = name, tagsIfAny(tagged.Tags)
	return fixture.Call{Input: in, Assigned: assignedToVersion(v)}
}

func assignedToVersion(v lambdaapi.FunctionConfiguration) map[string]string {
	modified, _ := time.Parse("2006-01-02T15:04:05-0700", opt.Value(v.LastModified)) // or else it is left out
	assigned := assignedTimes(map[string]*time.Time{"LastModified": &modified})
	assigned["CodeSha256"], assigned["CodeSize"] = opt.Or(v.CodeSha256, "unknown"), strconv.FormatInt(opt.Value(v.CodeSize), 10)
	return assigned
}
