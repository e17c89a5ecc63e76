// Package api holds the generated types of each service, one package a service. tools/apigen writes them.
//
// The types mirror AWS's API models under the Go SDK's names, so the SDK's docs explain them. They differ from the
// SDK's in that a required member is a plain value, an optional one can always tell absent from zero, and the
// model's constraints are in their tags, for package wire to check.
//
// Generating needs a python on PATH that has botocore. Building does not: the output is committed.
package api

//go:generate go run ../../tools/apigen ../../tools/apigen/services
