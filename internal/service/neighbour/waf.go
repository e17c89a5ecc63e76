package neighbour

import "github.com/fakelb/fakelb/internal/service/call"

// Stages answers for API Gateway.
type Stages any

// Streams answers for Firehose.
type Streams any

// LogGroups answers for CloudWatch Logs.
type LogGroups interface {
	Has(c *call.Context, arn string) bool
}
