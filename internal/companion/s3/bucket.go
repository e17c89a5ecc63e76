package s3

import (
	"cmp"
	"net/netip"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/s3api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// firstRegion needs no location constraint, and its endpoint makes buckets in any region.
const firstRegion = "us-east-1"

var buckets = &resource.Kind[bucket]{
	Table: store.Global[bucket](&Tables, "s3/buckets").Called("bucket"), ID: func(b *bucket) string { return b.Name },
	NotFound: noSuchBucket, Duplicate: alreadyOwned,
	OnRemove: func(c *call.Context, b *bucket) {
		for o := b.firstObject(c); o != nil && c.Err() == nil; o = b.firstObject(c) {
			o.remove(c)
		}
		neighbour.Retire(c, c.BucketARN(b.Name))
	},
}

var (
	noSuchBucket = Rules.AddFixed(rule.Rule{
		ID: "s3.bucket.not-found", Code: api.ErrNoSuchBucket, Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "The specified bucket does not exist",
	})
	alreadyOwned = Rules.AddFixed(rule.Rule{
		ID: "s3.bucket.duplicate", Code: api.ErrBucketAlreadyOwnedByYou, Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "Your previous request to create the named bucket succeeded and you already own it.",
	})
	// Without this rule each account has names of its own, which suits tests that run side by side.
	nameTaken = Rules.Add(rule.Rule{
		ID: "s3.bucket.name-taken", Code: api.ErrBucketAlreadyExists, Evidence: rule.Documented, Source: reference + "CreateBucket.html",
		Message: "The requested bucket name is not available. The bucket namespace is shared by all users of the system. " +
			"Please select a different name and try again.",
	})
	badBucketName = Rules.Add(rule.Rule{
		ID: "s3.bucket.name", Code: "InvalidBucketName", Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "The specified bucket is not valid.",
	})
	badLocation = Rules.Add(rule.Rule{
		ID: "s3.bucket.location", Code: "InvalidLocationConstraint", Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "The specified location-constraint is not valid",
	})
	otherLocation = Rules.Add(rule.Rule{
		ID: "s3.bucket.location-mismatch", Code: "IllegalLocationConstraintException", Evidence: rule.Observed,
		Source:  snapshots + "test_s3.snapshot.json",
		Message: "The %.100s location constraint is incompatible for the region specific endpoint this request was sent to.",
	})
	notEmpty = Rules.Add(rule.Rule{
		ID: "s3.bucket.not-empty", Code: api.ErrBucketNotEmpty, Evidence: rule.Observed, Source: snapshots + "test_s3_api.snapshot.json",
		Message: "The bucket you tried to delete is not empty%s",
	})
)

// bucket holds its settings as they were sent. One that is absent was never put, or was deleted.
type bucket struct {
	Name      string        `json:"name"`
	Region    string        `json:"region"`
	CreatedAt time.Time     `json:"created_at"`
	Tags      resource.Tags `json:"tags,omitzero"`
	// Partial is for the copy of a bucket on AWS, which may have any object that this one lacks.
	Partial bool `json:"partial,omitzero"`

	Policy       string                              `json:"policy,omitzero"`
	Grants       []api.Grant                         `json:"grants,omitzero"`
	Ownership    api.ObjectOwnership                 `json:"ownership,omitzero"`
	PublicAccess *api.PublicAccessBlockConfiguration `json:"public_access,omitzero"`
	Encryption   *api.ServerSideEncryptionRule       `json:"encryption,omitzero"`

	Versioning  api.BucketVersioningStatus    `json:"versioning,omitzero"`
	MFADelete   api.MFADelete                 `json:"mfa_delete,omitzero"`
	ObjectLock  *api.ObjectLockConfiguration  `json:"object_lock,omitzero"`
	Replication *api.ReplicationConfiguration `json:"replication,omitzero"`
	Lifecycle   *lifecycle                    `json:"lifecycle,omitzero"`

	Acceleration  api.BucketAccelerateStatus    `json:"acceleration,omitzero"`
	CORS          []api.CORSRule                `json:"cors,omitzero"`
	Logging       *api.LoggingEnabled           `json:"logging,omitzero"`
	Notifications api.NotificationConfiguration `json:"notifications,omitzero"`
	Payer         api.Payer                     `json:"payer,omitzero"`
	Website       *api.WebsiteConfiguration     `json:"website,omitzero"`
}

func (*Service) CreateBucket(c *call.Context, in *api.CreateBucketInput) (*api.CreateBucketOutput, error) {
	if !isBucketName(in.Bucket) {
		c.Refuse(badBucketName)
	}
	resource.AgreeID(c, in.Bucket, c.BucketARN(in.Bucket))
	sent := opt.Value(in.CreateBucketConfiguration)
	b := &bucket{
		Name: in.Bucket, Region: regionOf(c, opt.Value(sent.LocationConstraint)), Tags: parseTags(c, sent.Tags),
		CreatedAt: resource.AssignedTime(c, "CreationDate"), Partial: c.Existing(),
		Ownership: cmp.Or(in.ObjectOwnership, api.ObjectOwnershipBucketOwnerEnforced),
		PublicAccess: &api.PublicAccessBlockConfiguration{
			BlockPublicAcls: new(true), BlockPublicPolicy: new(true), IgnorePublicAcls: new(true), RestrictPublicBuckets: new(true),
		},
	}
	b.setFirstACL(c, sentACL{in.ACL, nil, in.GrantFullControl, in.GrantRead, in.GrantReadACP, in.GrantWrite, in.GrantWriteACP})
	if opt.Value(in.ObjectLockEnabledForBucket) {
		b.Versioning = api.BucketVersioningStatusEnabled
		b.ObjectLock = &api.ObjectLockConfiguration{ObjectLockEnabled: api.ObjectLockEnabledEnabled}
	}

	out := &api.CreateBucketOutput{Location: new("/" + b.Name), BucketArn: new(c.BucketARN(b.Name))}
	engine.Claim(c)
	switch old, owner := locate(c, b.Name); {
	case old == nil:
	case owner.Account != c.Account:
		c.Refuse(nameTaken)
	case old.Partial && b.Partial && old.Region == b.Region: // the copy of another region has it too
		return out, nil
	case old.Region == firstRegion && b.Region == firstRegion && len(b.Tags) == 0: // as S3 did before it had regions
		return out, nil
	}
	return out, buckets.Create(c, b)
}

func isBucketName(name string) bool {
	_, notAnAddress := netip.ParseAddr(name)
	return len(name) >= 3 && len(name) <= 63 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") == "" &&
		strings.Trim(name, ".-") == name && !strings.Contains(name, "..") && notAnAddress != nil &&
		!strings.HasPrefix(name, "xn--") && !strings.HasSuffix(name, "-s3alias")
}

// regionOf returns where a location constraint puts a new bucket.
func regionOf(c *call.Context, constraint string) string {
	region := cmp.Or(constraint, c.Region)
	if constraint == "EU" {
		region = "eu-west-1"
	}
	if c.Existing() && regions.IsName(region) { // it may have been made through any region's endpoint
		return region
	}
	if c.Region != firstRegion && (constraint == "" || region != c.Region) {
		c.Refuse(otherLocation, cmp.Or(constraint, "unspecified"))
	}
	if constraint == firstRegion || !regions.IsName(region) {
		c.Refuse(badLocation)
	}
	return region
}

func (*Service) DeleteBucket(c *call.Context, in *api.DeleteBucketInput) (*api.DeleteBucketOutput, error) {
	b, err := findBucket(c, in.Bucket, in.ExpectedBucketOwner)
	if err != nil {
		return nil, err
	}
	switch {
	case b.firstObject(c) == nil:
	case b.Versioning == "":
		c.Refuse(notEmpty, "")
	default:
		c.Refuse(notEmpty, ". You must delete all versions in the bucket.")
	}
	buckets.Remove(c, b)
	return &api.DeleteBucketOutput{}, nil
}

func (*Service) HeadBucket(c *call.Context, in *api.HeadBucketInput) (*api.HeadBucketOutput, error) {
	return readBucket(c, in.Bucket, in.ExpectedBucketOwner, func(b *bucket) api.HeadBucketOutput {
		return api.HeadBucketOutput{BucketArn: new(c.BucketARN(b.Name)), BucketRegion: &b.Region, AccessPointAlias: new(false)}
	})
}

func (*Service) GetBucketLocation(c *call.Context, in *api.GetBucketLocationInput) (*api.GetBucketLocationOutput, error) {
	return readBucket(c, in.Bucket, in.ExpectedBucketOwner, func(b *bucket) (out api.GetBucketLocationOutput) {
		if b.Region != firstRegion {
			out.LocationConstraint = &b.Region
		}
		return out
	})
}

func (*Service) ListBuckets(c *call.Context, in *api.ListBucketsInput) (*api.ListBucketsOutput, error) {
	paging := resource.Paging{Prefix: "from:", Invalid: badToken}
	found, next := buckets.ListUnder(c, paging.At(c, in.ContinuationToken, in.MaxBuckets), opt.Value(in.Prefix), func(b *bucket) bool {
		return opt.Or(in.BucketRegion, b.Region) == b.Region
	})
	described := list.Map(found, func(b *bucket) api.Bucket {
		return api.Bucket{Name: &b.Name, BucketArn: new(c.BucketARN(b.Name)), BucketRegion: &b.Region, CreationDate: &b.CreatedAt}
	})
	return &api.ListBucketsOutput{Buckets: described, ContinuationToken: next, Owner: ownerOf(c), Prefix: in.Prefix}, nil
}
