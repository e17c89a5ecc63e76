package ec2_test

import (
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestAnOldAccountKeepsItsZones(t *testing.T) {
	by, service := engine.Caller{Account: testkit.Account, Region: "ap-northeast-1"}, &ec2.Service{}
	testkit.OK(testkit.New(t).Running().Engine.Update(t.Context(), by, func(c *call.Context) error {
		expect := func(want string) {
			zones := testkit.OK(service.DescribeAvailabilityZones(c, &ec2api.DescribeAvailabilityZonesInput{}))(t).AvailabilityZones
			got := list.Map(zones, func(z ec2api.AvailabilityZone) string {
				return strings.TrimPrefix(*z.ZoneName, c.Region) + "=" + *z.ZoneId
			})
			if strings.Join(got, " ") != want {
				t.Errorf("the zones are %v, want %s", got, want)
			}
		}
		expect("a=apne1-az4 c=apne1-az1 d=apne1-az2")

		// The ID of the default subnet that earlier releases put in zone b.
		vpc, _ := ec2.Directory{}.DefaultVPC(c)
		subnet := "subnet-" + id.StableHex(17, vpc.ID, "ap-northeast-1b", "subnet-")
		c.Fixture = &call.FixtureStep{ID: subnet}
		testkit.OK(service.CreateSubnet(c, &ec2api.CreateSubnetInput{VpcId: vpc.ID, CidrBlock: new("172.31.240.0/20")}))(t)
		expect("a=apne1-az1 b=apne1-az2 c=apne1-az3 d=apne1-az4")
		testkit.OK(service.DeleteSubnet(c, &ec2api.DeleteSubnetInput{SubnetId: subnet}))(t)
		expect("a=apne1-az1 b=apne1-az2 c=apne1-az3 d=apne1-az4")
		return nil
	}))(t)
}

func TestALocalZoneTakesSubnetsOnceTheAccountOptsIn(t *testing.T) {
	c := newClient(t)
	const subnet = "CreateSubnet VpcId=$vpc CidrBlock=10.0.2.0/24 AvailabilityZone=us-east-1-bos-1a"
	c.refuses(map[string]string{
		subnet: "request.value-not-allowed",
		"ModifyAvailabilityZoneGroup GroupName=us-west-2-lax-1 OptInStatus=opted-in": "request.invalid-value",
	})
	c.do("ModifyAvailabilityZoneGroup GroupName=us-east-1-bos-1 OptInStatus=opted-in")
	c.expect(subnet, "subnet/availabilityZoneId=use1-bos1-az1")
	c.expect("DescribeAvailabilityZones Filter.1.Name=opt-in-status Filter.1.Value.1=opted-in",
		"availabilityZoneInfo/zoneType=local-zone", "availabilityZoneInfo/networkBorderGroup=us-east-1-bos-1")
}
