package fault

import "slices"

// PassEffect leaves the call alone, and keeps later faults from it.
type PassEffect struct {
	Pass bool `yaml:"pass,omitempty"`
}

func (PassEffect) name() string { return "pass" }

func (PassEffect) ambient() {}

func (PassEffect) check(in checking) error {
	interferes := func(e effect) bool { return e.name() != "pass" && e.name() != "delay" }
	return require(!slices.ContainsFunc(in.beside.given(), interferes), "pass", "cannot go with another effect than a delay")
}

func (PassEffect) apply(*Firing) {}
