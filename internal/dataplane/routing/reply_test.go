package routing_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestErrorPagesHaveTheLengthsOfAWS(t *testing.T) {
	assert.Equal(t, len(routing.Error(403, "").Body), 118)
	assert.Equal(t, len(routing.Error(502, "").Body), 122)
}

func TestScreening(t *testing.T) {
	method := func(name string) *routing.Request { return &routing.Request{Method: name, Path: "/"} }
	forwarded := func(hops int) *routing.Request {
		return get("/", "X-Forwarded-For: 10.0.0.1"+strings.Repeat(", 10.0.0.1", hops-1))
	}
	large := "X: " + strings.Repeat("a", 16<<10-len("X: "))
	for name, c := range map[string]struct {
		request              *routing.Request
		application, classic int
	}{
		"a plain request":      {get("/"), 0, 0},
		"a long request line":  {get("/" + strings.Repeat("a", 16<<10)), 400, 0},
		"the largest headers":  {get("/", slices.Repeat([]string{large}, 4)...), 0, 0},
		"one header too large": {get("/", large+"a"), 400, 0},
		"too many headers":     {get("/", slices.Repeat([]string{large}, 5)...), 400, 0},
		"30 hops":              {forwarded(30), 0, 0},
		"31 hops":              {forwarded(31), 463, 0},
		"TRACE":                {method("TRACE"), 405, 0},
		"CONNECT":              {method("CONNECT"), 400, 400},
		"a long method":        {method(strings.Repeat("A", 128)), 0, 405},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, opt.Value(routing.Screen(c.request)).Status, c.application)
			assert.Equal(t, opt.Value(routing.ScreenClassic(c.request)).Status, c.classic)
		})
	}
}
