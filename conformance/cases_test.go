package conformance

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/testkit"
)

// testCase and step are the format that README.md describes.
type testCase struct {
	ID       string
	Rules    rule.Set
	Evidence string
	Region   string
	Steps    []step
}

type step struct {
	Call   string
	Region string
	Needs  []string
	Repeat int
	With   map[string]any
	Save   map[string]string
	Expect map[string]any
	Error  *refusal
}

type refusal struct {
	Code, Message string
}

func TestCases(t *testing.T) {
	cases, resources := readCases(t), read[map[string]step](t, "resources.yaml")
	for _, set := range rule.Sets() {
		t.Run(string(set), func(t *testing.T) {
			t.Parallel()
			server := testkit.New(t, func(_ testing.TB, c *app.Config) { c.Settings.Policy.Set = set })
			for i, c := range cases {
				if c.Rules != "" && c.Rules != set {
					continue
				}
				t.Run(c.ID, func(t *testing.T) {
					if err := newRun(t, server, strconv.Itoa(1e11+i), c.Region, resources).steps(c.Steps); err != nil {
						t.Errorf("%v\nevidence: %s", err, c.Evidence)
					}
				})
			}
		})
	}
}

func TestTheRunnerNoticesEachKindOfMismatch(t *testing.T) {
	const create = "call: elbv2.CreateTargetGroup, with: {Name: t, TargetType: lambda}"
	const miss = "call: elbv2.DescribeTargetGroups, with: {Names: [nope]}"
	server := testkit.New(t)
	for text, want := range map[string]string{
		create + ", error: {message: ''}":                                      "accepted",
		create + ", expect: {'TargetGroups[0].TargetGroupName': u}":            `is "t", want "u"`,
		create + ", expect: {'TargetGroups[0].TargetGroupName': null}":         "want null",
		create + ", expect: {'TargetGroups[0].TargetGroupName': {matches: u}}": "matches",
		create + ", expect: {'TargetGroups[0].Port': {matches: '.*'}}":         "is null",
		create + ", needs: [nothing]":                                          "no value or resource",
		miss:                                                                   "want success",
		miss + ", error: {code: Other}":                                        "want Other",
		miss + ", error: {message: other words}":                               "other words",
		"call: elbv2.DescribeTargetGroups, with: {Nmes: [t]}":                  "no member Nmes",
	} {
		var s step
		if err := yaml.Unmarshal([]byte("{"+text+"}"), &s); err != nil {
			t.Fatal(err)
		}
		if err := newRun(t, server, testkit.Account, "", nil).step(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func readCases(t *testing.T) (all []testCase) {
	graded, seen := regexp.MustCompile(`^(observed|documented) \S`), map[string]bool{}
	for _, path := range testkit.OK(filepath.Glob("cases/*.yaml"))(t) {
		for _, c := range read[[]testCase](t, path) {
			knownSet := c.Rules == "" || slices.Contains(rule.Sets(), c.Rules)
			if seen[c.ID] || !knownSet || !graded.MatchString(c.Evidence) || len(c.Steps) == 0 {
				t.Fatalf("%s: case %q needs an ID of its own, a known rule set or none, graded evidence and steps", path, c.ID)
			}
			seen[c.ID], all = true, append(all, c)
		}
	}
	if len(all) == 0 {
		t.Fatal("there are no cases")
	}
	return all
}

func read[T any](t *testing.T, path string) (v T) {
	decoder := yaml.NewDecoder(bytes.NewReader(testkit.OK(os.ReadFile(path))(t)))
	decoder.KnownFields(true)
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return v
}
