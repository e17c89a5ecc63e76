package ecs

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/ecsapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxTasks, maxDescribed = 5000, 10

var (
	// services are found by ARN and as CLUSTER/NAME.
	services = &resource.Kind[ecsService]{
		Table: store.Regional[ecsService](&Tables, "ecs/services").Called("service"), ID: (*ecsService).path, NotFound: serviceNotFound,
		Key: func(c *call.Context, id string) string { return pathOf(c, "service", id) },
	}
	activeServices = store.NewIndex(services.Table, func(v *ecsService) []string {
		if v.Inactive {
			return nil
		}
		return []string{v.Cluster}
	})
)

var (
	serviceNotFound = Rules.AddFixed(rule.Rule{
		ID: "ecs.service.not-found", Code: api.ErrServiceNotFoundException, Evidence: rule.Documented, Source: reference + "UpdateService.html",
		Message: "Service not found.",
	})
	serviceInactive = Rules.AddFixed(rule.Rule{
		ID: "ecs.service.inactive", Code: api.ErrServiceNotActiveException, Evidence: rule.Documented, Source: reference + "UpdateService.html",
		Message: "Service was not ACTIVE.",
	})
	duplicateService = Rules.AddFixed(rule.Rule{
		ID: "ecs.service.duplicate", Code: api.ErrInvalidParameterException, Evidence: rule.Observed,
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/14489", Message: "Creation of service was not idempotent.",
	})
	serviceScaled = Rules.Add(rule.Rule{
		ID: "ecs.service.scaled-above-zero", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Source: reference + "DeleteService.html", Message: "The service cannot be stopped while it is scaled above 0.",
	})
	launchTypeAndStrategy = Rules.Add(rule.Rule{
		ID: "ecs.service.launch-type-and-strategy", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Source:  reference + "CreateService.html",
		Message: "Specifying both a launch type and capacity provider strategy is not supported. Remove one and try again.",
	})
)

// ecsService is what ECS calls a service.
type ecsService struct {
	identity
	Cluster     string    `json:"cluster"`
	Name        string    `json:"name"`
	CreatedAt   time.Time `json:"created_at"`
	ClientToken string    `json:"client_token,omitzero"`

	Scheduling   api.SchedulingStrategy       `json:"scheduling"`
	Controller   api.DeploymentControllerType `json:"controller"`
	DesiredCount int32                        `json:"desired_count"`
	Revision     revision                     `json:"revision"`
	Deployment   deployment                   `json:"deployment"`

	// These only have to read back as they were given.
	Rollout              api.DeploymentConfiguration     `json:"rollout"`
	Rebalancing          api.AvailabilityZoneRebalancing `json:"rebalancing"`
	PropagateTags        api.PropagateTags               `json:"propagate_tags"`
	RoleARN              string                          `json:"role_arn,omitzero"`
	GracePeriod          int32                           `json:"grace_period,omitzero"`
	ManagedTags          bool                            `json:"managed_tags,omitzero"`
	ExecuteCommand       bool                            `json:"execute_command,omitzero"`
	PlacementConstraints []api.PlacementConstraint       `json:"placement_constraints,omitzero"`
	PlacementStrategy    []api.PlacementStrategy         `json:"placement_strategy,omitzero"`
}

func (v *ecsService) path() string {
	return v.Cluster + "/" + v.Name
}

// servicePath returns the key of a service of k that is given by name or by ARN.
func (k *cluster) servicePath(c *call.Context, id string) string {
	return k.Name + "/" + strings.TrimPrefix(id, c.ARN("ecs", "service/"+k.Name+"/"))
}

func findService(c *call.Context, clusterID *string, id string) (*ecsService, error) {
	k, err := clusters.Find(c, opt.Value(clusterID))
	if err != nil {
		return nil, err
	}
	return services.Find(c, k.servicePath(c, id))
}

func (s *Service) CreateService(c *call.Context, in *api.CreateServiceInput) (*api.CreateServiceOutput, error) {
	checkName(c, "service name", in.ServiceName)
	k, err := clusters.Find(c, opt.Value(in.Cluster))
	if err != nil {
		return nil, err
	}
	k.checkActive(c)
	v := k.newService(c, in)
	resource.AgreeID(c, v.Name, v.ARN)
	if current, exists := services.Lookup(c, v.path()); exists && !current.Inactive {
		if v.ClientToken == "" || v.ClientToken != current.ClientToken {
			c.Refuse(duplicateService)
		}
		return &api.CreateServiceOutput{Service: current.describe(c)}, nil
	}
	s.apply(c, v, &api.UpdateServiceInput{
		TaskDefinition: in.TaskDefinition, DesiredCount: in.DesiredCount, LoadBalancers: in.LoadBalancers,
		NetworkConfiguration: in.NetworkConfiguration, CapacityProviderStrategy: in.CapacityProviderStrategy,
		PlatformVersion: in.PlatformVersion, ServiceRegistries: in.ServiceRegistries, VolumeConfigurations: in.VolumeConfigurations,
		ServiceConnectConfiguration: in.ServiceConnectConfiguration, VpcLatticeConfigurations: in.VpcLatticeConfigurations,
		DeploymentController: in.DeploymentController, DeploymentConfiguration: in.DeploymentConfiguration, Monitoring: in.Monitoring,
		AvailabilityZoneRebalancing: in.AvailabilityZoneRebalancing, HealthCheckGracePeriodSeconds: in.HealthCheckGracePeriodSeconds,
		PropagateTags: in.PropagateTags, EnableECSManagedTags: in.EnableECSManagedTags, EnableExecuteCommand: in.EnableExecuteCommand,
		PlacementConstraints: in.PlacementConstraints, PlacementStrategy: in.PlacementStrategy, GatewayConnectors: in.GatewayConnectors,
		ForceNewDeployment: new(true),
	})
	return &api.CreateServiceOutput{Service: v.describe(c)}, nil
}

// newService returns a service with AWS's defaults, and with what no update can change.
func (k *cluster) newService(c *call.Context, in *api.CreateServiceInput) *ecsService {
	v := &ecsService{
		identity: identity{ARN: c.ARN("ecs", "service/"+k.Name+"/"+in.ServiceName), Tags: tagging.Add(c, nil, in.Tags)},
		Cluster:  k.Name, Name: in.ServiceName, ClientToken: opt.Value(in.ClientToken), RoleARN: roleARN(c, in),
		CreatedAt:  resource.AssignedTime(c, "createdAt"),
		Scheduling: cmp.Or(in.SchedulingStrategy, api.SchedulingStrategyReplica), Controller: api.DeploymentControllerTypeEcs,
		Rebalancing: api.AvailabilityZoneRebalancingEnabled, PropagateTags: api.PropagateTagsNone,
		Revision: revision{LaunchType: cmp.Or(in.LaunchType, api.LaunchTypeEc2)},
		Rollout: api.DeploymentConfiguration{
			MaximumPercent: new(int32(200)), MinimumHealthyPercent: new(int32(100)), Strategy: api.DeploymentStrategyRolling,
			BakeTimeInMinutes: new(int32(0)), DeploymentCircuitBreaker: &api.DeploymentCircuitBreaker{},
		},
	}
	if v.Scheduling == api.SchedulingStrategyDaemon {
		v.Rollout.MaximumPercent, v.Rollout.MinimumHealthyPercent = new(int32(100)), new(int32(0))
		v.Rebalancing = api.AvailabilityZoneRebalancingDisabled
	}
	switch {
	case in.LaunchType == "":
		v.Revision.Strategy = k.DefaultStrategy
	case len(in.CapacityProviderStrategy) > 0:
		c.Refuse(launchTypeAndStrategy)
	}
	return v
}

func roleARN(c *call.Context, in *api.CreateServiceInput) string {
	switch role := opt.Value(in.Role); {
	case strings.HasPrefix(role, "arn:"):
		return role
	case role != "":
		return c.GlobalARN("iam", "role/"+strings.TrimPrefix(role, "/"))
	case len(in.LoadBalancers) > 0 || in.NetworkConfiguration != nil:
		return c.GlobalARN("iam", "role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS")
	default:
		return ""
	}
}

func (s *Service) UpdateService(c *call.Context, in *api.UpdateServiceInput) (*api.UpdateServiceOutput, error) {
	v, err := findService(c, in.Cluster, in.Service)
	if err != nil {
		return nil, err
	}
	if v.Inactive {
		return nil, c.Refuse(serviceInactive)
	}
	v = store.Clone(v)
	s.apply(c, v, in)
	return &api.UpdateServiceOutput{Service: v.describe(c)}, nil
}

// apply changes v, starts and stops its tasks to match, and saves it.
func (s *Service) apply(c *call.Context, v *ecsService, in *api.UpdateServiceInput) {
	v.configure(c, in)
	// A change of size alone is not checked, so that a service can be scaled down whatever has become of its load balancer.
	if next := v.Revision.with(c, in); opt.Value(in.ForceNewDeployment) || !reflect.DeepEqual(next, v.Revision) {
		s.checkRevision(c, v, &next)
		s.deploy(c, v, next)
	}
	s.scale(c, v)
	services.Save(c, v)
}

func (v *ecsService) configure(c *call.Context, in *api.UpdateServiceInput) {
	if v.Scheduling != api.SchedulingStrategyDaemon { // which has a task on each container instance, and so none
		v.DesiredCount = opt.Or(in.DesiredCount, v.DesiredCount)
	}
	if v.DesiredCount < 0 || v.DesiredCount > maxTasks {
		c.Refuse(outOfRange, "desiredCount", 0, maxTasks)
	}
	switch {
	case in.Monitoring != nil:
		c.Refuse(resource.NotEmulated, "the monitoring configuration of a service")
	case len(in.GatewayConnectors) > 0:
		c.Refuse(resource.NotEmulated, "gatewayConnectors")
	case len(opt.Value(in.ServiceConnectConfiguration).ContainerConfigurations) > 0:
		c.Refuse(resource.NotEmulated, "Service Connect's containerConfigurations")
	}
	v.Controller = cmp.Or(opt.Value(in.DeploymentController).Type, v.Controller)
	v.Rollout = mergeRollout(c, v.Rollout, opt.Value(in.DeploymentConfiguration))
	v.Rebalancing, v.PropagateTags = cmp.Or(in.AvailabilityZoneRebalancing, v.Rebalancing), cmp.Or(in.PropagateTags, v.PropagateTags)
	v.GracePeriod = opt.Or(in.HealthCheckGracePeriodSeconds, v.GracePeriod)
	v.ManagedTags, v.ExecuteCommand = opt.Or(in.EnableECSManagedTags, v.ManagedTags), opt.Or(in.EnableExecuteCommand, v.ExecuteCommand)
	v.PlacementConstraints = sentOr(in.PlacementConstraints, v.PlacementConstraints)
	v.PlacementStrategy = sentOr(in.PlacementStrategy, v.PlacementStrategy)
}

func (s *Service) DeleteService(c *call.Context, in *api.DeleteServiceInput) (*api.DeleteServiceOutput, error) {
	v, err := findService(c, in.Cluster, in.Service)
	if err != nil {
		return nil, err
	}
	if v.DesiredCount > 0 && !opt.Value(in.Force) {
		c.Refuse(serviceScaled)
	}
	var out api.DeleteServiceOutput
	services.Change(c, v, func(v *ecsService) {
		v.DesiredCount = 0
		s.scale(c, v)
		v.deactivate()
		out.Service = v.describe(c)
	})
	return &out, nil
}

func (*Service) DescribeServices(c *call.Context, in *api.DescribeServicesInput) (*api.DescribeServicesOutput, error) {
	checkLength(c, "service names", in.Services, maxDescribed)
	k, err := clusters.Find(c, opt.Value(in.Cluster))
	if err != nil {
		return nil, err
	}
	out := &api.DescribeServicesOutput{Services: []api.Service{}, Failures: []api.Failure{}}
	for _, id := range in.Services {
		v, found := services.Lookup(c, k.servicePath(c, id))
		if !found {
			out.Failures = append(out.Failures, missing(c, "service/"+k.Name, id))
			continue
		}
		d := v.describe(c)
		if !slices.Contains(in.Include, api.ServiceFieldTags) {
			d.Tags = nil
		}
		out.Services = append(out.Services, *d)
	}
	return out, nil
}

func (*Service) ListServices(c *call.Context, in *api.ListServicesInput) (*api.ListServicesOutput, error) {
	k, err := clusters.Find(c, opt.Value(in.Cluster))
	if err != nil {
		return nil, err
	}
	page, next := services.ListUnder(c, pageAt(c, in.NextToken, in.MaxResults, maxDescribed), k.Name+"/", func(v *ecsService) bool {
		return !v.Inactive && in.ResourceManagementType != api.ResourceManagementTypeEcs &&
			(in.LaunchType == "" || in.LaunchType == v.Revision.launchType()) &&
			(in.SchedulingStrategy == "" || in.SchedulingStrategy == v.Scheduling)
	})
	return &api.ListServicesOutput{ServiceArns: list.Map(page, func(v *ecsService) string { return v.ARN }), NextToken: next}, nil
}

func (v *ecsService) describe(c *call.Context) *api.Service {
	r, primary := &v.Revision, v.describeDeployment(c)
	d := &api.Service{
		ServiceArn: &v.ARN, ServiceName: &v.Name, ClusterArn: v.clusterARN(c), Status: v.status(), CreatedAt: &v.CreatedAt,
		DesiredCount: &v.DesiredCount, RunningCount: primary.RunningCount, PendingCount: primary.PendingCount,
		TaskDefinition: primary.TaskDefinition, LaunchType: primary.LaunchType, CapacityProviderStrategy: r.Strategy,
		PlatformVersion: primary.PlatformVersion, PlatformFamily: primary.PlatformFamily, NetworkConfiguration: primary.NetworkConfiguration,
		LoadBalancers: opt.List(r.LoadBalancers), ServiceRegistries: opt.List(r.Registries), RoleArn: opt.NonZero(v.RoleARN),
		SchedulingStrategy: v.Scheduling, DeploymentController: &api.DeploymentController{Type: v.Controller},
		DeploymentConfiguration: &v.Rollout, AvailabilityZoneRebalancing: v.Rebalancing, HealthCheckGracePeriodSeconds: &v.GracePeriod,
		PlacementConstraints: opt.List(v.PlacementConstraints), PlacementStrategy: opt.List(v.PlacementStrategy),
		PropagateTags: v.PropagateTags, EnableECSManagedTags: &v.ManagedTags, EnableExecuteCommand: &v.ExecuteCommand,
		ResourceManagementType: api.ResourceManagementTypeCustomer, Tags: tagging.List(v.Tags),
		Deployments: []api.Deployment{}, Events: []api.ServiceEvent{},
	}
	if !v.Inactive {
		d.Deployments, d.Events = append(d.Deployments, primary), append(d.Events, v.describeEvent())
	}
	return d
}

func (v *ecsService) clusterARN(c *call.Context) *string {
	return new(c.ARN("ecs", "cluster/"+v.Cluster))
}
