package s3

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
)

// Directory implements neighbour.Buckets.
type Directory struct{}

const serviceName = "s3"

// held is locate for other services. What an earlier run has left does not count while an upstream emulator serves S3.
func held(c *call.Context, name string) (_ *bucket, owner *call.Context) {
	if c.Settings.IsUpstream(serviceName) {
		return nil, nil
	}
	return locate(c, name)
}

// lookUp returns a bucket and its owner only if it is held.
func lookUp(c *call.Context, name string) (_ *bucket, owner *call.Context, _ neighbour.Presence) {
	b, owner := held(c, name)
	if b == nil {
		return nil, nil, neighbour.NotHeld(c, serviceName, c.BucketARN(name))
	}
	return b, owner, neighbour.Held
}

// Object implements neighbour.Buckets. It does not ask whether another account's bucket lets the caller read.
func (Directory) Object(c *call.Context, bucket, key, version string) ([]byte, neighbour.Presence) {
	b, owner := held(c, bucket)
	if b == nil {
		return nil, neighbour.ObjectNotHeld(c, bucket, key)
	}
	o := b.object(owner, key)
	switch v := o.readable(version); {
	case v != nil && !v.Withheld:
		return o.content(owner, v), neighbour.Held
	case v != nil:
		c.Trust(c.BucketARN(o.path()))
		return nil, neighbour.Trusted
	case b.Partial && o.version(version) == nil:
		return nil, neighbour.NotHeld(c, serviceName, c.BucketARN(o.path()))
	default:
		return nil, neighbour.Missing
	}
}
