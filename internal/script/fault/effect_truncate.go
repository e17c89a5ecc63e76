package fault

import "net/http"

// TruncateEffect cuts the reply off halfway. What the call writes is written.
type TruncateEffect struct {
	Truncate bool `yaml:"truncate,omitempty"`
}

func (TruncateEffect) name() string { return "truncate" }

func (TruncateEffect) check(checking) error { return nil }

func (TruncateEffect) apply(f *Firing) {
	f.Fails = true
	f.writers = append(f.writers, func(w http.ResponseWriter) http.ResponseWriter { return cutShort{w} })
}

// cutShort sends half of the first body that is written to it, and hangs up.
type cutShort struct {
	http.ResponseWriter
}

func (w cutShort) Write(body []byte) (int, error) {
	_, _ = w.ResponseWriter.Write(body[:len(body)/2])
	_ = http.NewResponseController(w.ResponseWriter).Flush()
	panic(http.ErrAbortHandler)
}
