// Package secret names the API members whose values must not reach an error message, the log or the journal.
package secret

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Placeholder stands where a secret was.
const Placeholder = "(redacted)"

// longestName is at least the length of each name that IsName knows.
const longestName = 32

// IsName reports whether a member of this name holds a secret. It knows API members, and the JSON names under which
// records store them.
func IsName(name string) bool {
	switch name {
	case "APIKey", "api_key",
		"ClientSecret", "client_secret",
		"PrivateKey", "private_key",
		"UserData", "user_data",
		"Variables", "variables", "stageVariableOverrides", "environment", "ZipFile",
		"KeyMaterial", "AccessKey", "Password", "HECToken",
		"TokenCode", "WebIdentityToken", "ContextAssertion":
		return true
	default:
		return false
	}
}

// Marshal returns v as JSON, with Placeholder for the value of every member with a secret name at any depth,
// and of each tagged field of v itself.
// It also returns the values that it left out, in sorted order.
func Marshal(v any) (redacted []byte, values []string) {
	v, values = withoutTagged(v)
	document, err := json.Marshal(v)
	if err == nil && !mayHoldSecret(document) {
		return document, values
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	var tree any
	if decoder.Decode(&tree) == nil {
		values = redact(tree, values)
		slices.Sort(values)
		if redacted, err = json.Marshal(tree); err == nil {
			return redacted, values
		}
	}
	return []byte(`"` + Placeholder + `"`), values
}

// mayHoldSecret spares most documents from being decoded. It takes one pass over the names of the members of compact JSON.
func mayHoldSecret(document []byte) bool {
	var hasPath, hasValue bool
	for {
		colon := bytes.IndexByte(document, ':')
		if colon < 0 {
			return hasPath && hasValue // see isValueOfSecret
		}
		before, isMember := bytes.CutSuffix(document[:colon], []byte(`"`))
		if document = document[colon+1:]; !isMember {
			continue
		}
		if start := bytes.LastIndexByte(before, '"') + 1; len(before)-start <= longestName {
			name := string(before[start:])
			if IsName(name) || name == "Attribute" {
				return true
			}
			hasPath, hasValue = hasPath || name == "path", hasValue || name == "value"
		}
	}
}

func redact(node any, values []string) []string {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			values = redact(item, values)
		}
	case map[string]any:
		for name, value := range node {
			if !IsName(name) && !isValueOfSecret(name, node) {
				values = redact(value, values)
				continue
			}
			if text, ok := value.(string); ok {
				values = append(values, text)
			}
			node[name] = Placeholder
		}
	}
	return values
}

// isValueOfSecret reports whether a member holds the value of a secret that is named beside it: by the Attribute of an EC2
// call, or by the path of an API Gateway patch.
func isValueOfSecret(name string, parent map[string]any) bool {
	switch name {
	case "Value":
		attribute, _ := parent["Attribute"].(string)
		return strings.EqualFold(attribute, "userData")
	case "value":
		path, _ := parent["path"].(string)
		return slices.ContainsFunc(strings.Split(path, "/"), IsName)
	default:
		return false
	}
}

// Scrub takes values out of a message. Some of AWS's messages quote the very member that they refuse.
func Scrub(message string, values []string) string {
	const shortest = 4 // anything shorter would be found in ordinary words
	for _, value := range values {
		if len(value) >= shortest {
			message = strings.ReplaceAll(message, value, Placeholder)
		}
	}
	return message
}
