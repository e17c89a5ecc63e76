package ec2

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	imagePrefix = "ami-"
	rootDevice  = "/dev/xvda"

	amazonAccount, canonicalAccount = "137112412989", "099720109477"

	linux, linuxUsage = "Linux/UNIX", "RunInstances"
)

var images = newTable[image]("image",
	naming{
		resourceType: "image", noun: "image", prefix: imagePrefix, notFoundCode: "InvalidAMIID.NotFound",
		notFoundMessage: "The image id '[%s]' does not exist", trustable: true,
		quotedIn: verifiedTests + "test_amis.py",
	},
	filters{
		"image-id": "ImageId", "name": "Name", "description": "Description", "owner-id": "OwnerId", "owner-alias": "ImageOwnerAlias",
		"state": "State", "architecture": "Architecture", "image-type": "ImageType", "is-public": "Public", "creation-date": "CreationDate",
		"root-device-name": "RootDeviceName", "root-device-type": "RootDeviceType", "virtualization-type": "VirtualizationType",
		"hypervisor": "Hypervisor", "ena-support": "EnaSupport", "sriov-net-support": "SriovNetSupport", "manifest-location": "ImageLocation",
		"platform-details": "PlatformDetails", "usage-operation": "UsageOperation",
	}.prefixed("block-device-mapping.", "BlockDeviceMappings", filters{
		"device-name": "DeviceName", "volume-type": "Ebs.VolumeType", "volume-size": "Ebs.VolumeSize", "encrypted": "Ebs.Encrypted",
		"delete-on-termination": "Ebs.DeleteOnTermination", "snapshot-id": notEmulated,
	}).and(matchesNothing, "kernel-id", "ramdisk-id", "platform", "state-reason-code", "state-reason-message",
		"image-watermark.source-image-creation-time", "image-watermark.source-image-id", "image-watermark.source-image-region",
		"image-watermark.watermark-creation-time", "image-watermark.watermark-key",
	).and(notEmulated, "boot-mode", "free-tier-eligible", "image-allowed", "product-code", "product-code.type", "public-ssm-parameter-name",
		"source-image-id", "source-image-region", "source-instance-id", "instance-type-specification.supported-instance-type",
		"instance-type-specification.unsupported-instance-type"),
).withBuiltIn(func(c *call.Context) []*image { return stockImages(c.Region) })

var duplicateImage = Rules.Add(rule.Rule{
	ID: "ec2.image.duplicate", Code: "InvalidAMIName.Duplicate", Evidence: rule.Documented,
	Message: "AMI name %s is already in use by AMI %s",
	Source:  errorCodes,
})

// image is a Linux image with one volume.
type image struct {
	ID           string                 `json:"id"`
	Owner        string                 `json:"owner"`
	Name         string                 `json:"name"`
	Description  string                 `json:"description,omitzero"`
	Architecture api.ArchitectureValues `json:"architecture"`
	VolumeType   api.VolumeType         `json:"volume_type"`
	CreatedAt    time.Time              `json:"created_at"`

	// The rest is for a copy of a real image, which a fixture marks by assigning its CreationDate.
	Copied     bool   `json:"copied,omitzero"`
	Alias      string `json:"alias,omitzero"`
	RootDevice string `json:"root_device,omitzero"`
	VolumeSize int32  `json:"volume_size,omitzero"`
}

func (m *image) id() string { return m.ID }

func (m *image) keys() keys {
	k := keys{"owner/name": {m.Owner + "/" + m.Name}}
	if m.Copied && m.alias() == "amazon" {
		k["family"] = []string{familyOf(m.Name)}
	}
	return k
}

// familyOf returns what the names of one line of Amazon's images and of their parameter start with, such as al2023-ami-minimal.
func familyOf(name string) string {
	family, variant, _ := strings.Cut(name, "-ami-")
	for _, kind := range []string{"minimal", "ecs"} {
		if strings.HasPrefix(variant, kind) {
			return family + "-ami-" + kind
		}
	}
	return family
}

func (m *image) alias() string {
	if m.Alias == "" && (m.Owner == amazonAccount || m.Owner == canonicalAccount) {
		return "amazon"
	}
	return m.Alias
}

// stockImages stand in for families of public images. Each name has its family's form, so that the usual patterns match it.
func stockImages(region string) (stock []*image) {
	add := func(owner string, volumeType api.VolumeType, names ...string) {
		for _, name := range names {
			stock = append(stock, standIn(derivedID(imagePrefix, region, name), owner, name, volumeType))
		}
	}
	add(amazonAccount, api.VolumeTypeGp3, "al2023-ami-2023.6.20250115.0-kernel-6.1-x86_64", "al2023-ami-2023.6.20250115.0-kernel-6.1-arm64")
	add(amazonAccount, api.VolumeTypeGp2, "amzn2-ami-hvm-2.0.20250115.0-x86_64-gp2")
	add(amazonAccount, api.VolumeTypeStandard, "amzn2-ami-hvm-2.0.20250115.0-x86_64-ebs")
	add(amazonAccount, api.VolumeTypeGp2, "amzn2-ami-hvm-2.0.20250115.0-arm64-gp2", "amzn2-ami-kernel-5.10-hvm-2.0.20250115.0-x86_64-gp2")
	add(canonicalAccount, api.VolumeTypeGp3, "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20250115",
		"ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-arm64-server-20250115")
	add(canonicalAccount, api.VolumeTypeGp2, "ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-amd64-server-20250115",
		"ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-arm64-server-20250115", "ubuntu/images/hvm-ssd/ubuntu-focal-20.04-amd64-server-20250115")

	// Keep the order above, and make any further image older. Otherwise a search for the most recent one finds another
	// than before, and Terraform replaces the instances in a user's state.
	first := len(stock)
	add(amazonAccount, api.VolumeTypeStandard, "amzn2-ami-minimal-hvm-2.0.20241215.0-x86_64-ebs",
		"amzn2-ami-minimal-hvm-2.0.20241215.0-arm64-ebs", "amzn-ami-vpc-nat-2018.03.0.20241215.0-x86_64-ebs")
	for _, m := range stock[first:] {
		m.CreatedAt = m.CreatedAt.AddDate(0, -1, 0)
	}
	return stock
}

func standIn(id, owner, name string, volumeType api.VolumeType) *image {
	return &image{
		ID: id, Owner: owner, Name: name, Architecture: architectureIn(name), VolumeType: volumeType,
		CreatedAt: time.Date(2025, time.January, 15, 0, 0, 0, 0, time.UTC),
	}
}

func architectureIn(name string) api.ArchitectureValues {
	if strings.Contains(name, "arm64") {
		return api.ArchitectureValuesArm64
	}
	return api.ArchitectureValuesX8664
}

// ImageLike returns the ID of an image for a public parameter: the latest copy of a real one of its family, or else a stand-in.
// Either has the architecture that the name suggests.
func ImageLike(c *call.Context, name string) string {
	var latest *image
	for _, m := range images.where(c, "family", familyOf(path.Base(name))) {
		if m.Architecture == architectureIn(name) && (latest == nil || m.CreatedAt.After(latest.CreatedAt)) {
			latest = m
		}
	}
	if latest != nil {
		return latest.ID
	}
	all := stockImages(c.Region)
	return all[slices.IndexFunc(all, func(m *image) bool { return m.Architecture == architectureIn(name) })].ID
}

// findImage returns one of the images, or else makes one up for an ID that is taken on trust.
func findImage(c *call.Context, id string) *image {
	if parameter, ok := strings.CutPrefix(id, "resolve:ssm:"); ok {
		id = ImageLike(c, parameter)
	}
	if m, ok := images.lookupAny(c, id); ok {
		return m.(*image)
	}
	images.checkReference(c, id)
	return standIn(id, amazonAccount, id, api.VolumeTypeGp3)
}

// RegisterImage lets a fixture, and nobody else, give an image to another account: the one with which its location starts.
func (*Service) RegisterImage(c *call.Context, in *api.RegisterImageInput) (*api.RegisterImageOutput, error) {
	m := &image{
		ID: images.claimID(c), Owner: c.Account, Name: in.Name, Description: opt.Value(in.Description),
		Architecture: cmp.Or(in.Architecture, architectureIn(in.Name)), VolumeType: api.VolumeTypeGp3, CreatedAt: c.Now,
	}
	if owner, _, _ := strings.Cut(opt.Value(in.ImageLocation), "/"); c.Fixture != nil && owner != "" {
		if m.Owner = strings.Replace(owner, "amazon", amazonAccount, 1); !accounts.IsID(m.Owner) {
			c.Refuse(invalidValue, owner, "owner", "Expected: 'amazon' or the 12 digits of an account.")
		}
	}
	if c.Fixture != nil {
		m.takeAssigned(c, in)
	} else if len(in.BlockDeviceMappings) > 0 || opt.Or(in.RootDeviceName, rootDevice) != rootDevice {
		c.Refuse(resource.NotEmulated, "images with devices of their own")
	}
	if other, taken := images.first(c, "owner/name", m.Owner+"/"+m.Name); taken {
		c.Refuse(duplicateImage, m.Name, other.ID)
	}
	images.create(c, m, in.TagSpecifications)
	return &api.RegisterImageOutput{ImageId: &m.ID}, nil
}

// takeAssigned gives a new image what only a fixture can. Of its devices, that is the root.
func (m *image) takeAssigned(c *call.Context, in *api.RegisterImageInput) {
	m.Copied = c.Fixture.Assigned["CreationDate"] != ""
	m.CreatedAt, m.Alias = resource.AssignedTime(c, "CreationDate"), c.TakeAssigned("ImageOwnerAlias")
	m.RootDevice = opt.Value(in.RootDeviceName)
	for _, mapping := range in.BlockDeviceMappings {
		if opt.Value(mapping.DeviceName) != cmp.Or(m.RootDevice, rootDevice) {
			c.Refuse(resource.NotEmulated, "images with more devices than the root")
		}
		ebs := opt.Value(mapping.Ebs)
		m.VolumeType, m.VolumeSize = cmp.Or(ebs.VolumeType, m.VolumeType), opt.Value(ebs.VolumeSize)
	}
}

func (*Service) DeregisterImage(c *call.Context, in *api.DeregisterImageInput) (*api.DeregisterImageOutput, error) {
	return &api.DeregisterImageOutput{Return: new(true)}, images.Delete(c, in.ImageId, nil)
}

// DescribeImages has one page, which starts with the stock. A search that finds a copy of a real image finds none of the stock,
// which might be more recent, and so make Terraform replace the instances of the real one.
func (*Service) DescribeImages(c *call.Context, in *api.DescribeImagesInput) (*api.DescribeImagesOutput, error) {
	images.filters.check(c, in.Filters)
	var found []*image
	for _, id := range call.UntilRefused(c, list.Distinct(in.ImageIds)) {
		found = append(found, findImage(c, id))
	}
	if len(in.ImageIds) == 0 {
		stock := slices.DeleteFunc(stockImages(c.Region), func(m *image) bool { return images.Has(c, m.ID) })
		found = slices.AppendSeq(stock, images.All(c.Tx))
	}
	out, owners := &api.DescribeImagesOutput{Images: []api.Image{}}, list.Set(in.Owners)
	foundCopy := false
	for _, m := range found {
		d := m.describe(c)
		isOwned := len(owners) == 0 || owners[m.Owner] || owners["self"] && m.Owner == c.Account || m.alias() != "" && owners[m.alias()]
		isShared := len(in.ExecutableUsers) == 0 || *d.Public && slices.Contains(in.ExecutableUsers, "all")
		if isOwned && isShared && images.filters.pass(in.Filters, d, tagsOf(c, m.ID)) {
			out.Images, foundCopy = append(out.Images, d), foundCopy || m.Copied
		}
	}
	if foundCopy && len(in.ImageIds) == 0 {
		out.Images = slices.DeleteFunc(out.Images, func(d api.Image) bool { return !images.Has(c, *d.ImageId) })
	}
	return out, nil
}

func (m *image) describe(c *call.Context) api.Image {
	root, size := cmp.Or(m.RootDevice, rootDevice), cmp.Or(m.VolumeSize, defaultVolumeSize)
	d := api.Image{
		ImageId: &m.ID, Name: &m.Name, Description: opt.NonZero(m.Description), OwnerId: &m.Owner, Public: new(m.Owner != c.Account),
		ImageLocation: new(m.Owner + "/" + m.Name), State: api.ImageStateAvailable, Architecture: m.Architecture,
		CreationDate: new(m.CreatedAt.UTC().Format("2006-01-02T15:04:05.000Z")), ImageType: api.ImageTypeValuesMachine,
		RootDeviceName: &root, RootDeviceType: api.DeviceTypeEbs, VirtualizationType: api.VirtualizationTypeHvm,
		Hypervisor: api.HypervisorTypeXen, EnaSupport: new(true), SriovNetSupport: new("simple"), PlatformDetails: new(linux),
		UsageOperation: new(linuxUsage), Tags: describeTags(c, m.ID),
		BlockDeviceMappings: []api.BlockDeviceMapping{{DeviceName: &root, Ebs: &api.EbsBlockDevice{
			VolumeSize: &size, VolumeType: m.VolumeType, DeleteOnTermination: new(true), Encrypted: new(false),
		}}},
	}
	if alias := m.alias(); alias != "" {
		d.ImageOwnerAlias, d.ImageLocation = &alias, new(alias+"/"+m.Name)
	}
	return d
}
