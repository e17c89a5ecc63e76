package lambda

import (
	"encoding/json"
	"strconv"
	"time"

	api "github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var versions = &resource.Kind[version]{
	Table: store.Regional[version](&Tables, "lambda/versions").Called("version"),
	ID:    func(v *version) string { return v.ARN }, NotFound: notFound,
	Key: versionKey, Exact: true,
}

var (
	staleRevision = Rules.Add(rule.Rule{
		ID: "lambda.revision.stale", Code: api.ErrPreconditionFailedException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json",
		Message: "The Revision Id provided does not match the latest Revision Id. " +
			"Call the GetFunction/GetAlias API to retrieve the latest Revision Id",
	})
	otherCode = Rules.Add(rule.Rule{
		ID: "lambda.version.code-hash", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source:  snapshots + "test_lambda_api.snapshot.json",
		Message: "CodeSHA256 (%.100s) is different from current CodeSHA256 in $LATEST (%s). Please try again with the CodeSHA256 in $LATEST.",
	})
	latestNotDeletable = Rules.AddFixed(rule.Rule{
		ID: "lambda.version.delete-latest", Code: api.ErrInvalidParameterValueException, Evidence: rule.Observed,
		Source: snapshots + "test_lambda_api.snapshot.json", Message: "$LATEST version cannot be deleted without deleting the function.",
	})
	aliasNotDeletable = Rules.AddFixed(rule.Rule{
		ID: "lambda.version.delete-alias", Code: api.ErrInvalidParameterValueException, Evidence: rule.Unverified,
		Message: "Deletion of aliases is not currently supported.",
	})
	versionHasAlias = Rules.Add(rule.Rule{
		ID: "lambda.version.has-alias", Code: api.ErrResourceConflictException, Evidence: rule.Unverified,
		Message: "Unable to delete version because the following aliases reference it: %v",
	})
)

// target is what a version and an alias have in common.
type target struct {
	// ARN has a qualifier, also for $LATEST, whose permissions are those of the function itself.
	ARN         string       `json:"arn"`
	RevisionID  string       `json:"revision_id"`
	Permissions []permission `json:"permissions,omitzero"`
}

// revise gives t a new revision, if it still has the one that the client may have quoted.
func (t *target) revise(c *call.Context, expected *string) {
	t.checkRevision(c, expected)
	t.RevisionID = id.UUID()
}

func (t *target) checkRevision(c *call.Context, expected *string) {
	if opt.Or(expected, t.RevisionID) != t.RevisionID {
		c.Refuse(staleRevision)
	}
}

type version struct {
	target
	Code       code      `json:"code"`
	Settings   settings  `json:"settings"`
	ModifiedAt time.Time `json:"modified_at"`
}

func (v *version) isLatest() bool {
	return qualifierIn(v.ARN) == latest
}

func (v *version) save(c *call.Context, expectedRevision *string) {
	v.revise(c, expectedRevision)
	v.ModifiedAt = resource.AssignedTime(c, "LastModified")
	versions.Save(c, v)
}

// fingerprint changes with the code and the configuration.
func (v *version) fingerprint() string {
	text, _ := json.Marshal(version{Code: v.Code, Settings: v.Settings}) // it is stored as JSON too
	return id.StableHex(32, string(text))
}

// version finds the one that a stands for, by way of an alias if need be.
func (a address) version(c *call.Context) (*version, error) {
	resolved := a
	if to, ok := aliases.Lookup(c, a.arn()); ok {
		resolved.qualifier = to.Version
	}
	if v, ok := versions.Lookup(c, resolved.qualifiedARN()); ok {
		return v, nil
	}
	return nil, c.Refuse(notFound, a.arn())
}

// editLatest finds a function, and a copy of its $LATEST to save.
func editLatest(c *call.Context, name string) (*function, *version, error) {
	f, err := findFunction(c, name)
	if err != nil {
		return nil, nil, err
	}
	v, err := versions.Edit(c, f.ARN+":"+latest)
	return f, v, err
}

// publish makes a version of $LATEST. If nothing has changed since the last one, it returns that instead.
func (f *function) publish(c *call.Context, current *version, description *string) *version {
	fingerprint := current.fingerprint()
	wanted := versions.ClaimID(c, resource.IDForm{Before: f.ARN + ":", Pattern: "[1-9][0-9]{0,8}"})
	if last, ok := versions.Lookup(c, f.ARN+":"+strconv.Itoa(f.LastVersion)); ok && f.LastPublished == fingerprint && wanted == "" {
		return last
	}
	number := f.LastVersion + 1
	if wanted != "" {
		number, _ = strconv.Atoi(qualifierIn(wanted))
	}
	if number > f.LastVersion {
		functions.Change(c, f, func(f *function) { f.LastVersion, f.LastPublished = number, fingerprint })
	}
	v := &version{target: target{ARN: f.ARN + ":" + strconv.Itoa(number)}, Code: current.Code, Settings: current.Settings}
	v.Settings.Description = opt.Or(description, v.Settings.Description)
	v.Code.takeAssigned(c)
	v.save(c, nil)
	return v
}

func checkPublishTo(c *call.Context, to api.FunctionVersionLatestPublished) {
	if to != "" {
		c.Refuse(resource.NotEmulated, "the version $LATEST.PUBLISHED")
	}
}

func (*Service) PublishVersion(c *call.Context, in *api.PublishVersionInput) (*api.PublishVersionOutput, error) {
	checkPublishTo(c, in.PublishTo)
	f, v, err := editLatest(c, in.FunctionName)
	if err != nil {
		return nil, err
	}
	v.checkRevision(c, in.RevisionId)
	if sent := opt.Or(in.CodeSha256, v.Code.SHA256); sent != v.Code.SHA256 {
		c.Refuse(otherCode, sent, v.Code.SHA256)
	}
	v = f.publish(c, v, in.Description)
	return (*api.PublishVersionOutput)(v.describe(v.ARN)), nil
}

func (*Service) ListVersionsByFunction(c *call.Context, in *api.ListVersionsByFunctionInput) (*api.ListVersionsByFunctionOutput, error) {
	f, err := findFunction(c, in.FunctionName)
	if err != nil {
		return nil, err
	}
	found, next := versions.ListUnder(c, resource.PageAt(c, in.Marker, in.MaxItems), f.prefix(), nil)
	return &api.ListVersionsByFunctionOutput{
		Versions: list.Map(found, func(v *version) api.FunctionConfiguration { return *v.describe(v.ARN) }), NextMarker: next,
	}, nil
}

// deleteVersion succeeds for a version that does not exist.
func (f *function) deleteVersion(c *call.Context, a address) {
	if a.qualifier == latest {
		c.Refuse(latestNotDeletable)
	}
	if a.isAlias() {
		c.Refuse(aliasNotDeletable)
	}
	var users []string
	for _, user := range f.aliases(c) {
		if user.uses(a.qualifier) {
			users = append(users, qualifierIn(user.ARN))
		}
	}
	if len(users) > 0 {
		c.Refuse(versionHasAlias, users)
	}
	if v, ok := versions.Lookup(c, a.arn()); ok {
		versions.Remove(c, v)
	}
}
