package topology

import (
	"context"
	"errors"

	"github.com/fakelb/fakelb/internal/service/call"
)

// Checks returns the health check of every target that is in use, in all accounts and regions.
func (r *Reader) Checks(ctx context.Context) ([]Check, error) {
	var checks []Check
	err := r.eachScope(ctx, "", func(c *call.Context) error {
		modern, err := r.groupChecks(c)
		classic, classicErr := r.classicChecks(c)
		checks = append(append(checks, modern...), classic...)
		return errors.Join(err, classicErr)
	})
	return checks, err
}
