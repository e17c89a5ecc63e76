package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// Limits on what aliases may copy, counted in values. A long text counts as one for each textPerValue bytes.
const (
	freeCopies    = 1000
	copiesPerNode = 100
	maxCopies     = 1_200_000
	textPerValue  = 64
)

// checkShape refuses, at any depth, what no file may hold: keys that are too many, repeated or not plain, empty items,
// false tags, bad merges and runaway aliases. It follows no alias, so it costs no more than the text.
func checkShape(root *yaml.Node, maxKeys int) error {
	return (&shapeChecker{maxKeys: maxKeys, sizes: map[*yaml.Node]int{}}).check(root)
}

type shapeChecker struct {
	maxKeys         int
	written, copied int
	sizes           map[*yaml.Node]int // of each anchor that has ended, with what its own aliases copy
}

func (c *shapeChecker) check(node *yaml.Node) error {
	before := c.written + c.copied
	c.written += 1 + len(node.Value)/textPerValue
	if err := c.checkItself(node); err != nil {
		return err
	}
	for _, child := range node.Content {
		if node.Kind == yaml.SequenceNode && child.ShortTag() == "!!null" {
			return errorAt(child, "an item of the list is empty")
		}
		if err := c.check(child); err != nil {
			return err
		}
	}
	if node.Anchor != "" {
		c.sizes[node] = c.written + c.copied - before
	}
	return nil
}

func (c *shapeChecker) checkItself(node *yaml.Node) error {
	switch node.Kind {
	case yaml.MappingNode:
		return checkKeys(node, c.maxKeys)
	case yaml.AliasNode:
		size, ended := c.sizes[node.Alias]
		if !ended {
			return errorAt(node, "the anchor %.100q contains itself", node.Value)
		}
		if c.copied += size; c.copied > min(freeCopies+copiesPerNode*c.written, maxCopies) {
			return errorAt(node, "excessive aliasing: the aliases up to here copy too much")
		}
	case yaml.ScalarNode:
		if node.Style&yaml.TaggedStyle != 0 && node.Decode(new(any)) != nil {
			return errorAt(node, "`%.100s` is not a valid %s", node.Value, node.ShortTag())
		}
	}
	return nil
}

func checkKeys(mapping *yaml.Node, maxKeys int) error {
	if len(mapping.Content) > 2*maxKeys {
		return errorAt(mapping, "more than %d keys stand side by side", maxKeys)
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		switch first, repeated := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return errorAt(key, "a key must be a single value")
		case repeated:
			return errorAt(key, "key %.100q was already given on line %d", key.Value, first)
		case isMerge(key) && slices.ContainsFunc(merged(pair[1]), func(n *yaml.Node) bool { return resolve(n).Kind != yaml.MappingNode }):
			return errorAt(key, "<< merges keys and values, or a list of such")
		}
		lines[key.Value] = key.Line
	}
	return nil
}

func isMerge(key *yaml.Node) bool {
	return key.Value == "<<" && key.ShortTag() == "!!merge"
}

// merged returns the mappings that the value of a << names.
func merged(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
