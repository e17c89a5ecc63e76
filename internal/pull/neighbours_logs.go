package pull

import (
	"slices"
	"time"

	"github.com/fakelb/fakelb/internal/api/logsapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var logsReads = []string{"logs.DescribeLogGroups", "logs.ListTagsForResource"}

// copyLogGroup leaves its policy to the logging configuration, which writes one.
func (c *copier) copyLogGroup(groupARN string) {
	name, _ := c.own(groupARN, "logs", "log-group:")
	var listed logsapi.DescribeLogGroupsOutput
	c.read(&logsapi.DescribeLogGroupsInput{LogGroupNamePrefix: &name}, &listed)
	i := slices.IndexFunc(listed.LogGroups, func(g logsapi.LogGroup) bool { return opt.Value(g.LogGroupName) == name })
	if i < 0 {
		c.trust(groupARN, isUnreadable)
		return
	}
	g := listed.LogGroups[i]
	var tagged logsapi.ListTagsForResourceOutput
	c.readTags(groupARN, &logsapi.ListTagsForResourceInput{ResourceArn: groupARN}, &tagged)
	c.add(neighbours, fixture.Call{
		Heading:  "Log group " + name,
		Assigned: assignedTimes(map[string]*time.Time{"creationTime": new(time.UnixMilli(opt.Value(g.CreationTime)))}),
		Input: &logsapi.CreateLogGroupInput{
			LogGroupName: name, LogGroupClass: g.LogGroupClass, KmsKeyId: g.KmsKeyId, Tags: tagsIfAny(tagged.Tags),
			DeletionProtectionEnabled: nonEmpty(g.DeletionProtectionEnabled),
		},
	})
	if g.RetentionInDays != nil {
		c.add(neighbours, fixture.Call{Input: &logsapi.PutRetentionPolicyInput{LogGroupName: name, RetentionInDays: *g.RetentionInDays}})
	}
}
