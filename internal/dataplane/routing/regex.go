package routing

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"sync"
)

const (
	// maxRegexSteps bounds the work of one request, in instructions times bytes. That is some 50 ms at worst.
	maxRegexSteps = 4 << 20
	// maxCachedSteps bounds the cache, in instructions.
	maxCachedSteps = 1 << 18
)

var (
	errDialect   = errors.New("cannot be run by fakelb")
	errTooCostly = errors.New("would take too long on this request")
)

// regex is found anywhere in a text, unless it has anchors of its own.
type regex struct {
	text       string
	ignoreCase bool
}

// program is a compiled regex. Regexp is nil for one of another dialect, or one whose rule is disabled.
type program struct {
	*regexp.Regexp
	size int
}

// regexCache compiles each regex once.
type regexCache struct {
	mu       sync.RWMutex
	programs map[regex]program
	size     int
}

func (c *regexCache) get(r regex) program {
	c.mu.RLock()
	p, ok := c.programs[r]
	c.mu.RUnlock()
	if ok {
		return p
	}
	p = r.compile()

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.programs == nil {
		c.programs = map[regex]program{}
	}
	c.size += p.size - c.programs[r].size
	c.programs[r] = p
	for other, evicted := range c.programs { // at random, so that one regex too many costs little
		if c.size <= maxCachedSteps {
			break
		}
		c.size -= evicted.size
		delete(c.programs, other)
	}
	return p
}

func (r regex) compile() program {
	expression := "(?s)" + r.text
	if r.ignoreCase {
		expression = "(?i)" + expression
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return program{size: 1}
	}
	compiled, _ := syntax.Compile(tree.Simplify()) // which never fails
	return program{regexp.MustCompile(expression), len(compiled.Inst)}
}

// afford returns a regex that is to be run once on text, and takes the most that this can cost from the request's steps.
func (e *evaluation) afford(r regex, text string) (*regexp.Regexp, error) {
	p := e.regexes.get(r)
	cost := p.size * (len(text) + 1)
	switch {
	case p.Regexp == nil:
		return nil, errDialect
	case e.regexSteps+cost > maxRegexSteps:
		return nil, errTooCostly
	}
	e.regexSteps += cost
	return p.Regexp, nil
}
