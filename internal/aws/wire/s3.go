package wire

import awserr "github.com/fakelb/fakelb/internal/errors"

// S3 is as much of S3's protocol as it takes to tell its clients that fakelb is not S3.
type S3 struct {
	Query
}

// AppendError implements Protocol.
func (S3) AppendError(b []byte, e *awserr.Error, _ int, requestID string) []byte {
	b = appendElement(openTag(b, "Error"), "Code", string(e.Code))
	b = appendElement(b, "Message", e.Message)
	return closeTag(appendElement(b, "RequestId", requestID), "Error")
}
