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
	"unicode"
)

// memberValues holds the values that members have had, oldest first, by their normalized names.
type memberValues map[string][]string

// normalize makes one name of those that stand for the same thing in a reply and in a later request:
// "NextLockToken" and "LockToken", "TargetGroupArn" and "TargetGroupArns", "WebACLArn" and "WebAclARN".
func normalize(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "next"), "s")
}

func (v memberValues) lookUp(name string) []string {
	return v[normalize(name)]
}

func (v memberValues) add(name string, values ...string) {
	v[normalize(name)] = append(v.lookUp(name), values...)
}

// addDocument adds every plain value in a request or a JSON reply.
func (v memberValues) addDocument(name string, document any) {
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
func (v memberValues) identifiers() (found []string) {
	for _, name := range sortedKeys(v) {
		for _, value := range v[name] {
			if identifier.MatchString(value) && !slices.Contains(found, value) {
				found = append(found, value)
			}
		}
	}
	return found
}

func readJSON(text []byte) (memberValues, error) {
	var document any
	err := json.Unmarshal(text, &document)
	values := memberValues{}
	values.addDocument("", document)
	return values, err
}

// asXMLText replaces the characters that XML has no way to hold.
func asXMLText(text string) string {
	return strings.Map(func(c rune) rune {
		if c < ' ' && !strings.ContainsRune("\t\r\n", c) || c == 0xFFFE || c == 0xFFFF {
			return unicode.ReplacementChar
		}
		return c
	}, text)
}

func readXML(text []byte) (memberValues, error) {
	values, open := memberValues{}, []string{""}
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
