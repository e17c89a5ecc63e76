package lambda

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	codeMissing = Rules.Add(rule.Rule{
		ID: "lambda.code.source", Code: api.ErrInvalidParameterValueException, Evidence: rule.Unverified,
		Message: "Please provide a source for function code of the package type %s.",
	})
	objectMissing = Rules.Add(rule.Rule{
		ID: "lambda.code.object-not-found", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source:  snapshots + "test_lambda_api.snapshot.json",
		Message: "Error occurred while GetObject. S3 Error Code: NoSuchKey. S3 Error Message: The specified key does not exist.",
	})
	notAZip = Rules.Add(rule.Rule{
		ID: "lambda.code.zip", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source:  snapshots + "test_lambda_api.snapshot.json",
		Message: "Could not unzip uploaded file. Please check your file, then try to upload again.",
	})
)

// code is what UpdateFunctionCode changes.
type code struct {
	PackageType  api.PackageType  `json:"package_type"`
	Architecture api.Architecture `json:"architecture"`
	// SHA256 is in base64 for a zip file, and in hex for an image. For what fakelb cannot read, it is the hash of the address.
	SHA256    string `json:"sha256"`
	Size      int64  `json:"size,omitzero"`
	ImageURI  string `json:"image_uri,omitzero"`
	KMSKeyARN string `json:"kms_key_arn,omitzero"`
}

func (s *Service) upload(c *call.Context, to *code, from api.FunctionCode, architectures []api.Architecture) {
	if len(architectures) > 0 {
		to.Architecture = architectures[0]
	}
	if from.S3ObjectStorageMode == api.S3ObjectStorageModeReference {
		c.Refuse(resource.NotEmulated, "code that stays in S3")
	}
	to.KMSKeyARN = opt.Value(from.SourceKMSKeyArn)
	switch isImage := to.PackageType == api.PackageTypeImage; {
	case to.takeAssigned(c):
		to.ImageURI = opt.Value(from.ImageUri)
	case isImage && from.ImageUri != nil:
		_, digest, pinned := strings.Cut(*from.ImageUri, "@sha256:")
		if to.ImageURI, to.SHA256 = *from.ImageUri, digest; !pinned {
			to.SHA256 = id.StableHex(2*sha256.Size, to.ImageURI)
		}
	case !isImage && from.ZipFile != nil:
		to.read(c, from.ZipFile)
	case !isImage && from.S3Bucket != nil && from.S3Key != nil:
		s.download(c, to, *from.S3Bucket, *from.S3Key, opt.Value(from.S3ObjectVersion))
	default:
		c.Refuse(codeMissing, to.PackageType)
	}
}

// takeAssigned reports whether a fixture gives the hash in place of the code.
func (k *code) takeAssigned(c *call.Context) bool {
	hash := c.TakeAssigned("CodeSha256")
	if hash == "" {
		return false
	}
	text := cmp.Or(c.TakeAssigned("CodeSize"), "0")
	size, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		c.RejectAssigned("CodeSize", text, "must be a number of bytes")
	}
	k.SHA256, k.Size = hash, int64(size)
	return true
}

func (s *Service) download(c *call.Context, to *code, bucket, key, version string) {
	switch file, presence := s.buckets.Object(c, bucket, key, version); presence {
	case neighbour.Held:
		to.read(c, file)
	case neighbour.Missing:
		c.Refuse(objectMissing)
		fallthrough
	case neighbour.Trusted:
		to.SHA256, to.Size = hashOf([]byte(bucket+"/"+key+"?"+version)), 0
	}
}

// read looks at a zip file's directory, and unpacks nothing.
func (k *code) read(c *call.Context, file []byte) {
	k.SHA256, k.Size = hashOf(file), int64(len(file))
	if _, err := zip.NewReader(bytes.NewReader(file), k.Size); err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		c.Refuse(notAZip)
	}
}

func hashOf(file []byte) string {
	sum := sha256.Sum256(file)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// location has no URL for a zip file, since there is nothing to download.
func (k *code) location() *api.FunctionCodeLocation {
	if k.PackageType == api.PackageTypeImage {
		return &api.FunctionCodeLocation{RepositoryType: new("ECR"), ImageUri: &k.ImageURI, ResolvedImageUri: &k.ImageURI}
	}
	return &api.FunctionCodeLocation{RepositoryType: new("S3"), SourceKMSKeyArn: opt.NonZero(k.KMSKeyARN)}
}

func (s *Service) UpdateFunctionCode(c *call.Context, in *api.UpdateFunctionCodeInput) (*api.UpdateFunctionCodeOutput, error) {
	checkPublishTo(c, in.PublishTo)
	f, v, err := editLatest(c, in.FunctionName)
	if err != nil {
		return nil, err
	}
	s.upload(c, &v.Code, api.FunctionCode{
		ZipFile: in.ZipFile, ImageUri: in.ImageUri, SourceKMSKeyArn: in.SourceKMSKeyArn,
		S3Bucket: in.S3Bucket, S3Key: in.S3Key, S3ObjectVersion: in.S3ObjectVersion, S3ObjectStorageMode: in.S3ObjectStorageMode,
	}, in.Architectures)
	arn := f.ARN
	if opt.Value(in.DryRun) {
		v.checkRevision(c, in.RevisionId)
	} else if v.save(c, in.RevisionId); opt.Value(in.Publish) {
		v = f.publish(c, v, nil)
		arn = v.ARN
	}
	return (*api.UpdateFunctionCodeOutput)(v.describe(arn)), nil
}
