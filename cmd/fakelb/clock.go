package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/server/admin"
)

type clockShowCommand struct {
	clientFlags
}

func (s *clockShowCommand) Run(c *console) error {
	return callClock(c, &s.clientFlags, http.MethodGet, nil)
}

type clockAdvanceCommand struct {
	clientFlags
	Duration string
}

func (a *clockAdvanceCommand) receive(args []string) {
	a.Duration = args[0]
}

func (a *clockAdvanceCommand) validate() error {
	if _, err := time.ParseDuration(a.Duration); err != nil {
		return fmt.Errorf("%q is not a duration such as 90s or 5m", a.Duration)
	}
	return nil
}

func (a *clockAdvanceCommand) Run(c *console) error {
	return callClock(c, &a.clientFlags, http.MethodPost, fmt.Appendf(nil, `{"advance": %q}`, a.Duration))
}

func callClock(c *console, f *clientFlags, method string, body []byte) error {
	reply, err := f.request(c.ctx, method, "clock", nil, body)
	if err != nil {
		return err
	}
	return show(c, f, reply, func(clock admin.Clock) error {
		_, err := fmt.Fprintf(c.out, "%s (%s ahead)\n", clock.Now.Format(time.RFC3339), clock.Offset)
		return err
	})
}
