package remote

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"time"
)

const (
	firstBackoff = 20 * time.Millisecond
	maxBackoff   = 2 * time.Second

	// These say for how long one call is repeated. Each success starts the count anew.
	throttlePatience = 90 * time.Second
	faultPatience    = 40 * time.Second
	strangerPatience = 3 * time.Second // for a host that has never answered, or not as AWS does
	shortPatience    = time.Second

	// quietWait is how long a call is repeated before the user hears of it.
	quietWait = 5 * time.Second
)

// fetch gets one page, and repeats the call while there is hope.
func (c *Client) fetch(ctx context.Context, op operation, input any) (page reflect.Value, unknown []string, _ error) {
	at, err := endpointOf(ctx, c.config, op.api)
	if err != nil {
		return page, nil, err
	}
	start, told := time.Now(), false
	for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
		if err := op.pace.wait(ctx, !at.configured); err != nil {
			return page, nil, err
		}
		page = reflect.New(op.Output.Elem())
		unknown, err := c.send(ctx, op, at, input, page.Interface())
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.cause == lasting {
			delete(c.down, op.api)
			return page, unknown, err
		}
		if failure.cause == throttling {
			op.pace.slowDown()
		}
		switch waited := time.Since(start); {
		case waited >= c.patience(op, at, failure.cause):
			return page, nil, c.giveUp(op, at, failure)
		case waited >= quietWait && !told:
			told = true
			c.Progress(fmt.Sprintf("Still trying %s: %s.", op, failure.Reason))
		}
		if err := sleep(ctx, backoff/2+rand.N(backoff/2)); err != nil {
			return page, nil, err
		}
	}
}

func (c *Client) patience(op operation, at endpoint, why cause) time.Duration {
	switch {
	case why == crash && c.crashed[op.Operation]:
		return 0
	case why == crash || c.down[op.api]:
		return shortPatience
	case why == throttling:
		return throttlePatience
	case why == garbling || !c.answered[at.url.Host]:
		return strangerPatience
	default:
		return faultPatience
	}
}

func (c *Client) giveUp(op operation, at endpoint, failure *Error) error {
	switch {
	case failure.cause == noConnection && c.answered[at.url.Host]:
		return errors.New("the connection is lost: " + failure.Error()) // and with it every later read
	case failure.cause == crash:
		c.crashed[op.Operation] = true
	case failure.cause != garbling:
		c.down[op.api] = true
	}
	return failure
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
