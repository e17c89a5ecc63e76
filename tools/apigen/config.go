package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// config is a service's file: what to generate from one model. Every key is optional.
type config struct {
	// name is the file's, and the one by which users know the service.
	name string

	// Model is botocore's name for the service, if that is not the file's.
	Model string `yaml:"model"`
	// Title heads the service's part of the manual, if the model's ID for it will not do.
	Title string `yaml:"title"`
	// Operations are the ones to keep: all of them, if it is left out.
	Operations []string `yaml:"operations"`
	// An enum with more values than MaxEnum becomes a plain string.
	MaxEnum int `yaml:"max_enum"`
	// Omit names members to leave out, with all that only they reach: "Member" of every structure, or "Shape.Member".
	Omit []string `yaml:"omit"`
	// Keep, if given, omits every member that it does not name. A required member goes only if Omit names it.
	Keep []string `yaml:"keep"`
	// Secrets names members of inputs, as "Shape.Member", that are secret although their names are too common for package secret.
	Secrets []string `yaml:"secrets"`
	// Errors adds error codes that the model lacks, each with its HTTP status.
	Errors map[string]int `yaml:"errors"`
	// Shapes correct the model, in its own terms. Each is merged into the shape of that name, or adds one.
	Shapes map[string]yaml.Node `yaml:"shapes"`
}

func readConfig(path string) (*config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := &config{name: strings.TrimSuffix(filepath.Base(path), ".yaml")}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(c); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := decoder.Decode(new(yaml.Node)); !errors.Is(err, io.EOF) {
		return nil, errors.New("the file has more than one document")
	}
	c.Model = cmp.Or(c.Model, c.name)
	return c, nil
}

func (c *config) packageName() string {
	return strings.ReplaceAll(c.name, "-", "") + "api"
}

func (c *config) keepsOperation(name string) bool {
	return c.Operations == nil || slices.Contains(c.Operations, name)
}
