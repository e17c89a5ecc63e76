package pull

import (
	"strings"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

func (n *networkCopier) copyFlowLogs() {
	var out ec2api.DescribeFlowLogsOutput
	n.read(&ec2api.DescribeFlowLogsInput{MaxResults: new(ec2Page)}, &out)
	types := map[string]ec2api.FlowLogsResourceType{
		"vpc": ec2api.FlowLogsResourceTypeVpc, "subnet": ec2api.FlowLogsResourceTypeSubnet, "eni": ec2api.FlowLogsResourceTypeNetworkInterface,
	}
	for _, l := range out.FlowLogs {
		resourceID := opt.Value(l.ResourceId)
		prefix, _, _ := strings.Cut(resourceID, "-")
		if !n.copied[resourceID] || types[prefix] == "" {
			continue
		}
		in := &ec2api.CreateFlowLogsInput{
			ResourceIds: []string{resourceID}, ResourceType: types[prefix], TagSpecifications: ec2Tags("vpc-flow-log", l.Tags),
		}
		if n.alike(l, in); opt.Value(in.LogDestination) != "" { // from which the name of a log group follows
			in.LogGroupName = nil
		}
		n.create(flowLogsPart, opt.Value(l.FlowLogId), in, map[string]string{"CreationTime": timeText(l.CreationTime)})
	}
}
