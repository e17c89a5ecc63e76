package neighbour

import "github.com/fakelb/fakelb/internal/service/call"

// Buckets answers for S3. A bucket may be in any account and region.
type Buckets interface {
	// Object returns an object's contents, which must not be changed. An empty version stands for the latest.
	Object(c *call.Context, bucket, key, version string) ([]byte, Presence)
	// AdmitWAFLogs adds to a bucket's policy what lets WAF's logs in under a prefix, as AWS does when logging is turned on.
	AdmitWAFLogs(c *call.Context, bucket, prefix string) Presence
}
