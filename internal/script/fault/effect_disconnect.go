package fault

import "net/http"

// DisconnectEffect closes the connection without an answer. Nothing is written.
type DisconnectEffect struct {
	Disconnect bool `yaml:"disconnect,omitempty"`
}

func (DisconnectEffect) name() string { return "disconnect" }

func (DisconnectEffect) check(in checking) error {
	return require(in.beside.Error == nil && in.beside.Throttle == nil && !in.beside.Truncate,
		"disconnect", "sends no reply, so it cannot go with error, throttle or truncate")
}

func (DisconnectEffect) apply(f *Firing) {
	f.Fails, f.NoReply, f.skipHandler = true, true, true
	f.writers = append(f.writers, func(http.ResponseWriter) http.ResponseWriter {
		panic(http.ErrAbortHandler) // net/http's way to close a connection
	})
}
