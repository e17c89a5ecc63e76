package main

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/dataplane"
)

type explainCommand struct {
	clientFlags
	URL      string
	Method   string
	Header   []string
	Data     string
	SourceIP string
	Country  string
	ASN      *int64
}

func (e *explainCommand) declare(flags *pflag.FlagSet) {
	e.clientFlags.declare(flags)
	flags.StringVarP(&e.Method, "method", "X", "", "the `METHOD` (default GET, or POST with a body)")
	flags.StringArrayVarP(&e.Header, "header", "H", nil, "a header, as `'NAME: VALUE'`; repeatable; 'User-Agent:' leaves that one out")
	flags.StringVarP(&e.Data, "data", "d", "", "the `BODY`, or @FILE, or @- for standard input")
	flags.StringVar(&e.SourceIP, "source-ip", "", "the client's `IP` address (default 127.0.0.1)")
	flags.StringVar(&e.Country, "country", "", "the `CODE` of the client's country, as in US or US-OR, for the web ACL")
	flags.Func("asn", "the `NUMBER` of the client's autonomous system, for the web ACL", func(text string) error {
		asn, err := strconv.ParseInt(text, 10, 64)
		e.ASN = &asn
		return err
	})
}

func (e *explainCommand) receive(args []string) {
	e.URL = args[0]
}

func (e *explainCommand) Run(c *console) error {
	body, err := e.body(c)
	if err != nil {
		return err
	}
	question := dataplane.Question{
		URL: e.URL, Method: e.Method, Headers: e.headers(), Body: body, SourceIP: e.SourceIP, Country: e.Country, ASN: e.ASN,
	}
	if e.Data != "" {
		question.Method = cmp.Or(e.Method, http.MethodPost)
	}
	encoded, err := json.Marshal(question)
	if err != nil {
		return err
	}
	reply, err := e.request(c.ctx, http.MethodPost, "explain", nil, encoded)
	if err != nil {
		return err
	}
	return show(c, &e.clientFlags, reply, func(x dataplane.Explanation) error { return writeExplanation(c.out, &x) })
}

func (e *explainCommand) body(c *console) (string, error) {
	var data []byte
	var err error
	switch path, isFile := strings.CutPrefix(e.Data, "@"); {
	case !isFile:
		return e.Data, nil
	case path == "-":
		data, err = io.ReadAll(c.in)
	default:
		data, err = os.ReadFile(path)
	}
	return string(data), err
}

// headers works as curl does: there is a User-Agent, lest a web ACL block for the want of one, and an empty value removes it.
func (e *explainCommand) headers() []string {
	const userAgent = "user-agent:"
	if !slices.ContainsFunc(e.Header, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), userAgent) }) {
		return append([]string{"User-Agent: fakelb"}, e.Header...)
	}
	return slices.DeleteFunc(e.Header, func(line string) bool { return strings.EqualFold(strings.TrimSpace(line), userAgent) })
}
