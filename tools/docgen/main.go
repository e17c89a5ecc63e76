// Command docgen writes the pages of the manual that list what the code declares: operations, rules and quotas.
//
// Run it with `go generate ./tools/docgen`.
package main

import (
	"bytes"
	"embed"
	"log"
	"os"
	"path/filepath"
	"text/template"
)

//go:generate go run .

// docsDir is relative to this package, where go generate and go test both run.
const docsDir = "../../docs"

// templates has one file for each page, under the page's name.
//
//go:embed pages/*.md
var templates embed.FS

const notice = "<!-- Generated from the code by `go generate ./tools/docgen`. Edit tools/docgen/pages instead. -->\n\n"

func main() {
	pages, err := render()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join(docsDir, name), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// render returns the text of each page, by its file name.
func render() (map[string][]byte, error) {
	functions := template.FuncMap{"operations": operations, "rules": rules, "quotas": quotas}
	set, err := template.New("").Funcs(functions).ParseFS(templates, "pages/*.md")
	if err != nil {
		return nil, err
	}
	pages := map[string][]byte{}
	for _, page := range set.Templates() {
		text := bytes.NewBufferString(notice)
		if err := page.Execute(text, nil); err != nil {
			return nil, err
		}
		pages[page.Name()] = text.Bytes()
	}
	return pages, nil
}
