// Package restapi holds a few operations of each of AWS's REST services, generated from the real models, for the tests
// of those protocols. The product does not import it.
package restapi

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/testkit/restapi/apigatewayapi"
	"github.com/fakelb/fakelb/internal/testkit/restapi/lambdaapi"
	"github.com/fakelb/fakelb/internal/testkit/restapi/route53api"
	"github.com/fakelb/fakelb/internal/testkit/restapi/s3api"
	"github.com/fakelb/fakelb/internal/testkit/restapi/s3controlapi"
)

//go:generate go run ../../../tools/apigen services

// APIs returns them with no handlers: a test that calls an operation sets its Handle.
func APIs() []*call.API {
	return []*call.API{
		apigatewayapi.Bind(struct{ apigatewayapi.Handler }{}),
		lambdaapi.Bind(struct{ lambdaapi.Handler }{}),
		route53api.Bind(struct{ route53api.Handler }{}),
		s3api.Bind(struct{ s3api.Handler }{}),
		s3controlapi.Bind(struct{ s3controlapi.Handler }{}),
	}
}
