package pull

import (
	"path"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/api/iamapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var iamReads = []string{"iam.GetServerCertificate"}

func (c *copier) copyServerCertificate(certificateARN, pathAndName string) {
	var got iamapi.GetServerCertificateOutput
	c.read(&iamapi.GetServerCertificateInput{ServerCertificateName: path.Base(pathAndName)}, &got)
	s, m := got.ServerCertificate, got.ServerCertificate.ServerCertificateMetadata
	if m.Arn != certificateARN { // a certificate that is moved gets another
		c.trust(certificateARN, isUnreadable)
		return
	}
	c.add(neighbours, fixture.Call{
		Heading: "Server certificate " + certificateARN, ID: m.ServerCertificateId,
		Assigned: assignedTimes(map[string]*time.Time{"UploadDate": m.UploadDate}),
		Input: &iamapi.UploadServerCertificateInput{
			ServerCertificateName: m.ServerCertificateName, Path: opt.NonZero(m.Path), PrivateKey: placeholder,
			CertificateBody:  strings.TrimSpace(string(publicPart(s.CertificateBody))),
			CertificateChain: opt.NonZero(strings.TrimSpace(string(publicPart(opt.Value(s.CertificateChain))))),
			Tags:             inOrder(s.Tags, func(t iamapi.Tag) string { return t.Key }),
		},
	})
}
