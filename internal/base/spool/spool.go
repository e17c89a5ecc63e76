// Package spool holds a long text in little memory, until it is known to be whole.
package spool

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
)

// blockSize is how much is compressed at a time. A shorter text is never compressed.
const blockSize = 256 << 10

// Spool is a bytes.Buffer that compresses what it is given. The zero value is empty.
type Spool struct {
	blocks [][]byte // each is blockSize bytes, compressed
	tail   []byte

	compressor *flate.Writer
	compressed bytes.Buffer
}

// Len returns the length of the text.
func (s *Spool) Len() int64 {
	return int64(len(s.blocks))*blockSize + int64(len(s.tail))
}

// Write appends to the text, and never fails.
func (s *Spool) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), blockSize-len(s.tail))
		if s.tail, rest = append(s.tail, rest[:n]...), rest[n:]; len(s.tail) == blockSize {
			s.compressTail()
		}
	}
	return len(p), nil
}

// compressTail ignores errors, which only a bad level or a failing writer could cause.
func (s *Spool) compressTail() {
	if s.compressor == nil {
		s.compressor, _ = flate.NewWriter(nil, flate.BestSpeed)
	}
	s.compressed.Reset()
	s.compressor.Reset(&s.compressed)
	_, _ = s.compressor.Write(s.tail)
	_ = s.compressor.Close()
	s.blocks, s.tail = append(s.blocks, bytes.Clone(s.compressed.Bytes())), s.tail[:0]
}

// Truncate keeps only the first n bytes.
func (s *Spool) Truncate(n int64) {
	whole, rest := int(n/blockSize), int(n%blockSize)
	if s.tail = s.tail[:rest]; whole < len(s.blocks) {
		_, _ = io.ReadFull(flate.NewReader(bytes.NewReader(s.blocks[whole])), s.tail) // it reads what was written
		s.blocks = s.blocks[:whole]
	}
}

// Reader reads the text from its start. Nothing may be written meanwhile.
func (s *Spool) Reader() io.Reader {
	if len(s.blocks) == 0 {
		return bytes.NewReader(s.tail)
	}
	first := flate.NewReader(bytes.NewReader(s.blocks[0]))
	return io.MultiReader(&blockReader{current: first, rest: s.blocks[1:]}, bytes.NewReader(s.tail))
}

type blockReader struct {
	current io.Reader
	rest    [][]byte
}

func (r *blockReader) Read(p []byte) (int, error) {
	n, err := r.current.Read(p)
	if errors.Is(err, io.EOF) && len(r.rest) > 0 {
		err, r.rest = r.current.(flate.Resetter).Reset(bytes.NewReader(r.rest[0]), nil), r.rest[1:]
	}
	return n, err
}
