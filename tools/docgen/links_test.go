package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^():\s]+)\)`) // with no colon, so not to another site
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func proseOf(t *testing.T, project fs.FS, page string) string {
	return codeBlock.ReplaceAllString(string(testkit.OK(fs.ReadFile(project, page))(t)), "")
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(prose string) (anchors []string) {
	for _, m := range heading.FindAllStringSubmatch(prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	project := os.DirFS("../..")
	for _, pattern := range []string{"*.md", "*/*.md", "examples/*/*.md"} {
		for _, page := range testkit.OK(fs.Glob(project, pattern))(t) {
			for _, m := range link.FindAllStringSubmatch(proseOf(t, project, page), -1) {
				file, anchor, _ := strings.Cut(m[1], "#")
				target := page
				if file != "" {
					target = path.Join(path.Dir(page), file)
				}
				if _, err := fs.Stat(project, target); err != nil {
					t.Errorf("%s links to %s: %v", page, m[1], err)
				} else if anchor != "" && !slices.Contains(anchorsOf(proseOf(t, project, target)), anchor) {
					t.Errorf("%s links to %s, which is no heading", page, m[1])
				}
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	project := os.DirFS("../..")
	readme := proseOf(t, project, "README.md")
	for _, page := range testkit.OK(fs.Glob(project, "docs/*.md"))(t) {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("README.md does not link to %s", page)
		}
	}
}
