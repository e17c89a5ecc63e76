package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/service/certificate"
)

func (c cli) explainCommand() *cobra.Command {
	var q dataplane.Question
	cmd := c.clientCommand(func(ctx context.Context, r remote, args []string) error {
		q.URL = args[0]
		return r.explain(ctx, q)
	}, &cobra.Command{
		Use: "explain URL", Short: "Show how a load balancer and its web ACL would handle a request", Args: exactly("URL"),
		Long: "The URL's host is the load balancer's DNS name, or its name followed by .localhost. The URL's port selects the\n" +
			"listener. Nothing is sent to a target.",
		Example: "  fakelb explain https://shop.localhost/api/cart -H 'Host: shop.example.com'",
	})
	flags := cmd.Flags()
	flags.StringVarP(&q.Method, "method", "X", "", "the HTTP `METHOD` (default: GET, or POST with --data)")
	flags.StringArrayVarP(&q.Headers, "header", "H", nil, "a request header, as `'NAME: VALUE'`; repeatable; 'User-Agent:' omits that header")
	flags.StringVarP(&q.Body, "data", "d", "", "the request `BODY`, or @FILE, or @- for standard input")
	flags.StringVar(&q.SourceIP, "source-ip", "", "the client's `IP` address (default: 127.0.0.1)")
	flags.StringVar(&q.Country, "country", "", "the client's country `CODE`, such as US or US-OR, for WAF geo match rules")
	flags.Func("asn", "the client's autonomous system `NUMBER`, for WAF rules", func(text string) error {
		asn, err := strconv.ParseInt(text, 10, 64)
		q.ASN = &asn
		return err
	})
	flags.StringVar(&q.JA3, "ja3", "", "the client's JA3 `FINGERPRINT`, for WAF rules")
	flags.StringVar(&q.JA4, "ja4", "", "the client's JA4 `FINGERPRINT`, for WAF rules")
	flags.StringVar(&q.ClientCertificate, "cert", "", "a PEM `FILE` with the client certificate and its chain, for mutual TLS")
	return cmd
}

// explain reads the flags in q as curl does.
func (r remote) explain(ctx context.Context, q dataplane.Question) error {
	if q.Body != "" {
		q.Method = cmp.Or(q.Method, http.MethodPost)
	}
	if path, isFile := strings.CutPrefix(q.Body, "@"); isFile {
		body, err := r.readFile(path, admin.MaxBodyBytes)
		if err != nil {
			return err
		}
		q.Body = string(body)
	}
	if path := q.ClientCertificate; path != "" {
		text, err := r.readFile(path, admin.MaxBodyBytes)
		if err != nil {
			return err
		}
		// The file may hold the private key too, which must not be sent.
		if q.ClientCertificate = certificate.Encode(certificate.ParseAll(text)); q.ClientCertificate == "" {
			return fmt.Errorf("%s holds no certificate in PEM", path)
		}
	}
	q.Headers = withUserAgent(q.Headers)

	explanation, err := r.Explain(ctx, q)
	switch {
	case err != nil:
		return err
	case r.asJSON:
		return r.printJSON(explanation)
	default:
		return writeExplanation(r.out, &explanation)
	}
}

// withUserAgent adds that header, lest a web ACL block for the want of one. An empty value removes it.
func withUserAgent(headers []string) []string {
	const userAgent = "user-agent:"
	if !slices.ContainsFunc(headers, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), userAgent) }) {
		return append([]string{"User-Agent: fakelb"}, headers...)
	}
	return slices.DeleteFunc(headers, func(line string) bool { return strings.EqualFold(strings.TrimSpace(line), userAgent) })
}
