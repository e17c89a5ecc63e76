package fault

// CommitEffect lets the write happen after all, which the effects before it in the table would prevent.
type CommitEffect struct {
	Commit bool `yaml:"commit,omitempty"`
}

func (CommitEffect) name() string { return "" }

func (CommitEffect) check(in checking) error {
	return require(in.beside.Error != nil || in.beside.Disconnect || in.beside.Truncate, "commit", "needs error or disconnect beside it")
}

func (CommitEffect) apply(f *Firing) {
	f.skipHandler = false
}
