package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/fakelb/fakelb/internal/server/admin"
)

const healthTimeout = 3 * time.Second

type healthCommand struct {
	clientFlags
}

func (h *healthCommand) Run(c *console) error {
	ctx, cancel := context.WithTimeout(c.ctx, healthTimeout)
	defer cancel()
	reply, err := h.request(ctx, http.MethodGet, "health", nil, nil)
	if err != nil {
		return err
	}
	return show(c, &h.clientFlags, reply, func(health admin.Health) error {
		_, err := fmt.Fprintf(c.out, "%s: fakelb %s with %s rules\n", health.Status, health.Version, health.Rules)
		return err
	})
}
