package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/pires/go-proxyproto"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/dataplane/idle"
	"github.com/fakelb/fakelb/internal/dataplane/lambda"
	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
	"github.com/fakelb/fakelb/internal/service/view"
)

const (
	// emptyMessage is a gRPC frame without content.
	emptyMessage = "\x00\x00\x00\x00\x00"
	// maxGRPCReply bounds what is read to reach the status, which comes last.
	maxGRPCReply = 64 << 10
)

// wrongCode is a reply that the matcher does not accept.
type wrongCode int

func (c wrongCode) Error() string {
	return fmt.Sprintf("Health checks failed with these codes: [%d]", int(c))
}

// send sends one probe, and returns the verdict that enough such outcomes lead to.
func send(ctx context.Context, table *targets.Table, target targets.Selector, check view.Check) health.Verdict {
	ctx, cancel := context.WithTimeout(ctx, check.Timeout)
	defer cancel()
	link := targets.Link{Target: target, TLS: check.Protocol.IsTLS(), IdleTimeout: check.Timeout}
	if check.ProxyProtocol != 0 {
		link.Preamble = &proxyproto.Header{Version: check.ProxyProtocol, Command: proxyproto.LOCAL, TransportProtocol: proxyproto.UNSPEC}
	}
	var err error
	if check.Protocol.IsHTTP() {
		err = request(ctx, table, link, check)
	} else {
		_, err = table.Dial(ctx, link) // closed with ctx
	}

	unhealthy := func(reason api.TargetHealthReasonEnum, description string) health.Verdict {
		return health.Verdict{State: health.Unhealthy, Reason: string(reason), Description: description}
	}
	_, mismatch := errors.AsType[wrongCode](err)
	switch {
	case err == nil:
		return health.Verdict{State: health.Healthy}
	case check.Kind == view.Classic:
		return health.Verdict{State: health.Unhealthy}
	case check.Kind == view.Application && mismatch:
		return unhealthy(api.TargetHealthReasonEnumTargetResponseCodeMismatch, err.Error())
	case check.Kind == view.Application && (ctx.Err() != nil || errors.Is(err, idle.ErrTimeout)):
		return unhealthy(api.TargetHealthReasonEnumTargetTimeout, "Request timed out")
	default:
		return unhealthy(api.TargetHealthReasonEnumTargetFailedHealthChecks, "Health checks failed")
	}
}

func request(ctx context.Context, table *targets.Table, link targets.Link, check view.Check) error {
	isGRPC := check.Version == "GRPC"
	method, header, body := http.MethodGet, http.Header{"User-Agent": {"ELB-HealthChecker/2.0"}}, ""
	switch {
	case isGRPC:
		method, body = http.MethodPost, emptyMessage
		header["Content-Type"], header["Te"] = []string{"application/grpc"}, []string{"trailers"}
	case check.Kind == view.Classic:
		header = http.Header{"User-Agent": {"ELB-HealthChecker/1.0"}, "Accept": {"*/*"}, "Connection": {"keep-alive"}}
	case check.Version != "HTTP2" && !check.Function.Applies():
		header.Set("Connection", "close")
	}
	r, err := http.NewRequestWithContext(ctx, method, link.Scheme()+"://target"+check.Path, strings.NewReader(body))
	if err != nil {
		return err
	}
	r.Host, r.Header, link.HTTP2 = link.Target.String(), header, isGRPC || check.Version == "HTTP2"
	var transport http.RoundTripper
	if transport, err = table.DialHTTP(ctx, link); err != nil { // closed with ctx
		return err
	}
	if check.Function.Applies() {
		r.Host, transport = "", lambda.Invoker{Function: check.Function, Runtime: transport}
	}
	reply, err := transport.RoundTrip(r)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	code := reply.StatusCode
	if isGRPC {
		if code, err = grpcStatus(reply); err != nil {
			return err
		}
	}
	if !accepts(check.Codes, code) {
		return wrongCode(code)
	}
	return nil
}

func grpcStatus(reply *http.Response) (int, error) {
	if _, err := io.Copy(io.Discard, io.LimitReader(reply.Body, maxGRPCReply)); err != nil {
		return 0, err
	}
	return strconv.Atoi(cmp.Or(reply.Trailer.Get("Grpc-Status"), reply.Header.Get("Grpc-Status")))
}

// accepts reports whether a matcher, such as "200,300-399", holds code.
func accepts(matcher string, code int) bool {
	for span := range strings.SplitSeq(strings.ReplaceAll(matcher, " ", ""), ",") {
		first, last, _ := strings.Cut(span, "-")
		low, lowErr := strconv.Atoi(first)
		high, highErr := strconv.Atoi(cmp.Or(last, first))
		if lowErr == nil && highErr == nil && low <= code && code <= high {
			return true
		}
	}
	return false
}
