package s3_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestAnObjectComesBackAsItWasSent(t *testing.T) {
	u := newUser(t, testkit.OnDisk)
	const key, body = "a//b c+d%é?.txt", "\x00\xffbinary\r\n"
	in := upload(key, body)
	in.ContentType, in.CacheControl, in.Metadata, in.StorageClass = new("text/x"), new("no-cache"), map[string]string{"by": "me"}, "ONEZONE_IA"
	etag := do(u, u.PutObject, in).ETag
	u.server.Restart()

	same(t, u.get(sdk.GetObjectInput{Key: in.Key}), body)
	head := do(u, u.HeadObject, sdk.HeadObjectInput{Bucket: logs, Key: in.Key})
	same(t, []any{head.ETag, *head.ContentLength, head.ContentType, head.CacheControl, head.Metadata, head.StorageClass, head.VersionId},
		[]any{etag, int64(len(body)), in.ContentType, in.CacheControl, in.Metadata, in.StorageClass, (*string)(nil)})
	refused(u, u.GetObject, sdk.GetObjectInput{Bucket: logs, Key: new("a")}, "object.not-found", "NoSuchKey")
}

func TestAnObjectAsLargeAsARequestStaysOutOfTheJournal(t *testing.T) {
	u := newUser(t)
	body := strings.Repeat("sec", wire.MaxBodyBytes/3)
	u.put("a", body)
	same(t, u.get(sdk.GetObjectInput{Key: new("a")}) == body, true)
	do(u, u.DeleteObject, sdk.DeleteObjectInput{Bucket: logs, Key: new("a")})
	calls := testkit.OK(json.Marshal(u.server.Running().Journal.List(journal.Filter{}).Calls))(t)
	assert.Lacks(t, string(calls), body[:9], base64.StdEncoding.EncodeToString([]byte(body[:9])))
	assert.Lacks(t, string(testkit.OK(json.Marshal(u.server.State()))(t)), "s3/contents")
}

func TestAnUploadInChunks(t *testing.T) {
	u := newUser(t)
	chunks := strings.NewReader("4\r\n1234\r\n5\r\n56789\r\n0\r\nx-amz-checksum-crc32:y/Q5Jg==\r\n\r\n")
	request := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodPut, u.server.URL+"/logs/a", chunks))(t)
	request.Header = http.Header{
		"Authorization":        {"AWS4-HMAC-SHA256 Credential=" + testkit.Account + "/20260101/us-east-1/s3/aws4_request"},
		"X-Amz-Content-Sha256": {"STREAMING-UNSIGNED-PAYLOAD-TRAILER"}, "X-Amz-Trailer": {"x-amz-checksum-crc32"},
		"Content-Encoding": {"aws-chunked"}, "Expect": {"100-continue"},
	}
	reply, err := u.server.Config().HTTPClient.Do(request)
	assert.NoError(t, err)
	defer reply.Body.Close()
	same(t, reply.Header.Get("X-Amz-Checksum-Crc32"), "y/Q5Jg==")
	same(t, u.get(sdk.GetObjectInput{Key: new("a")}), "123456789")
}

func TestChecksumsAgreeWithTheSDKs(t *testing.T) {
	u := newUser(t)
	for _, algorithm := range []types.ChecksumAlgorithm{"CRC32", "CRC32C", "CRC64NVME", "SHA1", "SHA256"} {
		in := upload("a", "text")
		in.ChecksumAlgorithm = algorithm
		same(t, do(u, u.PutObject, in).ChecksumType, "FULL_OBJECT")
		same(t, u.get(sdk.GetObjectInput{Key: in.Key, ChecksumMode: "ENABLED"}), "text")
	}
}

func TestBadUploads(t *testing.T) {
	u := newUser(t)
	u.put("a", "text")
	for _, tc := range []struct {
		in         sdk.PutObjectInput
		rule, want string
	}{
		{sdk.PutObjectInput{Key: new(strings.Repeat("k", 1025))}, "object.key-length", "KeyTooLongError"},
		{sdk.PutObjectInput{ContentMD5: new("AAAAAAAAAAAAAAAAAAAAAA==")}, "object.md5", "BadDigest"},
		{sdk.PutObjectInput{ChecksumCRC32: new("AAAAAQ==")}, "object.checksum", "The CRC32 you specified"},
		{sdk.PutObjectInput{Metadata: map[string]string{"a": strings.Repeat("x", 2048)}}, "object.metadata-size", "MetadataTooLarge"},
		{sdk.PutObjectInput{StorageClass: "CHEAP"}, "object.storage-class", "InvalidStorageClass"},
		{sdk.PutObjectInput{IfNoneMatch: new("*")}, "object.precondition", "PreconditionFailed"},
		{sdk.PutObjectInput{IfMatch: new(`"0"`)}, "object.precondition", "PreconditionFailed"},
		{sdk.PutObjectInput{ObjectLockLegalHoldStatus: "ON"}, gap, "locks on objects"},
		{sdk.PutObjectInput{SSECustomerAlgorithm: new("AES256")}, gap, "a key of the customer's"},
	} {
		if tc.in.Bucket = logs; tc.in.Key == nil {
			tc.in.Key = new("a")
		}
		refused(u, u.PutObject, tc.in, tc.rule, tc.want)
	}
	same(t, u.get(sdk.GetObjectInput{Key: new("a")}), "text")
}

func TestRangesAndConditions(t *testing.T) {
	u := newUser(t)
	etag, key := do(u, u.PutObject, upload("a", "0123")).ETag, new("a")
	for header, want := range map[string]string{
		"1-2": "12", "2-": "23", "-1": "3", "-9": "0123", "1-9223372036854775807": "123", "2-1": "0123", "0-0,2-2": "0123", "--1": "0123",
	} {
		same(t, u.get(sdk.GetObjectInput{Key: key, Range: new("bytes=" + header), IfMatch: etag}), want)
	}
	refused(u, u.GetObject, sdk.GetObjectInput{Bucket: logs, Key: key, Range: new("bytes=4-")}, "object.range", "InvalidRange")
	refused(u, u.GetObject, sdk.GetObjectInput{Bucket: logs, Key: key, IfNoneMatch: etag}, "object.not-modified", "NotModified")
	refused(u, u.GetObject, sdk.GetObjectInput{Bucket: logs, Key: key, IfUnmodifiedSince: new(time.Unix(0, 0))}, "object.precondition", "")
}

func TestVersions(t *testing.T) {
	u, key := newUser(t), new("a")
	u.put("a", "before")
	do(u, u.PutBucketVersioning, versioning("Enabled"))
	second := u.put("a", "second")
	marker := do(u, u.DeleteObject, sdk.DeleteObjectInput{Bucket: logs, Key: key}).VersionId
	refused(u, u.GetObject, sdk.GetObjectInput{Bucket: logs, Key: key}, "object.not-found", "NoSuchKey")
	refused(u, u.GetObject, sdk.GetObjectInput{Bucket: logs, Key: key, VersionId: marker}, "object.delete-marker", "MethodNotAllowed")
	refused(u, u.GetObject, sdk.GetObjectInput{Bucket: logs, Key: key, VersionId: new("0")}, "object.version-not-found", "NoSuchVersion")
	same(t, u.get(sdk.GetObjectInput{Key: key, VersionId: new("null")}), "before")

	do(u, u.PutBucketVersioning, versioning("Suspended"))
	u.put("a", "after")
	same(t, u.get(sdk.GetObjectInput{Key: key, VersionId: new("null")}), "after")
	deleted := do(u, u.DeleteObjects, sdk.DeleteObjectsInput{Bucket: logs, Delete: &types.Delete{Objects: []types.ObjectIdentifier{
		{Key: key, VersionId: new("null")}, {Key: key, VersionId: marker}, {Key: new("b"), VersionId: marker},
	}}}).Deleted
	same(t, list.Map(deleted, func(d types.DeletedObject) bool { return d.DeleteMarker != nil }), []bool{false, true, false})
	same(t, do(u, u.HeadObject, sdk.HeadObjectInput{Bucket: logs, Key: key}).VersionId, second)
}

func TestCopies(t *testing.T) {
	u := newUser(t)
	in := upload("a b", "text")
	in.ContentType, in.Tagging = new("text/x"), new("a=b")
	do(u, u.PutObject, in)
	copying := sdk.CopyObjectInput{Bucket: logs, Key: new("copy"), CopySource: new("logs")}
	refused(u, u.CopyObject, copying, "object.copy-source", "InvalidArgument")

	copying.CopySource, copying.ContentType = new("logs%2Fa%20b"), new("text/y")
	for directive, want := range map[types.MetadataDirective]string{"": "text/x", "REPLACE": "text/y"} {
		copying.MetadataDirective = directive
		do(u, u.CopyObject, copying)
		head := do(u, u.HeadObject, sdk.HeadObjectInput{Bucket: logs, Key: copying.Key})
		same(t, []any{*head.ContentType, *head.TagCount}, []any{want, int32(1)})
	}
	do(u, u.DeleteObject, sdk.DeleteObjectInput{Bucket: logs, Key: in.Key})
	same(t, u.get(sdk.GetObjectInput{Key: copying.Key}), "text")
}
