package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// bbolt leaves a page as it is when it frees it, and can tell which pages are free only by touching all of the file.
// So its list of them is read here. These are the places in its file format, whose numbers are in the machine's byte order.
const (
	pageFlagsAt  = 8  // uint16
	pageCountAt  = 10 // uint16
	pageHeader   = 16
	metaFreelist = pageHeader + 32 // uint64: the page of the list
	metaCommit   = pageHeader + 48 // uint64

	freelistFlag = 0x10
	// longFreelist, as a count, says that the list's first number is its count.
	longFreelist = 0xFFFF
	firstPage    = 2 // after the two headers
)

// unusedPages returns, in order, the pages of the file that its last commit does not use. The caller holds f.writing.
func (f *file) unusedPages() (pages []int64, err error) {
	var commit, end int64
	if err := f.read(func(tx *bolt.Tx) error { commit, end = int64(tx.ID()), tx.Size()/f.pageSize; return nil }); err != nil {
		return nil, err
	}
	if pages, err = f.readFreelist(commit, end); err != nil {
		return nil, err
	}
	if len(pages) > 0 && (!slices.IsSorted(pages) || pages[0] < firstPage || pages[len(pages)-1] >= end) {
		return nil, errFreelist
	}
	info, err := f.handle.Stat()
	if err != nil {
		return nil, err
	}
	for page := end; page*f.pageSize < info.Size(); page++ { // a commit that failed may have written there
		pages = append(pages, page)
	}
	return pages, nil
}

var errFreelist = errors.New("its list of free pages is damaged")

// readFreelist reads the list of a commit, before which the file has end pages.
func (f *file) readFreelist(commit, end int64) ([]int64, error) {
	order, meta, head := binary.NativeEndian, make([]byte, metaCommit+8), make([]byte, pageHeader+8)
	if _, err := f.handle.ReadAt(meta, commit%2*f.pageSize); err != nil {
		return nil, err
	}
	at := int64(order.Uint64(meta[metaFreelist:])) * f.pageSize
	if _, err := f.handle.ReadAt(head, at); err != nil {
		return nil, err
	}
	count, at := uint64(order.Uint16(head[pageCountAt:])), at+pageHeader
	if count == longFreelist {
		count, at = order.Uint64(head[pageHeader:]), at+8
	}
	if order.Uint64(meta[metaCommit:]) != uint64(commit) || order.Uint16(head[pageFlagsAt:]) != freelistFlag || count > uint64(end) {
		return nil, errFreelist
	}
	pages, list := make([]int64, count), make([]byte, 8*count)
	if _, err := f.handle.ReadAt(list, at); err != nil {
		return nil, err
	}
	_, err := binary.Decode(list, order, pages)
	return pages, err
}

// awaitReaders returns once nobody reads an older commit, which may use the pages that the last one does not.
func (f *file) awaitReaders() {
	f.reading.Lock()
	defer f.reading.Unlock()
}

// punchHoles gives the unused pages back to the disk, as far as its file system can. That makes room for a rewrite on a
// full disk, and is all that can be done for a file that is a mount point. The caller holds f.writing.
func (f *file) punchHoles(unused []int64) {
	for len(unused) > 0 {
		run := 1
		for run < len(unused) && unused[run] == unused[0]+int64(run) {
			run++
		}
		if punchHole(f.handle, unused[0]*f.pageSize, int64(run)*f.pageSize) != nil {
			return
		}
		unused = unused[run:]
	}
}

// wipe fills the unused pages with zeros. No commit needs them, so a crash at any point loses nothing.
// The caller holds f.writing.
func (f *file) wipe(unused []int64) error {
	content, zeros := make([]byte, f.pageSize), make([]byte, f.pageSize)
	for _, page := range unused {
		if _, known := slices.BinarySearch(f.wiped, page); known {
			continue
		}
		// Only a page that holds something is written to, since one that never did may need room on a full disk.
		n, err := f.handle.ReadAt(content, page*f.pageSize)
		if n == 0 {
			return err
		}
		if !bytes.Equal(content[:n], zeros[:n]) {
			if _, err := f.handle.WriteAt(zeros[:n], page*f.pageSize); err != nil {
				return err
			}
		}
	}
	if err := f.handle.Sync(); err != nil {
		return err
	}
	f.wiped = unused
	return nil
}

// followCommit takes the pages that a commit has used off the list of the wiped. The caller holds f.writing.
func (f *file) followCommit() {
	if len(f.wiped) == 0 {
		return
	}
	unused, _ := f.unusedPages() // with none known, the next wipe looks at them all
	f.wiped = slices.DeleteFunc(f.wiped, func(page int64) bool {
		for len(unused) > 0 && unused[0] < page {
			unused = unused[1:]
		}
		return len(unused) == 0 || unused[0] != page
	})
}
