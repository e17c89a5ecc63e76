package ecs

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ecsapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const defaultCluster = "default"

// clusters are found by name and by ARN.
var clusters = &resource.Kind[cluster]{
	Table: store.Regional[cluster](&Tables, "ecs/clusters").Called("cluster"),
	ID:    func(k *cluster) string { return k.Name }, NotFound: clusterNotFound,
	Key: func(c *call.Context, id string) string { return cmp.Or(pathOf(c, "cluster", id), defaultCluster) },
}

var (
	clusterNotFound = Rules.AddFixed(rule.Rule{
		ID: "ecs.cluster.not-found", Code: api.ErrClusterNotFoundException, Evidence: rule.Documented,
		Source: reference + "DescribeServices.html", Message: "Cluster not found.",
	})
	clusterInactive = Rules.Add(rule.Rule{
		ID: "ecs.cluster.inactive", Code: api.ErrClusterNotFoundException, Evidence: rule.Unverified,
		Message: "The referenced cluster was inactive.",
	})
	clusterInUse = Rules.Add(rule.Rule{
		ID: "ecs.cluster.has-services", Code: api.ErrClusterContainsServicesException, Evidence: rule.Documented,
		Source: reference + "DeleteCluster.html", Message: "The Cluster cannot be deleted while Services are active.",
	})
)

type cluster struct {
	identity
	Name              string                             `json:"name"`
	ContainerInsights string                             `json:"container_insights"`
	Configuration     api.ClusterConfiguration           `json:"configuration,omitzero"`
	Namespace         string                             `json:"namespace,omitzero"`
	CapacityProviders []string                           `json:"capacity_providers,omitzero"`
	DefaultStrategy   []api.CapacityProviderStrategyItem `json:"default_strategy,omitzero"`
}

func (k *cluster) checkActive(c *call.Context) {
	if k.Inactive {
		c.Refuse(clusterInactive)
	}
}

func (*Service) CreateCluster(c *call.Context, in *api.CreateClusterInput) (*api.CreateClusterOutput, error) {
	name := cmp.Or(opt.Value(in.ClusterName), defaultCluster)
	checkName(c, "cluster name", name)
	resource.AgreeID(c, name, c.ARN("ecs", "cluster/"+name))
	k, exists := clusters.Lookup(c, name)
	if !exists || k.Inactive {
		k = &cluster{
			identity: identity{ARN: c.ARN("ecs", "cluster/"+name), Tags: tagging.Add(c, nil, in.Tags)},
			Name:     name, ContainerInsights: "disabled",
		}
		k.configure(in.Settings, in.Configuration, in.ServiceConnectDefaults)
		k.setProviders(c, in.CapacityProviders, in.DefaultCapacityProviderStrategy)
		clusters.Save(c, k)
	}
	return &api.CreateClusterOutput{Cluster: k.describe(c)}, nil
}

func (k *cluster) configure(
	settings []api.ClusterSetting, sent *api.ClusterConfiguration, connect *api.ClusterServiceConnectDefaultsRequest,
) {
	for _, setting := range settings { // there is only this one
		k.ContainerInsights = opt.Or(setting.Value, k.ContainerInsights)
	}
	k.Configuration = opt.Or(sent, k.Configuration)
	if connect != nil {
		k.Namespace = connect.Namespace
	}
}

func (k *cluster) setProviders(c *call.Context, providers []string, strategy []api.CapacityProviderStrategyItem) {
	k.CapacityProviders, k.DefaultStrategy = providers, newStrategy(c, strategy)
	for _, name := range providers {
		trustProvider(c, name)
	}
}

// newStrategy fills in the defaults. It is nil unless something was sent.
func newStrategy(c *call.Context, sent []api.CapacityProviderStrategyItem) (strategy []api.CapacityProviderStrategyItem) {
	for _, item := range sent {
		trustProvider(c, item.CapacityProvider)
		item.Base, item.Weight = new(opt.Value(item.Base)), new(opt.Value(item.Weight))
		strategy = append(strategy, item)
	}
	return strategy
}

// trustProvider notes a capacity provider other than AWS's own, since fakelb holds none.
func trustProvider(c *call.Context, name string) {
	if !isFargate(name) {
		c.Trust(c.ARN("ecs", "capacity-provider/"+name))
	}
}

func isFargate(provider string) bool {
	return provider == "FARGATE" || provider == "FARGATE_SPOT"
}

// updateCluster changes an active cluster, and describes the result.
func updateCluster(c *call.Context, id string, change func(*cluster)) (described *api.Cluster, err error) {
	err = clusters.Update(c, id, func(k *cluster) {
		k.checkActive(c)
		change(k)
		described = k.describe(c)
	})
	return described, err
}

func (*Service) UpdateCluster(c *call.Context, in *api.UpdateClusterInput) (*api.UpdateClusterOutput, error) {
	d, err := updateCluster(c, in.Cluster, func(k *cluster) { k.configure(in.Settings, in.Configuration, in.ServiceConnectDefaults) })
	return &api.UpdateClusterOutput{Cluster: d}, err
}

func (*Service) UpdateClusterSettings(c *call.Context, in *api.UpdateClusterSettingsInput) (*api.UpdateClusterSettingsOutput, error) {
	d, err := updateCluster(c, in.Cluster, func(k *cluster) { k.configure(in.Settings, nil, nil) })
	return &api.UpdateClusterSettingsOutput{Cluster: d}, err
}

func (*Service) PutClusterCapacityProviders(
	c *call.Context, in *api.PutClusterCapacityProvidersInput,
) (*api.PutClusterCapacityProvidersOutput, error) {
	d, err := updateCluster(c, in.Cluster, func(k *cluster) { k.setProviders(c, in.CapacityProviders, in.DefaultCapacityProviderStrategy) })
	return &api.PutClusterCapacityProvidersOutput{Cluster: d}, err
}

func (*Service) DeleteCluster(c *call.Context, in *api.DeleteClusterInput) (*api.DeleteClusterOutput, error) {
	var out api.DeleteClusterOutput
	return &out, clusters.Update(c, in.Cluster, func(k *cluster) {
		if activeServices.Count(c.Tx, k.Name) > 0 {
			c.Refuse(clusterInUse)
		}
		k.deactivate()
		out.Cluster = k.describe(c)
	})
}

func (*Service) DescribeClusters(c *call.Context, in *api.DescribeClustersInput) (*api.DescribeClustersOutput, error) {
	checkLength(c, "clusters", in.Clusters, maxPage)
	ids := in.Clusters
	if len(ids) == 0 {
		ids = []string{defaultCluster}
	}
	out := &api.DescribeClustersOutput{Clusters: []api.Cluster{}, Failures: []api.Failure{}}
	for _, id := range call.UntilRefused(c, ids) {
		k, found := clusters.Lookup(c, id)
		if !found {
			out.Failures = append(out.Failures, missing(c, "cluster", id))
			continue
		}
		d := k.describe(c)
		if !slices.Contains(in.Include, api.ClusterFieldTags) {
			d.Tags = []api.Tag{}
		}
		if !slices.Contains(in.Include, api.ClusterFieldSettings) {
			d.Settings = []api.ClusterSetting{}
		}
		if !slices.Contains(in.Include, api.ClusterFieldConfigurations) {
			d.Configuration = nil
		}
		out.Clusters = append(out.Clusters, *d)
	}
	return out, nil
}

func (*Service) ListClusters(c *call.Context, in *api.ListClustersInput) (*api.ListClustersOutput, error) {
	page, next := clusters.List(c, pageAt(c, in.NextToken, in.MaxResults, maxPage), func(k *cluster) bool { return !k.Inactive })
	return &api.ListClustersOutput{ClusterArns: list.Map(page, func(k *cluster) string { return k.ARN }), NextToken: next}, nil
}

func (k *cluster) describe(c *call.Context) *api.Cluster {
	d := &api.Cluster{
		ClusterArn: &k.ARN, ClusterName: &k.Name, Status: k.status(), Tags: tagging.List(k.Tags), Configuration: opt.NonZero(k.Configuration),
		Settings:          []api.ClusterSetting{{Name: api.ClusterSettingNameContainerInsights, Value: &k.ContainerInsights}},
		CapacityProviders: opt.List(k.CapacityProviders), DefaultCapacityProviderStrategy: opt.List(k.DefaultStrategy),
		ActiveServicesCount: new(int32(activeServices.Count(c.Tx, k.Name))), RunningTasksCount: new(int32(tasksByCluster.Count(c.Tx, k.Name))),
		PendingTasksCount: new(int32(0)), RegisteredContainerInstancesCount: new(int32(0)), Statistics: []api.KeyValuePair{},
	}
	if k.Namespace != "" {
		d.ServiceConnectDefaults = &api.ClusterServiceConnectDefaults{Namespace: &k.Namespace}
	}
	return d
}
