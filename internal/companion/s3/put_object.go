package s3

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/s3api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	standardStorage = "STANDARD"

	maxMetadataBytes, maxHeaderBytes = 2 << 10, 8 << 10
)

var (
	metadataTooLarge = Rules.Add(rule.Rule{
		ID: "s3.object.metadata-size", Code: "MetadataTooLarge", Evidence: rule.Unverified,
		Message: "Your metadata headers exceed the maximum allowed metadata size",
	})
	badStorageClass = Rules.Add(rule.Rule{
		ID: "s3.object.storage-class", Code: "InvalidStorageClass", Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "The storage class you specified is not valid",
	})
	badCopySource = Rules.AddFixed(rule.Rule{
		ID: "s3.object.copy-source", Code: invalidArgument, Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "Invalid copy source object key",
	})
)

func (*Service) PutObject(c *call.Context, in *api.PutObjectInput) (*api.PutObjectOutput, error) {
	b, err := findBucket(c, in.Bucket, in.ExpectedBucketOwner)
	if err != nil {
		return nil, err
	}
	v := b.newVersion(c, in)
	if etag := c.TakeAssigned("ETag"); etag != "" {
		v.MD5, v.Withheld = strings.Trim(etag, `"`), true
		if len(in.Body) > 0 || strings.Trim(v.MD5, "0123456789abcdef-") != "" {
			c.RejectAssigned("ETag", etag, "must be hexadecimal, and stands in place of a Body")
		}
	}
	var held *version
	if v.Withheld && neighbour.IsCopiedAgain(c, func(id string) bool {
		held = b.object(c, in.Key).readable(id)
		return held != nil && held.MD5 == v.MD5
	}) {
		v = held
	} else {
		b.add(c, in.Key, v, in.Body)
	}
	sum := v.Checksum
	return &api.PutObjectOutput{
		ETag: v.etag(), VersionId: b.shownID(v),
		ServerSideEncryption: v.Encryption.Algorithm, SSEKMSKeyId: opt.NonZero(v.Encryption.KeyID),
		BucketKeyEnabled: opt.NonZero(v.Encryption.BucketKey),
		ChecksumType:     sum.kind(), ChecksumCRC32: sum.by(byCRC32), ChecksumCRC32C: sum.by(byCRC32C), ChecksumCRC64NVME: sum.by(byCRC64NVME),
		ChecksumSHA1: sum.by(bySHA1), ChecksumSHA256: sum.by(bySHA256),
	}, nil
}

// newVersion checks an upload, and returns what is to be added.
func (b *bucket) newVersion(c *call.Context, in *api.PutObjectInput) *version {
	if in.SSECustomerAlgorithm != nil {
		c.Refuse(resource.NotEmulated, "encryption with a key of the customer's")
	}
	if in.ObjectLockMode != "" || in.ObjectLockLegalHoldStatus != "" || in.ObjectLockEventHold != "" {
		c.Refuse(resource.NotEmulated, "locks on objects")
	}
	acl := sentACL{canned: in.ACL, fullControl: in.GrantFullControl, read: in.GrantRead, readACP: in.GrantReadACP, writeACP: in.GrantWriteACP}
	v := &version{
		Size: int64(len(in.Body)), MD5: md5Of(c, in), Checksum: checksumOf(c, in),
		Headers: headers{
			CacheControl: in.CacheControl, ContentDisposition: in.ContentDisposition, ContentEncoding: in.ContentEncoding,
			ContentLanguage: in.ContentLanguage, ContentType: in.ContentType, Expires: in.Expires, Redirect: in.WebsiteRedirectLocation,
			Metadata: in.Metadata,
		},
		StorageClass: storageClassOf(c, opt.Value(in.StorageClass)), Encryption: b.encryptionOf(in),
		Grants: b.admitACL(c, acl, "PutObject", b.Name+"/"+in.Key), Tags: parseTaggingHeader(c, in.Tagging),
	}
	v.Headers.checkSize(c)
	preconditions{match: in.IfMatch, noneMatch: in.IfNoneMatch}.check(c, b.object(c, in.Key).readable(""), preconditionFailed)
	return v
}

func (h *headers) checkSize(c *call.Context) {
	size := 0
	for key, value := range h.Metadata {
		size += len(key) + len(value)
	}
	total := size
	for _, value := range []*string{
		h.CacheControl, h.ContentDisposition, h.ContentEncoding, h.ContentLanguage, h.ContentType, h.Expires, h.Redirect,
	} {
		total += len(opt.Value(value))
	}
	if size > maxMetadataBytes || total > maxHeaderBytes {
		c.Refuse(metadataTooLarge)
	}
}

func storageClassOf(c *call.Context, sent string) string {
	if sent == "" || sent == standardStorage {
		return ""
	}
	others := []string{"DEEP_ARCHIVE", "GLACIER", "GLACIER_IR", "INTELLIGENT_TIERING", "ONEZONE_IA", "REDUCED_REDUNDANCY", "STANDARD_IA"}
	if !slices.Contains(others, sent) {
		c.Refuse(badStorageClass)
	}
	return sent
}

func (*Service) CopyObject(c *call.Context, in *api.CopyObjectInput) (*api.CopyObjectOutput, error) {
	b, err := findBucket(c, in.Bucket, in.ExpectedBucketOwner)
	if err != nil {
		return nil, err
	}
	source, err := findCopySource(c, in)
	if err != nil {
		return nil, err
	}
	preconditions{in.CopySourceIfMatch, in.CopySourceIfNoneMatch, in.CopySourceIfModifiedSince, in.CopySourceIfUnmodifiedSince}.
		check(c, source.version, preconditionFailed)

	body := source.object.content(c, source.version)
	v := b.newVersion(c, asUpload(in, body, source.Checksum.Algorithm))
	if in.MetadataDirective != api.MetadataDirectiveReplace {
		v.Headers = source.Headers
		v.Headers.Redirect = in.WebsiteRedirectLocation
	}
	if in.TaggingDirective != api.TaggingDirectiveReplace {
		v.Tags = source.Tags
	}
	b.add(c, in.Key, v, body)
	sum := v.Checksum
	return &api.CopyObjectOutput{
		CopyObjectResult: &api.CopyObjectResult{
			ETag: v.etag(), LastModified: &v.ModifiedAt, ChecksumType: sum.kind(), ChecksumCRC32: sum.by(byCRC32),
			ChecksumCRC32C: sum.by(byCRC32C), ChecksumCRC64NVME: sum.by(byCRC64NVME), ChecksumSHA1: sum.by(bySHA1), ChecksumSHA256: sum.by(bySHA256),
		},
		CopySourceVersionId: source.shownID(), VersionId: b.shownID(v), ServerSideEncryption: v.Encryption.Algorithm,
		SSEKMSKeyId: opt.NonZero(v.Encryption.KeyID), BucketKeyEnabled: opt.NonZero(v.Encryption.BucketKey),
	}, nil
}

// findCopySource reads "BUCKET/KEY?versionId=VERSION".
func findCopySource(c *call.Context, in *api.CopyObjectInput) (foundVersion, error) {
	escaped, versionID, _ := strings.Cut(in.CopySource, "?versionId=")
	path, err := url.PathUnescape(escaped)
	name, key, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if err != nil || key == "" {
		return foundVersion{}, c.Refuse(badCopySource)
	}
	return findVersion(c, name, in.ExpectedSourceBucketOwner, key, &versionID)
}

func asUpload(in *api.CopyObjectInput, body []byte, checksumAlgorithm string) *api.PutObjectInput {
	return &api.PutObjectInput{
		Key: in.Key, Body: body, ChecksumAlgorithm: cmp.Or(in.ChecksumAlgorithm, &checksumAlgorithm),
		IfMatch: in.IfMatch, IfNoneMatch: in.IfNoneMatch, StorageClass: in.StorageClass, Tagging: in.Tagging,

		ACL: in.ACL, GrantFullControl: in.GrantFullControl, GrantRead: in.GrantRead, GrantReadACP: in.GrantReadACP,
		GrantWriteACP: in.GrantWriteACP,

		CacheControl: in.CacheControl, ContentDisposition: in.ContentDisposition, ContentEncoding: in.ContentEncoding,
		ContentLanguage: in.ContentLanguage, ContentType: in.ContentType, Expires: in.Expires, Metadata: in.Metadata,
		WebsiteRedirectLocation: in.WebsiteRedirectLocation,

		ServerSideEncryption: in.ServerSideEncryption, SSEKMSKeyId: in.SSEKMSKeyId, BucketKeyEnabled: in.BucketKeyEnabled,
		SSECustomerAlgorithm: in.SSECustomerAlgorithm,

		ObjectLockMode: in.ObjectLockMode, ObjectLockLegalHoldStatus: in.ObjectLockLegalHoldStatus, ObjectLockEventHold: in.ObjectLockEventHold,
	}
}
