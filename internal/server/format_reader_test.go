package server_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

// frozenRecord is a record of an export, and where a client finds it.
type frozenRecord struct {
	account, region string
	members         map[string]string
}

// recordsIn returns the records of all accounts and regions, by table.
func recordsIn(t *testing.T, export store.Export) map[string][]frozenRecord {
	all := map[string][]frozenRecord{}
	for account, regions := range export.Accounts {
		for region, tables := range regions {
			if region == "global" {
				region = testkit.Region
			}
			for table, records := range tables {
				for key, record := range records {
					all[table] = append(all[table], frozenRecord{account, region, membersOf(t, key, string(record))})
				}
			}
		}
	}
	return all
}

func membersOf(t *testing.T, key, record string) map[string]string {
	members := map[string]string{}
	for name, value := range decode[map[string]any](t, record) {
		if items, ok := value.([]any); ok && len(items) > 0 {
			value = items[0]
		} else if ok || value == nil {
			continue
		}
		members[name] = fmt.Sprint(value)
	}
	members["key"], members["scope"] = key, "REGIONAL"
	if strings.HasPrefix(key, "global/") || strings.Contains(record, ":global/") {
		members["scope"] = "CLOUDFRONT"
	}
	return members
}

// fill returns a reading as it is for r, unless it is for other records.
func (r frozenRecord) fill(reading string) (filled string, ok bool) {
	if conditions, rest, found := strings.Cut(reading, " ? "); found {
		for condition := range strings.FieldsSeq(conditions) {
			name, value, _ := strings.Cut(condition, "=")
			if name, negated := strings.CutSuffix(name, "!"); (r.members[name] == value) == negated {
				return "", false
			}
		}
		reading = rest
	}
	ok = true
	filled = os.Expand(reading, func(name string) string {
		value, has := r.members[name]
		ok = ok && has
		return value
	})
	return filled, ok
}

// readAll fails the test unless a client can read each record of export.
func (u *user) readAll(text string) {
	export := decode[store.Export](u.t, text)
	records := recordsIn(u.t, export)
	for table := range records {
		if readings[table] == nil {
			u.t.Errorf("%s has no readings", table)
		}
		for _, reading := range readings[table] {
			u.readEach(records[table], reading)
		}
	}
	if export.Version > 1 {
		for table, later := range laterReadings {
			for _, reading := range later {
				u.readEach(records[table], reading)
			}
		}
	}
	for _, certificate := range records["acm/certificates"] {
		arn := certificate.members["arn"]
		isPending := func(r frozenRecord) bool { return r.members["arn"] == arn && r.members["issued_at"] == "" }
		if !slices.ContainsFunc(records["certificate/validations"], isPending) {
			u.read("elb.SetLoadBalancerListenerSSLCertificate LoadBalancerName=classic&LoadBalancerPort=443&SSLCertificateId=" +
				arn + " => CertificateResult>")
		}
	}
}

func (u *user) readEach(records []frozenRecord, reading string) {
	used := false
	for _, record := range records {
		if filled, ok := record.fill(reading); ok {
			used = true
			u.readIn(record.account, record.region, filled)
		}
	}
	if !used {
		u.t.Errorf("no record fits %s", reading)
	}
}

func (u *user) read(reading string) {
	u.t.Helper()
	u.readIn(testkit.Account, testkit.Region, reading)
}

func (u *user) readIn(account, region, reading string) {
	u.t.Helper()
	request, want, _ := strings.Cut(reading, " => ")
	r := u.sendCall(account, region, request)
	// An error may quote the very ID that was asked for.
	wantsError := strings.Contains(want, "Error") || strings.Contains(want, "Exception")
	for part := range strings.SplitSeq(want, " & ") {
		found := slices.ContainsFunc(strings.Split(part, " | "), func(text string) bool { return strings.Contains(r.body, text) })
		if !found || (r.status != http.StatusOK) != wantsError {
			u.t.Errorf("%s: want %q, got %d %.500s", request, part, r.status, r.body)
		}
	}
}

// sendCall sends "service.Operation input" in the protocol that the input's form implies.
func (u *user) sendCall(account, region, request string) reply {
	qualified, input, _ := strings.Cut(request, " ")
	service, operation, _ := strings.Cut(qualified, ".")
	for _, api := range app.APIs() {
		signed := signedIn(account, region, api.SigningName)
		switch {
		case api.Name != service:
		case strings.HasPrefix(input, "/"):
			return u.send(operation, input, "", signed...)
		case strings.HasPrefix(input, "{"):
			return u.send(http.MethodPost, "/", input, append(signed, "X-Amz-Target", api.Selector+"."+operation)...)
		default:
			return u.send(http.MethodPost, "/", "Action="+operation+"&Version="+api.Selector+"&"+input, signed...)
		}
	}
	return reply{}
}
