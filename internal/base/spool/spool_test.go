package spool

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"
)

func TestASpoolReadsBackWhatWasKept(t *testing.T) {
	var text []byte
	for i := 0; len(text) < 3*blockSize; i++ {
		text = fmt.Appendf(text, "this is line %d of a text that says much the same in each\n", i)
	}
	for _, keep := range []int{0, 1, blockSize, blockSize + 1, len(text) - 1} {
		var s Spool
		_, _ = s.Write(text)
		s.Truncate(int64(keep))
		_, _ = s.Write(text)
		got, err := io.ReadAll(s.Reader())
		if want := slices.Concat(text[:keep], text); err != nil || !bytes.Equal(got, want) || s.Len() != int64(len(want)) {
			t.Errorf("after keeping %d bytes, it read %d of %d (%v)", keep, len(got), s.Len(), err)
		}
		if held := len(s.blocks[0]); held > blockSize/5 {
			t.Errorf("a block takes %d bytes", held)
		}
	}
}
