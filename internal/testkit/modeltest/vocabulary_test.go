package modeltest

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// vocabulary holds the values that members have had, oldest first, by their normalized names.
type vocabulary map[string][]string

// normalize makes one name of those that stand for the same thing in a reply and in a later request:
// "NextLockToken" and "LockToken", "TargetGroupArn" and "TargetGroupArns", "WebACLArn" and "WebAclARN".
func normalize(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "next"), "s")
}

func (v vocabulary) lookUp(name string) []string {
	return v[normalize(name)]
}

func (v vocabulary) add(name string, values ...string) {
	v[normalize(name)] = append(v.lookUp(name), values...)
}

// addDocument adds every plain value in a request or a JSON reply.
func (v vocabulary) addDocument(name string, document any) {
	switch document := document.(type) {
	case object:
		for _, member := range sortedKeys(document) {
			v.addDocument(member, document[member])
		}
	case dictionary:
		v.addDocument(name, object(document))
	case []any:
		for _, item := range document {
			v.addDocument(name, item)
		}
	default:
		v.add(name, fmt.Sprint(document))
	}
}

var identifier = regexp.MustCompile(`^(arn:|[a-z]+-[0-9a-f]{17}$)`)

// identifiers returns the ARNs and the EC2 IDs, each once.
func (v vocabulary) identifiers() (found []string) {
	for _, name := range sortedKeys(v) {
		for _, value := range v[name] {
			if identifier.MatchString(value) && !slices.Contains(found, value) {
				found = append(found, value)
			}
		}
	}
	return found
}

func readJSON(text []byte) (vocabulary, error) {
	var document any
	err := json.Unmarshal(text, &document)
	values := vocabulary{}
	values.addDocument("", document)
	return values, err
}

func readXML(text []byte) (vocabulary, error) {
	values, open := vocabulary{}, []string{""}
	for decoder := xml.NewDecoder(bytes.NewReader(text)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			if name == "member" || name == "item" { // an item goes by the name of its list
				name = open[len(open)-1]
			}
			open = append(open, name)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if name := open[len(open)-1]; !strings.EqualFold(name, "RequestId") {
				values.add(name, string(token))
			}
		}
	}
}
