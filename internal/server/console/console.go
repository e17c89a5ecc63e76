// Package console is the read-only page at /_fakelb/, and the picture of the configuration that it draws.
//
// The page is plain HTML, CSS and JavaScript modules, served just as they are written.
package console

import (
	"embed"
	"net/http"
	"path"
	"strings"
)

//go:embed assets
var assets embed.FS

// policy lets the page load and ask nothing but its own server. With Trusted Types required and no way to make one,
// a browser also refuses to parse any string as markup, so users' text can only ever be text.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes stands in for package mime, which goes by the host's settings. Browsers run no module of a wrong type.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// File returns the handler of the page, whose path is "/", or of one of its files, which are under "/console/".
func File(urlPath string) (_ http.Handler, ok bool) {
	name, ok := strings.CutPrefix(urlPath, "/console/")
	if urlPath == "/" {
		name = "index.html"
	} else if !ok || name == "index.html" {
		return nil, false
	}
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		return nil, false
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		h := w.Header()
		h.Set("Content-Type", contentTypes[path.Ext(name)])
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-cache") // the next server on this port may be another version
		_, _ = w.Write(content)            // it fails only if the client has gone
	}), true
}
