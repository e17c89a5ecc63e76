package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// model is the part of a botocore service model that matters here. Its documentation is never read.
type model struct {
	Metadata struct {
		APIVersion, EndpointPrefix, Protocol, ServiceID, TargetPrefix, XMLNamespace string
	}
	Operations map[string]operation
	Shapes     map[string]*shape
}

type operation struct {
	Input, Output *reference
	Errors        []reference
}

type shape struct {
	Type               string
	Members            map[string]reference
	Required           []string
	Member, Key, Value *reference
	Enum               []string
	Min, Max           *float64
	Pattern            string
	Fault              bool
	Error              struct {
		Code           string
		HTTPStatusCode int
	}
}

type reference struct {
	Shape, LocationName, QueryName string
}

// loadModel reads the newest model in dir, and cuts and patches it as s says.
func loadModel(dir string, s service) (*model, error) {
	versions, err := filepath.Glob(filepath.Join(dir, "*", "service-2.json"))
	if err != nil || len(versions) == 0 {
		return nil, fmt.Errorf("no service-2.json under %s; conda-forge's botocore has the models uncompressed", dir)
	}
	data, err := os.ReadFile(slices.Max(versions))
	if err != nil {
		return nil, err
	}
	var m model
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, err
	}

	for _, name := range s.Operations {
		if _, ok := m.Operations[name]; !ok {
			return nil, fmt.Errorf("the model has no operation %s", name)
		}
	}
	if s.Operations != nil {
		maps.DeleteFunc(m.Operations, func(name string, _ operation) bool { return !slices.Contains(s.Operations, name) })
	}
	for name, patch := range s.ShapePatches {
		if m.Shapes[name] == nil {
			m.Shapes[name] = new(shape)
		}
		if err := patch.Decode(m.Shapes[name]); err != nil {
			return nil, fmt.Errorf("patch of %s: %w", name, err)
		}
	}
	for _, sh := range m.Shapes {
		if s.MaxEnum > 0 && len(sh.Enum) > s.MaxEnum {
			sh.Enum = nil
		}
		maps.DeleteFunc(sh.Members, func(name string, _ reference) bool {
			return slices.Contains(s.Omit, name) || s.Keep != nil && !slices.Contains(s.Keep, name)
		})
	}
	return &m, nil
}
