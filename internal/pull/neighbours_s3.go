package pull

import (
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/api/s3api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/pull/remote"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var s3Reads = []string{
	"s3.ListBuckets", "s3.GetBucketPolicy", "s3.GetBucketEncryption", "s3.GetBucketTagging", "s3.GetBucketVersioning",
	"s3.GetBucketOwnershipControls", "s3.GetObjectLockConfiguration", "s3.ListObjectVersions",
}

// copyBuckets also takes "BUCKET/KEY" for a name, which stands for an object too.
func (c *copier) copyBuckets() {
	var names set
	keys := map[string][]string{}
	for _, path := range c.named.buckets.sorted() {
		name, key, _ := strings.Cut(path, "/")
		if names.add(name); key != "" {
			keys[name] = append(keys[name], key)
		}
	}
	for _, name := range names.sorted() {
		// Only the list tells whether a bucket is the account's own, and it answers in every region.
		var listed s3api.ListBucketsOutput
		allowed := c.read(&s3api.ListBucketsInput{Prefix: &name}, &listed)
		switch i := slices.IndexFunc(listed.Buckets, func(b s3api.Bucket) bool { return opt.Value(b.Name) == name }); {
		case !allowed:
			c.trust("The bucket "+name, isUnreadable)
		case i < 0:
			c.trust("The bucket "+name, "is not of this account")
		default:
			c.copyBucket(listed.Buckets[i], keys[name])
		}
	}
}

func (c *copier) copyBucket(b s3api.Bucket, keys []string) {
	name, region := *b.Name, opt.Or(b.BucketRegion, c.region)
	if home := c.client; region != c.region && regions.IsName(region) {
		config := c.Config
		config.Region = region
		c.client = remote.New(config, c.APIs, s3Reads)
		c.client.Progress = c.Progress
		defer func() { c.client = home }()
	}
	var policy s3api.GetBucketPolicyOutput
	var encryption s3api.GetBucketEncryptionOutput
	if !c.readIfAny(&s3api.GetBucketPolicyInput{Bucket: name}, &policy) ||
		!c.readIfAny(&s3api.GetBucketEncryptionInput{Bucket: name}, &encryption) {
		c.trust("The bucket "+name, isUnreadable) // without these, the copy would judge logs wrongly
		return
	}
	c.add(neighbours, fixture.Call{
		Heading: "Bucket " + name, Input: c.bucketCreation(name, region),
		Assigned: assignedTimes(map[string]*time.Time{"CreationDate": b.CreationDate}),
	})
	if text := opt.Value(policy.Policy); text != "" {
		c.add(neighbours, fixture.Call{Input: &s3api.PutBucketPolicyInput{Bucket: name, Policy: text}})
	}
	if e := opt.Value(encryption.ServerSideEncryptionConfiguration); len(e.Rules) == 1 {
		c.add(neighbours, fixture.Call{Input: &s3api.PutBucketEncryptionInput{Bucket: name, ServerSideEncryptionConfiguration: e}})
	}
	c.copyOwnership(name)
	var versioning s3api.GetBucketVersioningOutput
	if c.read(&s3api.GetBucketVersioningInput{Bucket: name}, &versioning); versioning.Status != "" {
		setting := s3api.VersioningConfiguration{Status: versioning.Status}
		c.add(neighbours, fixture.Call{Input: &s3api.PutBucketVersioningInput{Bucket: name, VersioningConfiguration: setting}})
	}
	for _, key := range keys {
		c.copyObject(name, key, versioning.Status == s3api.BucketVersioningStatusEnabled)
	}
	c.leaveOut("The contents of buckets, and their settings other than policy, encryption, ownership, versioning and tags.")
}

func (c *copier) bucketCreation(name, region string) *s3api.CreateBucketInput {
	var tagged s3api.GetBucketTaggingOutput
	c.readTags("the bucket "+name, &s3api.GetBucketTaggingInput{Bucket: name}, &tagged)
	configuration := &s3api.CreateBucketConfiguration{
		Tags: inOrder(tagged.TagSet, func(t s3api.Tag) string { return t.Key }),
	}
	if region != regions.Default || region != c.region {
		configuration.LocationConstraint = &region
	}
	var lock s3api.GetObjectLockConfigurationOutput
	if !c.readIfAny(&s3api.GetObjectLockConfigurationInput{Bucket: name}, &lock) {
		c.leaveOut("Whether the bucket %s has object lock.", name)
	}
	return &s3api.CreateBucketInput{
		Bucket: name, CreateBucketConfiguration: configuration,
		ObjectLockEnabledForBucket: opt.NonZero(opt.Value(lock.ObjectLockConfiguration).ObjectLockEnabled != ""),
	}
}

// copyOwnership keeps the copy of an older bucket from refusing the ACL that its configuration gives it.
func (c *copier) copyOwnership(bucket string) {
	var got s3api.GetBucketOwnershipControlsOutput
	ok := c.readIfAny(&s3api.GetBucketOwnershipControlsInput{Bucket: bucket}, &got)
	switch controls := opt.Value(got.OwnershipControls); {
	case !ok:
	case len(controls.Rules) != 1:
		c.add(neighbours, fixture.Call{Input: &s3api.DeleteBucketOwnershipControlsInput{Bucket: bucket}})
	case controls.Rules[0].ObjectOwnership != s3api.ObjectOwnershipBucketOwnerEnforced:
		c.add(neighbours, fixture.Call{Input: &s3api.PutBucketOwnershipControlsInput{Bucket: bucket, OwnershipControls: controls}})
	}
}

// copyObject copies what a list tells of the latest version, whose ID a configuration may pass on to a trust store.
func (c *copier) copyObject(bucket, key string, hasVersions bool) {
	var listed s3api.ListObjectVersionsOutput
	c.read(&s3api.ListObjectVersionsInput{Bucket: bucket, Prefix: &key, MaxKeys: new(int32(1))}, &listed)
	for _, v := range listed.Versions {
		if opt.Value(v.Key) == key && opt.Value(v.IsLatest) && v.ETag != nil {
			call := fixture.Call{
				Input: &s3api.PutObjectInput{Bucket: bucket, Key: key}, Assigned: assignedTimes(map[string]*time.Time{"LastModified": v.LastModified}),
			}
			if call.Assigned["ETag"] = strings.Trim(*v.ETag, `"`); hasVersions {
				call.ID = opt.Value(v.VersionId)
			}
			c.add(neighbours, call)
		}
	}
}
