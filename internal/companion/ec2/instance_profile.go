package ec2

import (
	"cmp"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

const profileAssociationPrefix = "iip-assoc-"

func profileARN(c *call.Context, profile api.IamInstanceProfileSpecification) string {
	if name := opt.Value(profile.Name); name != "" {
		return c.GlobalARN("iam", "instance-profile/"+name)
	}
	return opt.Value(profile.Arn)
}

// profileAssociationID is empty for an instance that has no profile, or is terminated.
func (i *instance) profileAssociationID() string {
	if i.ProfileARN == "" || i.State == api.InstanceStateNameTerminated {
		return ""
	}
	return cmp.Or(i.ProfileAssociationID, derivedID(profileAssociationPrefix, i.ID, i.ProfileARN))
}

func findProfileAssociation(c *call.Context, id string) (*instance, error) {
	if i, ok := instances.first(c, "profile-association", id); ok {
		return i, nil
	}
	return nil, c.Refuse(noAssociation, id)
}

func (i *instance) setProfile(c *call.Context, profile api.IamInstanceProfileSpecification) (d *api.IamInstanceProfileAssociation) {
	instances.Change(c, i, func(i *instance) {
		if i.ProfileARN = profileARN(c, profile); i.ProfileARN == "" {
			c.Refuse(missingParameter, "iamInstanceProfile")
		}
		i.ProfileAssociationID = instances.freeKey(c, "profile-association", profileAssociationPrefix, c.TakeID())
		d = new(i.describeProfile(c))
	})
	return d
}

func (*Service) AssociateIamInstanceProfile(
	c *call.Context, in *api.AssociateIamInstanceProfileInput,
) (*api.AssociateIamInstanceProfileOutput, error) {
	i, err := findLiveInstance(c, in.InstanceId)
	if err != nil {
		return nil, err
	}
	if i.ProfileARN != "" {
		c.Refuse(alreadyAssociated, i.ID, i.profileAssociationID())
	}
	return &api.AssociateIamInstanceProfileOutput{IamInstanceProfileAssociation: i.setProfile(c, in.IamInstanceProfile)}, nil
}

func (*Service) ReplaceIamInstanceProfileAssociation(
	c *call.Context, in *api.ReplaceIamInstanceProfileAssociationInput,
) (*api.ReplaceIamInstanceProfileAssociationOutput, error) {
	i, err := findProfileAssociation(c, in.AssociationId)
	if err != nil {
		return nil, err
	}
	return &api.ReplaceIamInstanceProfileAssociationOutput{IamInstanceProfileAssociation: i.setProfile(c, in.IamInstanceProfile)}, nil
}

func (*Service) DisassociateIamInstanceProfile(
	c *call.Context, in *api.DisassociateIamInstanceProfileInput,
) (*api.DisassociateIamInstanceProfileOutput, error) {
	i, err := findProfileAssociation(c, in.AssociationId)
	if err != nil {
		return nil, err
	}
	instances.Change(c, i, func(i *instance) { i.ProfileARN = "" })
	d := i.describeProfile(c)
	d.State = api.IamInstanceProfileAssociationStateDisassociated
	return &api.DisassociateIamInstanceProfileOutput{IamInstanceProfileAssociation: &d}, nil
}

func (*Service) DescribeIamInstanceProfileAssociations(
	c *call.Context, in *api.DescribeIamInstanceProfileAssociationsInput,
) (*api.DescribeIamInstanceProfileAssociationsOutput, error) {
	asked := narrowed(in.Filters, "state", []string{string(api.IamInstanceProfileAssociationStateAssociated)})
	q := query{nil, asked, in.MaxResults, in.NextToken}
	for _, id := range list.Distinct(in.AssociationIds) {
		i, err := findProfileAssociation(c, id)
		if err != nil {
			return nil, err
		}
		q.ids = append(q.ids, i.ID)
	}
	page, next := describeBy(c, instances, filters{"instance-id": "InstanceId", "state": "State"}, q, (*instance).describeProfile)
	return &api.DescribeIamInstanceProfileAssociationsOutput{IamInstanceProfileAssociations: page, NextToken: next}, nil
}

// describeProfile has no state if there is no association.
func (i *instance) describeProfile(*call.Context) api.IamInstanceProfileAssociation {
	d := api.IamInstanceProfileAssociation{
		AssociationId: new(i.profileAssociationID()), InstanceId: &i.ID, IamInstanceProfile: &api.IamInstanceProfile{Arn: &i.ProfileARN},
	}
	if *d.AssociationId != "" {
		d.State = api.IamInstanceProfileAssociationStateAssociated
	}
	return d
}
