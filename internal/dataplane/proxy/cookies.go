package proxy

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/service/view"
)

// The cookies of stickiness. All but applicationCookie have a twin, whose name ends in CORS.
const (
	groupCookie       = "AWSALBTG"
	targetCookie      = "AWSALB"
	applicationCookie = "AWSALBAPP-0"
	classicCookie     = "AWSELB"
)

// cookieLifetime is what a browser is told. The duration that was configured is inside the value.
const cookieLifetime = 7 * 24 * time.Hour

// cookieJar is the stickiness of one request. A value is a digest of what it pins and the time at which it stops doing so;
// no state is kept, so it survives a restart. The zero jar has no cookies and sets none.
type cookieJar struct {
	request      *http.Request
	now          time.Time
	classic, tls bool

	// stuck says that a cookie chose the target.
	stuck bool
	// toSet holds the values of Set-Cookie headers for the reply.
	toSet []string
}

func digest(parts ...string) string {
	return id.StableHex(40, parts...)
}

func (j *cookieJar) targetDigest(g *view.Group, t view.Target) string {
	if j.classic {
		return strings.ToUpper(digest(g.ARN, t.ID))
	}
	return digest(g.ARN, t.ID, strconv.Itoa(int(t.Port)))
}

// pins reports whether the request has a cookie of this name, or its twin, that still pins what has this digest.
func (j *cookieJar) pins(name, digest string) bool {
	return slices.ContainsFunc(j.request.Cookies(), func(c *http.Cookie) bool {
		rest, ok := strings.CutPrefix(c.Value, digest)
		until, _ := strconv.ParseInt(rest, 16, 64)
		return ok && strings.TrimSuffix(c.Name, "CORS") == name && (j.classic || j.now.UnixMilli() < until)
	})
}

// group returns the group of f that a cookie pins.
func (j *cookieJar) group(f *routing.Forward) (arn string, ok bool) {
	for _, share := range f.Groups {
		if j.request != nil && f.Sticky > 0 && j.pins(groupCookie, digest(share.ARN)) {
			return share.ARN, true
		}
	}
	return "", false
}

func (j *cookieJar) pinGroup(f *routing.Forward, arn string) {
	if j.request != nil && f.Sticky > 0 {
		j.set(groupCookie, digest(arn), f.Sticky)
	}
}

// narrow returns the one candidate that a cookie pins, or all of them.
func (j *cookieJar) narrow(g *view.Group, candidates []view.Target) []view.Target {
	name := targetCookie
	switch {
	case j.request == nil || g.Stickiness.Type == "":
		return candidates
	case j.classic:
		name = classicCookie
	case g.Stickiness.Type == view.ApplicationCookie:
		if findCookie(j.request.Cookies(), g.Stickiness.Cookie) == nil {
			return candidates
		}
		name = applicationCookie
	}
	for i, t := range candidates {
		if j.stuck = j.pins(name, j.targetDigest(g, t)); j.stuck {
			return candidates[i : i+1]
		}
	}
	return candidates
}

// pinTarget sets the cookies that keep the client with the target that sent reply.
func (j *cookieJar) pinTarget(g *view.Group, t view.Target, reply *http.Response) {
	sticky := g.Stickiness
	if j.request == nil || sticky.Type == "" {
		return
	}
	own := findCookie(reply.Cookies(), sticky.Cookie)
	switch {
	case sticky.Type == view.BalancerCookie && !j.classic:
		j.set(targetCookie, j.targetDigest(g, t), sticky.Duration)
	case sticky.Type == view.BalancerCookie && !j.stuck:
		j.setClassic(j.targetDigest(g, t), &http.Cookie{MaxAge: int(sticky.Duration.Seconds())})
	case sticky.Type == view.ApplicationCookie && own != nil && j.classic:
		j.setClassic(j.targetDigest(g, t), own)
	case sticky.Type == view.ApplicationCookie && own != nil:
		j.set(applicationCookie, j.targetDigest(g, t), sticky.Duration)
	}
}

// findCookie returns the application's cookie, or nil. The name * stands for any.
func findCookie(cookies []*http.Cookie, name string) *http.Cookie {
	for _, c := range cookies {
		if c.Name == name || name == "*" && !strings.HasPrefix(c.Name, targetCookie) {
			return c
		}
	}
	return nil
}

func (j *cookieJar) set(name, digest string, duration time.Duration) {
	rest := fmt.Sprintf("=%s%x; Expires=%s; Path=/",
		digest, j.now.Add(duration).UnixMilli(), j.now.Add(cookieLifetime).UTC().Format(http.TimeFormat))
	j.toSet = append(j.toSet, name+rest)
	if j.tls {
		rest += "; SameSite=None; Secure"
	} else {
		rest += "; SameSite=None"
	}
	if name != applicationCookie {
		j.toSet = append(j.toSet, name+"CORS"+rest)
	}
}

// setClassic sets a Classic Load Balancer's cookies, with the lifetime and flags of like.
func (j *cookieJar) setClassic(digest string, like *http.Cookie) {
	rest := "=" + digest + ";PATH=/"
	switch {
	case like.MaxAge != 0:
		rest += ";MAX-AGE=" + strconv.Itoa(max(like.MaxAge, 0))
	case like.RawExpires != "":
		rest += ";EXPIRES=" + like.RawExpires
	}
	if like.HttpOnly {
		rest += ";HTTPONLY"
	}
	plain := classicCookie + rest
	if like.Secure {
		plain += ";SECURE"
	}
	j.toSet = append(j.toSet, plain, classicCookie+"CORS"+rest+";SECURE;SAMESITE=None")
}
