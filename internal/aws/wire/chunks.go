package wire

import (
	"bufio"
	"bytes"
	"io"
	"net/http/httputil"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
)

// withoutChunks undoes the encoding aws-chunked, in which SDKs send an object to S3 so that its checksum can follow it.
// The request that it returns is as if the object had been sent whole. Neither signatures nor checksums are checked.
func withoutChunks(r Request) (Request, error) {
	if !strings.HasPrefix(r.Header.Get("X-Amz-Content-Sha256"), "STREAMING-") {
		return r, nil
	}
	rest := bufio.NewReader(bytes.NewReader(r.Body))
	body, err := io.ReadAll(httputil.NewChunkedReader(rest))
	length := strconv.Itoa(len(body))
	if declared := r.Header.Get("X-Amz-Decoded-Content-Length"); err != nil || declared != "" && declared != length {
		return r, &InputError{Malformed, "The body is not in whole chunks that add up to x-amz-decoded-content-length"}
	}
	r.Body, r.Header = body, r.Header.Clone()
	r.Header.Set("Content-Length", length)

	trailers, _ := textproto.NewReader(rest).ReadMIMEHeader() // clients differ in how they end them
	if name := r.Header.Get("X-Amz-Trailer"); trailers.Get(name) != "" {
		r.Header.Set(name, trailers.Get(name))
	}
	encodings := strings.FieldsFunc(headerText(r.Header.Values("Content-Encoding")), func(c rune) bool { return c == ',' || c == ' ' })
	r.Header.Del("Content-Encoding")
	if encodings = slices.DeleteFunc(encodings, func(e string) bool { return e == "aws-chunked" }); len(encodings) > 0 {
		r.Header.Set("Content-Encoding", strings.Join(encodings, ","))
	}
	return r, nil
}
