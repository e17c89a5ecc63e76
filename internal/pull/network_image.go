package pull

import (
	"cmp"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// copyImages asks by a filter, since a list of IDs fails as a whole for one image that is gone.
func (n *networkCopier) copyImages(instances []*ec2api.Instance) {
	var ids set
	for _, i := range instances {
		ids.add(opt.Value(i.ImageId))
	}
	for _, filters := range ec2Filters("image-id", ids) {
		var out ec2api.DescribeImagesOutput
		n.read(&ec2api.DescribeImagesInput{Filters: filters, IncludeDeprecated: new(true)}, &out)
		for _, m := range out.Images {
			n.copyImage(m)
		}
	}
	for id := range ids {
		if !n.copied[id] {
			n.leaveOut("The image %s, which is gone or could not be read. Its instances keep its ID.", id)
		}
	}
}

func (n *networkCopier) copyImage(m ec2api.Image) {
	id := opt.Value(m.ImageId)
	in := &ec2api.RegisterImageInput{
		Name: cmp.Or(opt.Value(m.Name), id), Description: nonEmpty(m.Description), Architecture: m.Architecture,
		RootDeviceName: nonEmpty(m.RootDeviceName), TagSpecifications: ec2Tags("image", m.Tags),
	}
	if owner := n.otherOwner(m.OwnerId); owner != "" {
		in.ImageLocation = new(owner + "/" + in.Name)
	}
	for _, mapping := range m.BlockDeviceMappings {
		if mapping.Ebs != nil && in.RootDeviceName != nil && opt.Value(mapping.DeviceName) == *in.RootDeviceName {
			root := &ec2api.EbsBlockDevice{VolumeType: mapping.Ebs.VolumeType, VolumeSize: mapping.Ebs.VolumeSize}
			in.BlockDeviceMappings = []ec2api.BlockDeviceMapping{{DeviceName: in.RootDeviceName, Ebs: root}}
		}
	}
	n.create(imagesPart, id, in, map[string]string{"CreationDate": opt.Value(m.CreationDate), "ImageOwnerAlias": opt.Value(m.ImageOwnerAlias)})
}
