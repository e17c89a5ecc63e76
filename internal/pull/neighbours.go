package pull

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

var neighbourReads = slices.Concat(acmReads, iamReads, lambdaReads, s3Reads, logsReads, firehoseReads, cognitoReads, stageReads, zoneReads)

// copyNeighbours copies as much of what is named as fakelb checks, and as keeps Terraform from replacing it, which would
// spread to the listener or web ACL. What is not copied is taken on trust.
func (c *copier) copyNeighbours() {
	var validations set
	for _, certificateARN := range c.named.certificates.sorted() {
		if name, ok := c.own(certificateARN, "iam", "server-certificate/"); ok {
			c.copyServerCertificate(certificateARN, name)
		} else if _, ok := c.own(certificateARN, "acm", "certificate/"); ok {
			c.copyCertificate(certificateARN, &validations)
		} else {
			c.trust(certificateARN, isElsewhere)
		}
	}
	c.copyLogDestinations()
	c.copyBuckets()
	c.copyFunctions()
	c.copyUserPools()
	c.copyStages()
	c.copyZones(validations)
}

func (c *copier) copyLogDestinations() {
	var groups set // a group has two ARNs
	for _, destination := range c.named.logDestinations.sorted() {
		if path, ok := c.own(destination, "s3", ""); ok {
			bucket, _, _ := strings.Cut(path, "/")
			c.named.buckets.add(bucket)
		} else if name, ok := c.own(destination, "firehose", "deliverystream/"); ok {
			c.copyStream(destination, name)
		} else if _, ok := c.own(destination, "logs", "log-group:"); ok {
			groups.add(strings.TrimSuffix(destination, ":*"))
		} else {
			c.trust(destination, isElsewhere)
		}
	}
	for _, groupARN := range groups.sorted() {
		c.copyLogGroup(groupARN)
	}
}

// own returns what follows a prefix in the resource of an ARN, if that is of a service in the account and region that are read.
func (c *copier) own(resourceARN, service, prefix string) (rest string, ok bool) {
	parts, _ := arn.Parse(resourceARN)
	rest, ok = strings.CutPrefix(parts.Resource, prefix)
	isHere := cmp.Or(parts.AccountID, c.account) == c.account && cmp.Or(parts.Region, c.region) == c.region
	return rest, ok && rest != "" && parts.Service == service && isHere
}

// Why a neighbour is not copied.
const (
	isElsewhere  = "is not of this account and region"
	isUnreadable = "could not be read"
)

func (c *copier) trust(neighbour, reason string) {
	c.leaveOut("%s, which %s. It is taken on trust.", neighbour, reason)
}

// readTags is read for the tags of a neighbour, which is worth copying without them.
func (c *copier) readTags(neighbour string, input, output any) {
	if !c.readIfAny(input, output) {
		c.leaveOut("The tags of %s.", neighbour)
	}
}

// readIfAny is read for a setting whose absence is an answer too.
func (c *copier) readIfAny(input, output any) bool {
	return c.read(input, output) || c.absent
}
