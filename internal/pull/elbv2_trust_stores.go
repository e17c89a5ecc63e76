package pull

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
	"github.com/fakelb/fakelb/internal/service/view"
)

// unknownBucket stands for the bucket that a trust store's file came from, if the source does not tell. No bucket can have its name.
const unknownBucket = "NOT-COPIED"

func (e *elbv2Copier) copyTrustStores() {
	var found api.DescribeTrustStoresOutput
	if e.Choice.isEverything() || len(e.usedTrustStores) > 0 {
		e.readList("trust stores", &api.DescribeTrustStoresInput{PageSize: new(elbPageSize)}, &found)
	}
	var stores []api.TrustStore
	for _, used := range e.usedTrustStores.sorted() { // what is listed replaces these
		stores = append(stores, api.TrustStore{TrustStoreArn: &used, Name: new(view.NameIn(used))})
	}
	for _, ts := range inOrder(append(stores, found.TrustStores...), func(ts api.TrustStore) string { return opt.Value(ts.TrustStoreArn) }) {
		storeARN := opt.Value(ts.TrustStoreArn)
		switch parts, _ := arn.Parse(storeARN); {
		case !e.usedTrustStores[storeARN] && !e.Choice.isEverything():
		case parts.AccountID != e.account:
			e.leaveOut("Trust store %s is another account's, and is taken on trust.", storeARN)
		default:
			e.copyTrustStore(storeARN, &ts)
		}
	}
}

func (e *elbv2Copier) copyTrustStore(storeARN string, ts *api.TrustStore) {
	name := opt.Value(ts.Name)
	var found api.DescribeTrustStoreRevocationsOutput
	request := &api.DescribeTrustStoreRevocationsInput{TrustStoreArn: storeARN, PageSize: new(elbPageSize)}
	if !e.readPart("revocations", "trust store "+name, request, &found) && !e.usedTrustStores[storeARN] {
		return
	}
	e.leaveOut("The certificates and revocation lists of trust store %s are only counted, so traffic cannot verify a client.", name)

	var bundle api.GetTrustStoreCaCertificatesBundleOutput
	e.readUnless(&api.GetTrustStoreCaCertificatesBundleInput{TrustStoreArn: storeARN}, &bundle, "AccessDenied")
	in := &api.CreateTrustStoreInput{Name: name}
	in.CaCertificatesBundleS3Bucket, in.CaCertificatesBundleS3Key = e.objectAt(bundle.Location, name+".pem")
	e.tagLater(storeARN, &in.Tags)
	call := fixture.Call{Heading: "Trust store " + name, Input: in, ID: storeARN}
	if count := ts.NumberOfCaCertificates; count != nil {
		call.Assigned = assignedOf("NumberOfCaCertificates", strconv.Itoa(int(*count)))
	}
	e.add(targetGroups, call)

	byID := func(r api.DescribeTrustStoreRevocation) string {
		return fmt.Sprintf("%019d", opt.Value(r.RevocationId))
	}
	for _, r := range inOrder(found.TrustStoreRevocations, byID) {
		id := strconv.FormatInt(opt.Value(r.RevocationId), 10)
		var content api.GetTrustStoreRevocationContentOutput
		e.readUnless(&api.GetTrustStoreRevocationContentInput{TrustStoreArn: storeARN, RevocationId: opt.Value(r.RevocationId)}, &content,
			"AccessDenied")
		bucket, key := e.objectAt(content.Location, name+"-"+id+".crl")
		file := api.RevocationContent{S3Bucket: &bucket, S3Key: &key}
		e.add(targetGroups, fixture.Call{
			Input: &api.AddTrustStoreRevocationsInput{TrustStoreArn: storeARN, RevocationContents: []api.RevocationContent{file}},
			ID:    id, Assigned: assignedOf("NumberOfRevokedEntries", strconv.FormatInt(opt.Value(r.NumberOfRevokedEntries), 10)),
		})
	}
}

// objectAt returns the object that a location names. A presigned URL names none of the account's, and is a secret besides.
func (e *elbv2Copier) objectAt(location *string, madeUpKey string) (bucket, key string) {
	object, isURI := strings.CutPrefix(opt.Value(location), "s3://")
	bucket, key, _ = strings.Cut(object, "/")
	if !isURI || bucket == unknownBucket || key == "" || strings.Contains(key, "?") {
		return unknownBucket, madeUpKey
	}
	e.named.buckets.add(object)
	return bucket, key
}
