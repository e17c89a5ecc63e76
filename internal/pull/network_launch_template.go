package pull

import (
	"fmt"
	"strconv"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

const templatePage int32 = 200

// copyLaunchTemplates copies those of single instances, which Terraform replaces if their template is gone.
func (n *networkCopier) copyLaunchTemplates(instances []*ec2api.Instance) {
	var ids, versions set
	for _, i := range instances {
		if id := instanceTag(i, "aws:ec2launchtemplate:id"); id != "" && instanceTag(i, autoScalingTag) == "" {
			ids.add(id)
			versions.add(id + " " + instanceTag(i, "aws:ec2launchtemplate:version"))
		}
	}
	if len(ids) == 0 {
		return
	}
	var out ec2api.DescribeLaunchTemplatesOutput
	n.read(&ec2api.DescribeLaunchTemplatesInput{MaxResults: new(templatePage)}, &out)
	for _, t := range out.LaunchTemplates {
		if ids[opt.Value(t.LaunchTemplateId)] {
			n.copyLaunchTemplate(t, versions)
		}
	}
}

// copyLaunchTemplate copies the first version, the default, the latest, and those that used has as "ID NUMBER".
// None keeps its user data.
func (n *networkCopier) copyLaunchTemplate(t ec2api.LaunchTemplate, used set) {
	id := *t.LaunchTemplateId
	var out ec2api.DescribeLaunchTemplateVersionsOutput
	if !n.read(&ec2api.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, MaxResults: new(templatePage)}, &out) {
		n.leaveOut("The launch template %s, whose versions could not be read.", id)
	}
	var first, latest int64
	for _, v := range out.LaunchTemplateVersions {
		number := opt.Value(v.VersionNumber)
		if latest = max(latest, number); first == 0 || number < first {
			first = number
		}
	}
	for _, v := range out.LaunchTemplateVersions {
		number := opt.Value(v.VersionNumber)
		text := strconv.FormatInt(number, 10)
		if number != first && number != latest && !opt.Value(v.DefaultVersion) && !used[id+" "+text] {
			continue
		}
		var data ec2api.RequestLaunchTemplateData
		if n.alike(v.LaunchTemplateData, &data); opt.Value(data.UserData) != "" {
			n.leaveOut("The user data of the launch template %s, which may hold secrets.", id)
		}
		data.UserData = nil
		call := fixture.Call{
			Input: &ec2api.CreateLaunchTemplateVersionInput{
				LaunchTemplateId: &id, VersionDescription: v.VersionDescription, LaunchTemplateData: data,
			},
			Assigned: map[string]string{"VersionNumber": text, "CreateTime": timeText(v.CreateTime)},
		}
		if number == first {
			call.ID, call.Input = id, &ec2api.CreateLaunchTemplateInput{
				LaunchTemplateName: opt.Value(t.LaunchTemplateName), VersionDescription: v.VersionDescription, LaunchTemplateData: data,
				TagSpecifications: ec2Tags("launch-template", t.Tags),
			}
		}
		key := fmt.Sprintf("%s %019d", id, number)
		if n.put(templatesPart, key, call); opt.Value(v.DefaultVersion) && number != first {
			n.change(templatesPart, key, &ec2api.ModifyLaunchTemplateInput{LaunchTemplateId: &id, DefaultVersion: &text})
		}
	}
}
