package wire

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// parseXML returns a body as the tree of objects, lists and strings that parseJSON would make of the same values.
// XML does not show what is a list, so it needs the shape. It ignores elements that the shape lacks, and namespaces.
func parseXML(body []byte, s *shape) (any, error) {
	return xmlParser{item: "member"}.parse(body, s)
}

func (p xmlParser) parse(body []byte, s *shape) (any, error) {
	p.decoder = xml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	var roots []any
	text, err := p.children(func(root xml.StartElement) error {
		value, err := p.value(root, s, 0)
		roots = append(roots, value)
		if len(roots) > 1 {
			return errNotOneRoot
		}
		return err
	})
	if err == nil && (len(roots) == 0 || strings.TrimSpace(text) != "") {
		err = errNotOneRoot
	}
	if err == nil {
		return roots[0], nil
	}
	if _, ok := errors.AsType[*InputError](err); ok {
		return nil, err
	}
	return nil, &InputError{Malformed, fmt.Sprintf("The body is not valid XML: %.200v", err)}
}

var errNotOneRoot = errors.New("expected one root element")

type xmlParser struct {
	decoder *xml.Decoder
	// item is the protocol's element for a list's items.
	item string
	// unknown, if it is not nil, gains the names of the elements that were ignored.
	unknown map[string]bool
}

// children reads to the end of the current element or of the document, and returns its text. read must read each child.
func (p xmlParser) children(read func(xml.StartElement) error) (string, error) {
	var text strings.Builder
	for {
		token, err := p.decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = read(token)
		case xml.CharData:
			text.Write(token)
		case xml.EndElement:
			return text.String(), nil
		}
		if errors.Is(err, io.EOF) { // within an element it is a syntax error instead
			return text.String(), nil
		} else if err != nil {
			return "", err
		}
	}
}

// value reads the element that start has opened. If s is nil, it only skips it.
func (p xmlParser) value(start xml.StartElement, s *shape, depth int) (any, error) {
	switch {
	case depth > MaxDepth:
		return nil, errTooDeep
	case s == nil:
		return p.children(func(child xml.StartElement) error {
			_, err := p.value(child, nil, depth+1)
			return err
		})
	case s.kind == structKind:
		return p.object(start, s.structure, depth)
	case s.kind == listKind:
		items, name := []any{}, cmp.Or(s.itemName, p.item)
		err := p.elements(start, func(child xml.StartElement) (err error) {
			if child.Name.Local != name {
				return fmt.Errorf("expected only %s in %s", name, start.Name.Local)
			}
			items, err = p.appendItem(items, child, s.item, depth+1)
			return err
		})
		return items, err
	case s.kind == mapKind:
		return p.entries(start, s, depth)
	default:
		return p.children(func(xml.StartElement) error { return fmt.Errorf("expected only text in %s", start.Name.Local) })
	}
}

// elements is children for an element that may have no text.
func (p xmlParser) elements(start xml.StartElement, read func(xml.StartElement) error) error {
	text, err := p.children(read)
	if strings.TrimSpace(text) != "" && p.unknown == nil { // a reply may have stray text, which the SDKs pass over
		return fmt.Errorf("expected only elements in %s", start.Name.Local)
	}
	return err
}

func (p xmlParser) object(start xml.StartElement, s *structure, depth int) (map[string]any, error) {
	object := map[string]any{}
	for _, attribute := range start.Attr {
		if m := s.inXML(attribute.Name, AsAttribute); m != nil {
			object[m.name] = attribute.Value
		}
	}
	return object, p.elements(start, func(child xml.StartElement) (err error) {
		switch m := s.inXML(child.Name, ""); {
		case m == nil:
			if p.unknown != nil {
				p.unknown[child.Name.Local] = true
			}
			_, err = p.value(child, nil, depth+1)
		case m.flat:
			items, _ := object[m.name].([]any)
			object[m.name], err = p.appendItem(items, child, m.item, depth+1)
		case object[m.name] != nil:
			err = fmt.Errorf("expected only one %s in %s", child.Name.Local, start.Name.Local)
		default:
			object[m.name], err = p.value(child, &m.shape, depth+1)
		}
		return err
	})
}

func (p xmlParser) entries(start xml.StartElement, s *shape, depth int) (map[string]any, error) {
	entries, pair := map[string]any{}, &structure{members: []member{
		{name: "key", xmlOpen: "<key>", shape: *s.key}, {name: "value", xmlOpen: "<value>", shape: *s.item},
	}}
	return entries, p.elements(start, func(child xml.StartElement) error {
		entry, err := p.object(child, pair, depth+1)
		key, _ := entry["key"].(string)
		entries[key] = entry["value"]
		return err
	})
}

func (p xmlParser) appendItem(items []any, start xml.StartElement, s *shape, depth int) ([]any, error) {
	if len(items) == MaxListLength {
		return nil, errListTooLong
	}
	item, err := p.value(start, s, depth)
	return append(items, item), err
}

// inXML returns the member that has this name, with any prefix, and this location, or nil.
func (s *structure) inXML(name xml.Name, location string) *member {
	for i := range s.members {
		m := &s.members[i]
		if element := m.element(); m.location == location && element[strings.IndexByte(element, ':')+1:] == name.Local {
			return m
		}
	}
	return nil
}
