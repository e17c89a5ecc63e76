package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// cutter fits a model to a service's file. It visits only the shapes that the kept operations reach.
type cutter struct {
	model  *model
	config *config
	// reached holds the names of shapes, and members those of their members, both bare and as "Shape.Member".
	reached, members map[string]bool
	problems
}

// cut patches m and drops the members that c does not want. It fails if c names what is not there, or if what
// remains has a trait that the generator does not know.
func cut(m *model, c *config) error {
	x := cutter{model: m, config: c, reached: map[string]bool{}, members: map[string]bool{}}
	for name, patch := range c.Shapes {
		if err := m.patch(name, &patch); err != nil {
			return fmt.Errorf("shapes: line %d: %s: %w", patch.Line, name, err)
		}
	}
	x.checkTraits("metadata", m.Metadata.unknownTraits)
	for name, op := range m.Operations {
		if c.keepsOperation(name) {
			x.operation(name, op)
		}
	}
	x.checkNames("operations", c.Operations, "operation", func(name string) bool { return m.Operations[name] != nil })
	x.checkNames("shapes", sortedKeys(c.Shapes), "shape in use", func(name string) bool { return x.reached[name] })
	x.checkNames("omit", c.Omit, "member in use", func(name string) bool { return x.members[name] })
	x.checkNames("keep", c.Keep, "member in use", func(name string) bool { return x.members[name] })
	x.checkNames("secrets", c.Secrets, "Shape.Member in use", func(name string) bool { return x.members[name] && strings.Contains(name, ".") })
	return x.err()
}

func (m *model) patch(name string, patch *yaml.Node) error {
	var traits any
	if err := patch.Decode(&traits); err != nil {
		return err
	}
	data, err := json.Marshal(traits)
	if err != nil {
		return err
	}
	if m.Shapes[name] == nil {
		m.Shapes[name] = new(shape)
	}
	return json.Unmarshal(data, m.Shapes[name])
}

func (x *cutter) checkNames(key string, names []string, what string, exists func(string) bool) {
	for _, name := range names {
		if !exists(name) {
			x.reportf(key, "%s matches no %s", name, what)
		}
	}
}

func (x *cutter) checkTraits(subject string, unknown []string) {
	for _, trait := range unknown {
		x.reportf(subject, "the trait %q is not supported", trait)
	}
}

func (x *cutter) operation(name string, op *operation) {
	x.checkTraits(name, op.unknownTraits)
	x.visit(name, op.Input)
	x.visit(name, op.Output)
	for _, failure := range op.Errors {
		x.reached[failure.Shape] = true // its members are not generated
		x.checkTraits(failure.Shape, x.model.Shapes[failure.Shape].unknownTraits)
	}
}

func (x *cutter) visit(from string, ref *reference) {
	if ref == nil {
		return
	}
	x.checkTraits(from, ref.unknownTraits)
	name, s := ref.Shape, x.model.Shapes[ref.Shape]
	if s == nil {
		x.reportf(from, "there is no shape %q", name)
		return
	}
	if x.reached[name] {
		return
	}
	x.reached[name] = true
	x.checkTraits(name, s.unknownTraits)
	if x.config.MaxEnum > 0 && len(s.Enum) > x.config.MaxEnum {
		s.Enum = nil
	}
	for _, contents := range []*reference{s.Member, s.Key, s.Value} {
		x.visit(name, contents)
	}
	x.checkNames(name, append([]string{s.Payload, s.Unwrapped}, s.Required...), "member", func(member string) bool {
		_, ok := s.Members[member]
		return ok || member == ""
	})
	for member, ref := range s.Members {
		if x.keeps(name, s, member) {
			x.visit(name+"."+member, &ref)
		} else {
			delete(s.Members, member)
		}
	}
}

func (x *cutter) keeps(name string, s *shape, member string) bool {
	qualified := name + "." + member
	x.members[member], x.members[qualified] = true, true
	isIn := func(names []string) bool { return slices.Contains(names, member) || slices.Contains(names, qualified) }
	if isIn(x.config.Omit) {
		return false
	}
	kept := x.config.Keep == nil || isIn(x.config.Keep)
	if !kept && slices.Contains(s.Required, member) {
		x.reportf(qualified, "a required member must be named in keep or in omit")
	}
	return kept
}
