package s3

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/s3api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	maxKeyBytes = 1024
	// maxVersions is fakelb's own limit, since a key's versions share one record.
	maxVersions = 1000
	// nullVersion is the ID of what is written while versioning is not enabled.
	nullVersion = "null"
)

var (
	// objects are keyed by their paths.
	objects = store.Global[object](&Tables, "s3/objects").Called("object")
	// contents are kept apart from objects, so that they are written once. Their keys are "BUCKET/KEY?VERSION".
	contents = store.Global[content](&Tables, "s3/contents").Bookkeeping()
)

var (
	noSuchKey = Rules.AddFixed(rule.Rule{
		ID: "s3.object.not-found", Code: api.ErrNoSuchKey, Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "The specified key does not exist.",
	})
	noSuchVersion = Rules.AddFixed(rule.Rule{
		ID: "s3.object.version-not-found", Code: api.ErrNoSuchVersion, Evidence: rule.Observed, Source: snapshots + "test_s3_api.snapshot.json",
		Message: "The specified version does not exist.",
	})
	isDeleteMarker = Rules.AddFixed(rule.Rule{
		ID: "s3.object.delete-marker", Code: wire.MethodNotAllowed, Evidence: rule.Observed, Source: snapshots + "test_s3.snapshot.json",
		Message: "The specified method is not allowed against this resource.",
	})
	keyTooLong = Rules.Add(rule.Rule{
		ID: "s3.object.key-length", Code: "KeyTooLongError", Evidence: rule.Unverified, Message: "Your key is too long",
	})
)

// object is all that a bucket has under one key.
type object struct {
	Bucket string `json:"bucket"`
	Key    string `json:"key"`
	// Versions come newest first. An object with none is not stored.
	Versions []version `json:"versions"`
}

type version struct {
	ID           string    `json:"id"`
	ModifiedAt   time.Time `json:"modified_at"`
	DeleteMarker bool      `json:"delete_marker,omitzero"`
	// Withheld is for an object whose fixture gives its ETag in place of its contents. It reads as empty.
	Withheld bool `json:"withheld,omitzero"`

	Size         int64         `json:"size,omitzero"`
	MD5          string        `json:"md5,omitzero"`
	Checksum     checksum      `json:"checksum,omitzero"`
	Headers      headers       `json:"headers,omitzero"`
	StorageClass string        `json:"storage_class,omitzero"` // absent for STANDARD
	Encryption   encryption    `json:"encryption,omitzero"`
	Grants       []api.Grant   `json:"grants,omitzero"`
	Tags         resource.Tags `json:"tags,omitzero"`
}

// headers are those that an object is served with.
type headers struct {
	CacheControl       *string           `json:"cache_control,omitzero"`
	ContentDisposition *string           `json:"content_disposition,omitzero"`
	ContentEncoding    *string           `json:"content_encoding,omitzero"`
	ContentLanguage    *string           `json:"content_language,omitzero"`
	ContentType        *string           `json:"content_type,omitzero"`
	Expires            *string           `json:"expires,omitzero"`
	Redirect           *string           `json:"redirect,omitzero"`
	Metadata           map[string]string `json:"metadata,omitzero"`
}

type content struct {
	Bytes []byte `json:"bytes,omitzero" secret:"true"`
}

func (v *version) etag() *string {
	return new(`"` + v.MD5 + `"`)
}

// object returns one without versions for a key that is not in use.
func (b *bucket) object(c *call.Context, key string) *object {
	if o, ok := objects.Get(c.Tx, b.Name+"/"+key); ok {
		return o
	}
	return &object{Bucket: b.Name, Key: key}
}

// firstObject is nil in an empty bucket.
func (b *bucket) firstObject(c *call.Context) *object {
	return (&listing{bucket: b.Name, allVersions: true}).next(c, "")
}

// shownID returns a version's ID, unless the bucket has never had versioning.
func (b *bucket) shownID(v *version) *string {
	if b.Versioning == "" {
		return nil
	}
	return &v.ID
}

// add makes v, which gets its ID and its time here, the latest version of a key.
func (b *bucket) add(c *call.Context, key string, v *version, body []byte) {
	v.ID, v.ModifiedAt = b.newVersionID(c, key), resource.AssignedTime(c, "LastModified").Truncate(time.Second)
	o := b.object(c, key).without(c, v.ID)
	if o.Versions = slices.Insert(o.Versions, 0, *v); len(o.Versions) > maxVersions {
		c.Refuse(resource.NotEmulated, fmt.Sprintf("more than %d versions of an object", maxVersions))
	}
	if len(key) > maxKeyBytes {
		c.Refuse(keyTooLong)
	}
	if len(body) > 0 {
		contents.Put(c.Tx, o.contentKey(v.ID), &content{body})
	}
	o.save(c)
}

// newVersionID takes a fixture's id as the version's, unless it names the object.
func (b *bucket) newVersionID(c *call.Context, key string) string {
	if !b.keepsVersions() {
		resource.AgreeID(c, key, c.BucketARN(b.Name+"/"+key), nullVersion)
		return nullVersion
	}
	if c.Fixture != nil && (c.Fixture.ID == key || strings.HasPrefix(c.Fixture.ID, "arn:")) {
		resource.AgreeID(c, key, c.BucketARN(b.Name+"/"+key))
	}
	taken := func(id string) bool { return b.object(c, key).version(id) != nil }
	return cmp.Or(resource.IDForm{Pattern: `[\w.+-]{1,256}`}.Claim(c, taken), id.Hex(32))
}

func (o *object) path() string {
	return o.Bucket + "/" + o.Key
}

func (o *object) contentKey(versionID string) string {
	return o.path() + "?" + versionID
}

func (o *object) content(c *call.Context, v *version) []byte {
	stored, _ := contents.Get(c.Tx, o.contentKey(v.ID))
	return opt.Value(stored).Bytes
}

// version returns the latest one if versionID is empty, and nil if there is none. It may be a delete marker.
func (o *object) version(versionID string) *version {
	if i := slices.IndexFunc(o.Versions, func(v version) bool { return versionID == "" || v.ID == versionID }); i >= 0 {
		return &o.Versions[i]
	}
	return nil
}

// readable is version without the delete markers.
func (o *object) readable(versionID string) *version {
	if v := o.version(versionID); v != nil && !v.DeleteMarker {
		return v
	}
	return nil
}

// without deletes a version's content, and returns a copy of o that lacks the version.
func (o *object) without(c *call.Context, versionID string) *object {
	contents.Delete(c.Tx, o.contentKey(versionID))
	return &object{o.Bucket, o.Key, slices.DeleteFunc(slices.Clone(o.Versions), func(v version) bool { return v.ID == versionID })}
}

// remove deletes all of o's versions.
func (o *object) remove(c *call.Context) {
	for _, v := range o.Versions {
		contents.Delete(c.Tx, o.contentKey(v.ID))
	}
	objects.Delete(c.Tx, o.path())
}

func (o *object) save(c *call.Context) {
	if len(o.Versions) == 0 {
		objects.Delete(c.Tx, o.path())
	} else {
		objects.Put(c.Tx, o.path(), o)
	}
}

// foundVersion is a version with what it belongs to.
type foundVersion struct {
	*version
	bucket *bucket
	object *object
}

func findVersion(c *call.Context, name string, expectedOwner *string, key string, versionID *string) (foundVersion, error) {
	b, err := findBucket(c, name, expectedOwner)
	if err != nil {
		return foundVersion{}, err
	}
	o, wanted := b.object(c, key), opt.Value(versionID)
	found := foundVersion{o.readable(wanted), b, o}
	switch {
	case found.version != nil:
		return found, nil
	case wanted == "":
		return found, c.Refuse(noSuchKey)
	case o.version(wanted) == nil:
		return found, c.Refuse(noSuchVersion)
	default:
		return found, c.Refuse(isDeleteMarker)
	}
}

func (f foundVersion) shownID() *string {
	return f.bucket.shownID(f.version)
}

// update stores what change makes of a shallow copy.
func (f foundVersion) update(c *call.Context, change func(*version)) {
	o := &object{f.object.Bucket, f.object.Key, slices.Clone(f.object.Versions)}
	change(o.version(f.ID))
	o.save(c)
}
