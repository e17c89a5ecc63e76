// Package s3 is a slice of that service.
package s3

import (
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
)

// Define returns the service.
func Define() service.Definition { return service.Definition{} }

// Directory answers for the service.
type Directory struct{}

// DefineControl returns S3 Control.
func DefineControl() service.Definition { return service.Definition{} }

// Object implements neighbour.Buckets.
func (Directory) Object(c *call.Context, bucket, key, _ string) ([]byte, neighbour.Presence) {
	return nil, neighbour.NotHeld(c, "s3", c.BucketARN(bucket+"/"+key))
}

// AdmitWAFLogs implements neighbour.Buckets.
func (Directory) AdmitWAFLogs(c *call.Context, bucket, _ string) neighbour.Presence {
	return neighbour.NotHeld(c, "s3", c.BucketARN(bucket))
}
