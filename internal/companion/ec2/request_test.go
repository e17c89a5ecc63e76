package ec2_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestUnknownIDsAndFilters(t *testing.T) {
	newClient(t, testkit.KnownReferences).refuses(map[string]string{
		"DescribeVpcs VpcId.1=vpc-1":                                         "vpc.not-found",
		"DescribeSubnets SubnetId.1=subnet-1":                                "subnet.not-found",
		"DescribeSecurityGroups GroupId.1=sg-1":                              "security-group.not-found",
		"DescribeSecurityGroupRules SecurityGroupRuleId.1=sgr-1":             "security-group-rule.not-found",
		"DescribeInternetGateways InternetGatewayId.1=igw-1":                 "internet-gateway.not-found",
		"DeleteEgressOnlyInternetGateway EgressOnlyInternetGatewayId=eigw-1": "egress-only-internet-gateway.not-found",
		"DescribeNatGateways NatGatewayId.1=nat-1":                           "natgateway.not-found",
		"DescribeRouteTables RouteTableId.1=rtb-1":                           "route-table.not-found",
		"DescribeNetworkAcls NetworkAclId.1=acl-1":                           "network-acl.not-found",
		"DescribeAddresses AllocationId.1=eipalloc-1":                        "elastic-ip.not-found",
		"DescribeNetworkInterfaces NetworkInterfaceId.1=eni-1":               "network-interface.not-found",
		"DescribeInstances InstanceId.1=i-1":                                 "instance.not-found",
		"DescribeVolumes VolumeId.1=vol-1":                                   "volume.not-found",
		"DescribeImages ImageId.1=ami-1":                                     "image.not-found",
		"DescribeManagedPrefixLists PrefixListId.1=pl-1":                     "prefix-list.not-found",
		"DescribeVpcEndpoints VpcEndpointId.1=vpce-1":                        "vpc-endpoint.not-found",
		"DescribeVpnGateways VpnGatewayId.1=vgw-1":                           "vpn-gateway.not-found",
		"DescribeDhcpOptions DhcpOptionsId.1=dopt-1":                         "dhcp-options.not-found",
		"DeleteFlowLogs FlowLogId.1=fl-1":                                    "vpc-flow-log.not-found",
		"CreateNetworkInterface SubnetId=subnet-1":                           "subnet.not-found",
		"DescribeVpcs Filter.1.Name=colour Filter.1.Value.1=red":             "request.unknown-filter",
		"DescribeVpcs NextToken=!":                                           "request.next-token",
	})
}

func TestGapsAreNotPassedOffAsRefusals(t *testing.T) {
	c := newClient(t)
	for _, request := range []string{
		"DescribeInstances Filter.1.Name=boot-mode Filter.1.Value.1=uefi",
		"DescribeInstanceTypes",
		launch + " MaxCount=1000 NetworkInterface.1.SecondaryPrivateIpAddressCount=5",
		"CreateNetworkInterface SubnetId=$subnet Ipv4PrefixCount=1",
		"CreateKeyPair KeyName=putty KeyFormat=ppk",
	} {
		if _, rule := c.send(request); rule != "request.not-emulated" {
			t.Errorf("%s was refused by %q", request, rule)
		}
	}
	c.expect("DescribeSubnets Filter.1.Name=outpost-arn Filter.1.Value.1=*", "subnetSet/subnetId=")
	c.expect("DescribeSubnets SubnetId.1=$subnet Filter.1.Name=map-customer-owned-ip-on-launch Filter.1.Value.1=false",
		"subnetSet/subnetId=$subnet")
}

func TestTaggingAPIFindsWhatIsHeld(t *testing.T) {
	c := newClient(t)
	c.do("CreateTags ResourceId.1=$subnet ResourceId.2=subnet-1 Tag.1.Key=Tier")
	var found []string
	c.update(func(cc *call.Context) {
		ec2.Define().Tagged[0](cc, resource.Page{}, func(arn string, _ resource.Tags) bool {
			found = append(found, arn)
			return true
		})
	})
	if want := c.do("DescribeSubnets SubnetId.1=$subnet").at("subnetSet/subnetArn"); !slices.Equal(found, want) {
		t.Errorf("found %v, want %v", found, want)
	}
}

func TestOverlongMembersAreRefused(t *testing.T) {
	c := newClient(t)
	var filter strings.Builder
	for i := range 200 {
		fmt.Fprintf(&filter, " Filter.1.Value.%d=%d", i+1, i)
	}
	userData := " UserData=" + strings.Repeat("a", 25600)
	c.do("DescribeVpcs Filter.1.Name=cidr"+filter.String(), launch+userData)
	c.refuses(map[string]string{
		"DescribeVpcs Filter.1.Name=cidr Filter.1.Value.201=x" + filter.String(): "request.too-long",
		launch + userData + "a":                          "request.too-long",
		launch + " KeyName=" + strings.Repeat("k", 2049): "request.too-long",
	})
}

func TestDryRunChecksButDoesNotAct(t *testing.T) {
	newClient(t).refuses(map[string]string{
		"CreateVpc CidrBlock=10.0.0.0/16 DryRun=true": "request.dry-run",
		"CreateVpc CidrBlock=10.0.0.0/8 DryRun=true":  "vpc.range",
	})
}

func TestClientTokenMakesACreateIdempotent(t *testing.T) {
	c := newClient(t)
	for request, path := range map[string]string{
		"CreateRouteTable VpcId=$vpc":                                              "routeTable/routeTableId",
		"CreateVolume AvailabilityZone=us-east-1a Size=1":                          "volumeId",
		"CreateManagedPrefixList PrefixListName=a AddressFamily=IPv4 MaxEntries=1": "prefixList/prefixListId",
		"CreateVpcEndpoint VpcId=$vpc ServiceName=com.amazonaws.us-east-1.s3":      "vpcEndpoint/vpcEndpointId",
		"CreateNetworkAcl VpcId=$vpc":                                              "networkAcl/networkAclId",
		"CreateEgressOnlyInternetGateway VpcId=$vpc":                               "egressOnlyInternetGateway/egressOnlyInternetGatewayId",
		"CreateNatGateway SubnetId=$subnet ConnectivityType=private":               "natGateway/natGatewayId",
		"CreateNetworkInterface SubnetId=$subnet":                                  "networkInterface/networkInterfaceId",
		"RunInstances ImageId=ami-1 MinCount=1 MaxCount=1":                         "instancesSet/instanceId",
	} {
		c.save("first", request+" ClientToken=once", path)
		c.expect(request+" ClientToken=once", path+"=$first")
	}
}

func TestPagesCoverEverythingOnce(t *testing.T) {
	c := newClient(t)
	for i := range 6 {
		c.do(fmt.Sprintf("CreateTags ResourceId.1=$vpc ResourceId.2=$subnet Tag.1.Key=k%d Tag.1.Value=v", i))
	}
	for request, path := range map[string]string{"DescribeSubnets": "subnetSet/subnetId", "DescribeTags": "tagSet/key"} {
		page := c.do(request + " MaxResults=5")
		paged := page.at(path)
		if len(paged) != 5 {
			t.Errorf("%s gave a page of %d", request, len(paged))
		}
		for len(page.at("nextToken")) > 0 {
			page = c.do(request + " MaxResults=5 NextToken=" + page.at("nextToken")[0])
			paged = append(paged, page.at(path)...)
		}
		if whole := c.do(request).at(path); !slices.Equal(paged, whole) {
			t.Errorf("%s gave %v in pages, and %v at once", request, paged, whole)
		}
	}
}

func TestTags(t *testing.T) {
	c := newClient(t)
	c.save("tagged", "CreateSubnet VpcId=$vpc CidrBlock=10.0.2.0/24 TagSpecification.1.ResourceType=subnet "+
		"TagSpecification.1.Tag.1.Key=Tier TagSpecification.1.Tag.1.Value=public", "subnet/subnetId")
	c.do("CreateTags ResourceId.1=$subnet ResourceId.2=subnet-1 Tag.1.Key=Tier Tag.1.Value=private Tag.2.Key=Team Tag.2.Value=<&>")
	c.expect("DescribeSubnets Filter.1.Name=tag:Tier Filter.1.Value.1=pub?ic", "subnetSet/subnetId=$tagged")
	c.expect("DescribeSubnets Filter.1.Name=tag-key Filter.1.Value.1=Tier", "subnetSet/subnetId=$tagged $subnet")
	c.expect("DescribeTags Filter.1.Name=key Filter.1.Value.1=Team", "tagSet/resourceId=$subnet subnet-1", "tagSet/value=<&> <&>")

	c.do("DeleteTags ResourceId.1=$subnet Tag.1.Key=Tier Tag.1.Value=other Tag.2.Key=Team", "DeleteTags ResourceId.1=$tagged")
	c.expect("DescribeTags Filter.1.Name=resource-id Filter.1.Value.1=$subnet", "tagSet/key=Tier", "tagSet/resourceType=subnet")
	c.expect("DescribeSubnets SubnetId.1=$tagged", "subnetSet/tagSet/key=")
	c.do("CreateTags ResourceId.1=tgw-0123456789abcdef0 Tag.1.Key=Hub")
	c.expect("DescribeTags Filter.1.Name=key Filter.1.Value.1=Hub", "tagSet/resourceId=tgw-0123456789abcdef0")

	var fifty strings.Builder
	for i := range 50 {
		fmt.Fprintf(&fifty, " Tag.%d.Key=k%d", i+1, i)
	}
	c.refuses(map[string]string{
		"CreateTags ResourceId.1=$subnet" + fifty.String():                      "tag.too-many",
		"CreateTags ResourceId.1=$subnet Tag.1.Key=aws:name":                    "tag.reserved",
		"CreateTags ResourceId.1=$subnet Tag.1.Key=" + strings.Repeat("k", 129): "tag.length",
		"CreateTags ResourceId.1=thing-1 Tag.1.Key=k":                           "tag.resource-id",
		"CreateTags ResourceId.1=rtb-1 Tag.1.Key=k":                             "route-table.not-found",
	})
}

var caller = engine.Caller{Account: testkit.Account, Region: testkit.Region}

func TestFixturesChooseIDs(t *testing.T) {
	c := newClient(t)
	create := func(id string) error {
		op := call.Write("CreateVpc", func(c *call.Context, in *ec2api.CreateVpcInput) (*ec2api.CreateVpcOutput, error) {
			c.WantedID = id
			return (&ec2.Service{}).CreateVpc(c, in)
		})
		return testkit.Err(c.server.Running().Engine.Call(t.Context(), caller, &op, &ec2api.CreateVpcInput{CidrBlock: new("10.9.0.0/16")}))
	}
	if err := create("vpc-mine"); err != nil {
		t.Fatal(err)
	}
	c.expect("DescribeVpcs VpcId.1=vpc-mine", "vpcSet/cidrBlock=10.9.0.0/16")
	for _, id := range []string{"vpc-mine", "subnet-1"} {
		testkit.Failed(t, create(id), "ec2.resource.unusable-id")
	}
}

// Every operation gets inputs drawn from the IDs in play and other awkward values.
func TestRandomRequestsNeverPanic(t *testing.T) {
	t.Run("rules on", func(t *testing.T) { sendRandomRequests(newClient(t)) })
	t.Run("rules off", func(t *testing.T) { sendRandomRequests(newLaxClient(t)) })
}

func sendRandomRequests(c *client) {
	unaudited := *c.server.Running().Engine // since much of this input is not kept even when no rule refuses it
	unaudited.OnRefusal = nil
	g := generator{Rand: rand.New(rand.NewPCG(1, 2)), seen: map[string][]string{}}
	operations := ec2.Define().API.Operations
	for range 40 {
		for _, op := range operations {
			input := op.NewInput()
			g.fill(reflect.ValueOf(input).Elem(), "")
			outcome, err := unaudited.Call(c.Context(), caller, &op, input)
			if bug, panicked := errors.AsType[*engine.Panic](err); panicked {
				c.Fatalf("%s: %v\n%s", op.Name, bug.Cause, bug.Stack)
			}
			g.learn(reflect.ValueOf(outcome.Output), "")
		}
	}
}

// generator makes up inputs. Into a member it mostly puts what replies have had in members of that name.
type generator struct {
	*rand.Rand
	seen map[string][]string
}

func (g generator) learn(v reflect.Value, member string) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				g.learn(value, field.Name)
			}
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			g.learn(item, member)
		}
	case reflect.String:
		g.seen[member] = append(g.seen[member], v.String())
	}
}

func (g generator) fill(v reflect.Value, member string) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && (field.Tag.Get("required") != "" || g.IntN(3) == 0) {
				g.fill(value, field.Name)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		g.fill(v.Elem(), member)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		g.fill(v.Index(0), strings.TrimSuffix(member, "s"))
	case reflect.Int32:
		v.SetInt(g.Int64N(4) - 1)
	case reflect.Bool:
		v.SetBool(member != "DryRun" && g.IntN(2) == 0)
	case reflect.String:
		choices := g.seen[member]
		if len(choices) == 0 || g.IntN(5) == 0 {
			choices = []string{"", "*", "-1", "tcp", "ami-1", "subnet-1", "sg-1", "vpc-1", "10.0.1.7", "10.0.8.0/28", "::/0"}
		}
		v.SetString(choices[g.IntN(len(choices))])
	}
}
