package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// titles names the services, by the name that they have in fault scripts and at the start of rule IDs.
var titles = map[string]string{
	"elbv2": "ELBv2", "elb": "Classic ELB", "wafv2": "WAFv2",
	"ec2": "EC2", "acm": "ACM", "iam": "IAM", "logs": "CloudWatch Logs", "ssm": "Systems Manager", "sts": "STS",
	"request": "Any request",
}

// verb matches a place in a rule's message where a value goes.
var verb = regexp.MustCompile(`%(\[\d+])?[-+#.\d]*[a-zA-Z%]`)

func operations() string {
	var page document
	for _, api := range app.APIs() {
		page.section(api.Name, "Operation", "Kind", "Note")
		for _, op := range api.Operations {
			kind := "write"
			if op.ReadOnly {
				kind = "read"
			}
			page.row(code(op.Name), kind, operationNotes[api.Name+"."+op.Name])
		}
	}
	return page.String()
}

func rules() string {
	var page document
	var section string
	for _, e := range app.Rules().Entries() {
		if service, _, _ := strings.Cut(e.ID, "."); service != section {
			section = service
			page.section(service, "ID", "Code", "Message", "Evidence", "Applies")
		}
		var applies []string
		if len(e.Sets) < len(rule.Sets()) {
			applies = append(applies, strings.Join(rule.Names(e.Sets), " and ")+" only")
		}
		if e.Fixed {
			applies = append(applies, "fixed")
		}
		page.row(code(e.ID), code(e.Code), code(withEllipses(e.Message)), string(e.Evidence), strings.Join(applies, ", "))
	}
	return page.String()
}

func quotas() string {
	var page document
	page.table("Name", "Default")
	for _, q := range app.Rules().Quotas() {
		page.row(code(q.Name), strconv.Itoa(q.Default))
	}
	return page.String()
}

func withEllipses(format string) string {
	return verb.ReplaceAllStringFunc(format, func(v string) string {
		if v == "%%" {
			return "%"
		}
		return "…"
	})
}

// code sets text so that Markdown reads nothing in it as markup.
func code(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

// document is Markdown that consists of tables.
type document struct {
	strings.Builder
}

func (d *document) section(service string, columns ...string) {
	fmt.Fprintf(d, "\n## %s (`%s`)\n", cmp.Or(titles[service], service), service)
	d.table(columns...)
}

func (d *document) table(columns ...string) {
	d.WriteString("\n")
	d.row(columns...)
	d.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
}

func (d *document) row(cells ...string) {
	escape := strings.NewReplacer("|", `\|`, "\n", " ")
	for _, cell := range cells {
		d.WriteString("| " + escape.Replace(cell) + " ")
	}
	d.WriteString("|\n")
}
