package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/store"
)

const maxTerraformStateBytes = 1 << 30

// terraformState is the file of --terraform-state, as far as exec reads it.
type terraformState struct {
	Serial    *int64
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []struct {
			Key json.RawMessage `json:"index_key"`
			// A provider may give these any type.
			Attributes struct{ ARN, ID any }
		}
	}
}

// readTerraformState refuses what a failed `terraform state pull` leaves, which Terraform would take for an empty state.
func (c cli) readTerraformState(path string, into *terraformState) ([]byte, error) {
	data, err := c.readFile(path, maxTerraformStateBytes)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // PowerShell's ">" writes UTF-16
	if err != nil || json.Unmarshal(data, into) != nil || into.Serial == nil {
		return nil, fmt.Errorf("%s is not a Terraform state; `terraform state pull` prints one", path)
	}
	return data, nil
}

// otherProviders returns the types of the resources that the sandbox does not cover, less those that exist in the state alone.
func (s *terraformState) otherProviders() map[string]bool {
	types := map[string]bool{}
	for _, r := range s.Resources {
		provider, _, _ := strings.Cut(r.Type, "_")
		if r.Mode == "managed" && !slices.Contains([]string{"aws", "awscc", "null", "random", "terraform", "time", "tls"}, provider) {
			types[r.Type] = true
		}
	}
	return types
}

// clue is a text that the records of a service hold if the service has a resource.
type clue struct {
	service, text string
}

// absentFrom returns the addresses of the resources that a server lacks. It can tell only of those that have an ARN.
func (s *terraformState) absentFrom(ctx context.Context, client admin.Client, home string) (map[string]bool, error) {
	clues, found, owners := map[string][]clue{}, map[clue]bool{}, map[string]bool{}
	for _, r := range s.Resources {
		for _, instance := range r.Instances {
			text, _ := instance.Attributes.ARN.(string)
			id, _ := instance.Attributes.ID.(string)
			parts, err := arn.Parse(text)
			if err != nil || r.Mode != "managed" || !strings.HasPrefix(r.Type, "aws_") {
				continue
			}
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			if instance.Key != nil {
				address += "[" + string(instance.Key) + "]"
			}
			for _, text := range []string{text, cmp.Or(id, text), text[strings.LastIndexAny(text, ":/")+1:]} {
				clues[address], found[clue{parts.Service, text}] = append(clues[address], clue{parts.Service, text}), false
			}
			if owners[home] = true; accounts.IsID(parts.AccountID) {
				owners[parts.AccountID] = true
			}
		}
	}
	for client.Account = range owners {
		if err := findClues(ctx, client, found); err != nil {
			return nil, err
		}
	}
	absent := map[string]bool{}
	for address, own := range clues {
		if !slices.ContainsFunc(own, func(c clue) bool { return found[c] && c.text != "" }) {
			absent[address] = true
		}
	}
	return absent, nil
}

// findClues marks those of clues that the client's account has.
func findClues(ctx context.Context, client admin.Client, clues map[clue]bool) error {
	var text bytes.Buffer
	var export store.Export
	if _, err := client.Export(ctx, &text); err != nil {
		return err
	}
	if err := json.Unmarshal(text.Bytes(), &export); err != nil {
		return err
	}
	services := map[string]string{}
	for _, api := range app.APIs() {
		services[api.Name] = api.SigningName
	}
	for _, tables := range export.Accounts[client.Account] {
		for table, records := range tables {
			api, _, _ := strings.Cut(table, "/")
			for key, record := range records {
				for part := range strings.SplitSeq(key+`"`+string(record), `"`) {
					c := clue{services[api], part}
					// A name in ELBv2 must not pass for a Classic Load Balancer's, whose ARN has the same service.
					if _, wanted := clues[c]; wanted && (api != "elbv2" || arn.IsARN(part)) {
						clues[c] = true
					}
				}
			}
		}
	}
	return nil
}
