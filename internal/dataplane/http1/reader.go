package http1

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
)

// maxHead is above a load balancer's own limits, so that it is they that answer a head that is merely too long.
const maxHead = 128 << 10

var errChunk = errors.New("a chunk of the body has no valid size")

// Reader stands between a client and an http.Server. It gives the server one request at a time, with a head that
// net/http takes without question, and keeps the real head for the handler. The server orders the calls to it.
type Reader struct {
	source *bufio.Reader
	at     position
	head   *Head
	// pending is what the server has yet to read of buffer.
	buffer, pending []byte
	// remaining counts the bytes of a body or a chunk that the server has yet to read.
	remaining int64
}

// position is what comes next, once nothing is pending or remaining.
type position int

const (
	atHead position = iota
	atChunk
	atTrailer
	atEnd
	released
)

// NewReader returns a Reader at the start of a request.
func NewReader(source io.Reader) *Reader {
	return &Reader{source: bufio.NewReader(source)}
}

// Head returns that of the request which the server is handling.
func (r *Reader) Head() *Head { return r.head }

// Next lets the server read another request. If it has not finished this one, it gets nothing more, so that no part of a
// body can pass for a request.
func (r *Reader) Next() {
	if r.at != atEnd || r.remaining > 0 || len(r.pending) > 0 {
		r.source, r.remaining, r.pending = bufio.NewReader(http.NoBody), 0, nil
	}
	r.at = atHead
}

// Release makes r pass on the rest as it is, for a connection that has been hijacked.
func (r *Reader) Release() { r.at = released }

func (r *Reader) Read(p []byte) (n int, err error) {
	if len(r.pending) == 0 && r.remaining == 0 {
		switch r.at {
		case atHead:
			err = r.readHead()
		case atChunk, atTrailer:
			err = r.readChunkLine()
		case atEnd: // the server only listens for the client to leave
			_, err = r.source.Peek(1)
		case released:
			return r.source.Read(p)
		}
	}
	switch {
	case len(r.pending) > 0:
		n = copy(p, r.pending)
		r.pending = r.pending[n:]
	case r.remaining > 0:
		n, err = r.source.Read(p[:min(int64(len(p)), r.remaining)])
		r.remaining -= int64(n)
	}
	return n, err
}

func (r *Reader) readHead() error {
	text, lineStart := r.buffer[:0], 0
	for len(text) < maxHead {
		part, err := r.source.ReadSlice('\n')
		if text = append(text, part...); errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return err
		}
		if blank := isBlank(text[lineStart:]); blank && lineStart > 0 {
			break
		} else if blank { // as may come between requests
			text = text[:0]
		}
		lineStart = len(text)
	}
	r.head = parse(string(text))
	r.head.Truncated = len(text) >= maxHead

	var length int64
	r.buffer, length = r.head.appendPlain(text[:0])
	if r.pending, r.at, r.remaining = r.buffer, atEnd, max(length, 0); length == chunked {
		r.at = atChunk
	}
	return nil
}

// readChunkLine only finds the end of a chunked body. It is the server that decodes it.
func (r *Reader) readChunkLine() error {
	line, err := r.source.ReadSlice('\n')
	if err != nil {
		return err
	}
	if r.at == atChunk {
		digits, _, _ := bytes.Cut(line, []byte(";"))
		size, err := strconv.ParseUint(string(bytes.TrimSpace(digits)), 16, 62)
		if err != nil {
			return errChunk
		}
		if size == 0 {
			r.at = atTrailer
		} else {
			r.remaining = int64(size) + int64(len("\r\n"))
		}
	} else if isBlank(line) {
		r.at = atEnd
	}
	r.pending = line // which source keeps until it is next read
	return nil
}

func isBlank(line []byte) bool {
	return string(line) == "\r\n" || string(line) == "\n"
}
