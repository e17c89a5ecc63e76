//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// block is a fenced block of a page. file is the name with which the sentence before it ends, if any.
type block struct{ file, language, text string }

func blocksOf(t *testing.T, page string) (blocks []block) {
	fenced := regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```")
	for _, match := range fenced.FindAllStringSubmatch(string(testkit.OK(os.ReadFile(page))(t)), -1) {
		blocks = append(blocks, block{match[1], match[2], match[3]})
	}
	return blocks
}

// reader follows a page as a person would, with one working directory and one PATH.
type reader struct {
	workspace
	commands []string
	// output is that of the last command, and failure its error, until the page has shown that output.
	output  string
	failure error
}

// enter runs one line in a shell, and keeps the directory and the PATH that it leaves.
func (r *reader) enter(command string) {
	r.requireNoFailure()
	r.commands = append(r.commands, command)
	var left string
	left, r.output, r.failure = r.try("bash", "-c", `{ `+command+`; } >&2; status=$?; printf '%s\n%s' "$PWD" "$PATH"; exit $status`)
	dir, path, _ := strings.Cut(left, "\n")
	r.dir, r.env = dir, []string{"PATH=" + path}
}

func (r *reader) requireNoFailure() {
	if r.failure != nil {
		r.t.Fatalf("%s: %v\n%s", r.commands[len(r.commands)-1], r.failure, r.output)
	}
}

// compare looks for the page's words in the last output, which Terraform wraps as it likes.
func (r *reader) compare(shown string) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for part := range strings.SplitSeq(shown, "...") {
		assert.Contains(r.t, words(r.output), words(part))
	}
	assert.Equal(r.t, r.failure != nil, strings.Contains(shown, "Error: "))
	r.failure = nil
}

func (r *reader) patch(file, diff string) {
	side := func(otherSign string) string {
		return regexp.MustCompile(`(?m)^(?:[`+otherSign+`].*\n|.)`).ReplaceAllString(diff, "")
	}
	text, before, after := r.read(file), side("+"), side("-")
	assert.Equal(r.t, strings.Count(text, before), 1)
	r.write(file, strings.Replace(text, before, after, 1))
}

// checkWorkflow runs the step that installs fakelb from archive. The other steps must be commands that have been run.
func (r *reader) checkWorkflow(text, archive string) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	assert.NoError(r.t, yaml.Unmarshal([]byte(text), &workflow))
	temp := r.t.TempDir()
	r.env = append(r.env, "RUNNER_TEMP="+temp, "GITHUB_PATH="+filepath.Join(temp, "path"), "FAKELB_URL=file://"+archive)
	for _, step := range workflow.Jobs["test"].Steps {
		if step.Name == "Install fakelb" {
			r.run("bash", "-e", "-c", step.Run)
		} else if step.Run != "" {
			assert.Contains(r.t, strings.Join(r.commands, "\n")+"\n", "\n"+step.Run+"\n")
		}
	}
	installed := strings.TrimSpace(r.run("cat", filepath.Join(temp, "path")))
	r.run(filepath.Join(installed, "fakelb"), "version")
}

// The reader starts in a folder that holds only the binary, so the tutorial cannot lean on what a release archive lacks.
func TestTheTutorialWorksAsTyped(t *testing.T) {
	t.Parallel()
	if !offline(t) {
		return
	}
	r := &reader{workspace: workspace{client: client{t: t, dir: t.TempDir(), endpoint: serve(t).URL}}} // exec replaces this endpoint
	archive := filepath.Join(r.dir, "release.tar.gz")
	r.run("sh", "-ec", `mkdir release; cp "$0" release/fakelb; tar -c release | gzip -1 >"$1"`, binary, archive)
	r.dir = filepath.Join(r.dir, "release")

	for _, b := range blocksOf(t, "../docs/tutorial.md") {
		switch b.language {
		case "sh":
			for command := range strings.Lines(b.text) {
				r.enter(strings.TrimSpace(command))
			}
		case "text":
			r.compare(b.text)
		case "hcl":
			r.write(b.file, b.text)
		case "diff":
			r.patch(b.file, b.text)
		case "yaml":
			r.checkWorkflow(b.text, archive)
		default:
			t.Fatalf("this test cannot follow a block of %s", b.language)
		}
	}
	r.requireNoFailure()
	assert.Contains(t, r.output, "Success!")
}
