package modeltest

import (
	"encoding/base64"
	"math"
	"reflect"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// maxDepth is where a recursive type, such as a WAF statement, gets no more optional members.
	maxDepth      = 12
	completeDepth = 3
	// maxLength keeps "as long as the model allows" quick.
	maxLength = 3000
)

// generator makes inputs that the model allows and that no sensible client would send.
//
// An input of pure noise is refused by a handler's first check. So the generator starts from calls that succeeded, and
// from the values in their replies, and departs from them at each member with a chance that differs between inputs.
type generator struct {
	random
	*examples
	// complete gives an input all of its members, down to a depth, in place of a few.
	complete bool

	// These hold for one input. subject has the values of the resource that it is to be about.
	subject      memberValues
	mutationRate float64
	inXML        bool
}

// examples are what there is to learn from valid calls.
type examples struct {
	// structures holds each input and each structure within one, by its generated type.
	structures map[reflect.Type][]object
	// subjects holds the values of each call and its reply, by API, and values those of them all.
	subjects    map[string][]memberValues
	values      memberValues
	identifiers []string
}

func newExamples() *examples {
	return &examples{structures: map[reflect.Type][]object{}, subjects: map[string][]memberValues{}, values: memberValues{}}
}

func (e *examples) observe(op operation, input object, r reply) {
	e.collect(op.input, input)
	e.subjects[op.api.Name] = append(e.subjects[op.api.Name], r.values)
	for name, values := range r.values {
		e.values[name] = append(e.values[name], values...)
	}
}

func (e *examples) collect(f field, document any) {
	switch document := document.(type) {
	case []any:
		for _, item := range document {
			e.collect(f.item(), item)
		}
	case object:
		if f.Kind() == reflect.Struct {
			e.structures[f.Type] = append(e.structures[f.Type], document)
			for _, m := range f.members() {
				e.collect(m, document[m.name])
			}
		}
	}
}

func (g *generator) input(op operation, subject memberValues) object {
	g.subject, g.mutationRate = subject, pick(g.random, 0.03, 0.1, 0.2, 0.5)
	g.inXML = op.isREST() && !op.isJSON()
	input := g.structure(op.input, nil, 0)
	if strings.HasPrefix(op.Name, "Create") && g.chance(0.7) { // or it would be a duplicate of its example
		unused := object{"Name": "unused", "PolicyName": "unused", "Port": 6081, "Priority": 1, "CidrBlock": "10.0.99.0/24"}
		for member, value := range unused {
			if input[member] != nil {
				input[member] = value
			}
		}
	}
	return input
}

func (g *generator) mutates() bool {
	return g.chance(g.mutationRate)
}

// value fills a field with something much like example or, if that is nil, with something new.
func (g *generator) value(f field, example any, depth int) any {
	if g.mutates() {
		example = nil
	}
	switch kind := f.Kind(); {
	case f.isTime():
		return pick(g.random, 0, time.Now().Unix()-60, time.Now().Unix(), 253402214399) // the latest that package wire reads
	case kind == reflect.Struct:
		members, _ := example.(object)
		return g.structure(f, members, depth+1)
	case kind == reflect.Slice && !f.isBlob():
		items, _ := example.([]any)
		return g.list(f, items, depth)
	case kind == reflect.Map:
		return g.dictionary(f, depth)
	case example != nil && (depth > 0 || g.subject.lookUp(f.name) == nil):
		return example
	case kind == reflect.Slice:
		blob := []byte(g.text(f))
		_, most := f.lengths()
		return base64.StdEncoding.EncodeToString(blob[:min(len(blob), most)])
	case kind == reflect.String:
		return g.text(f)
	case kind == reflect.Bool:
		return g.chance(0.5)
	default:
		return g.number(f)
	}
}

func (g *generator) structure(f field, example object, depth int) object {
	if example == nil && !g.mutates() {
		example = pick(g.random, g.structures[f.Type]...)
	}
	made, members := object{}, f.members()
	// Many structures are unions, so a new one has about one optional member.
	chosen := pick(g.random, members...).name
	for _, m := range members {
		var present bool
		switch {
		case m.required(), g.complete && depth < completeDepth:
			present = true
		case depth >= maxDepth:
		case example[m.name] != nil:
			present = !g.mutates()
		case example == nil && (m.name == chosen || depth == 0 && g.subject.lookUp(m.name) != nil):
			present = g.chance(0.7)
		default:
			present = g.chance(min(g.mutationRate, 1/float64(len(members))))
		}
		if present {
			made[m.name] = g.value(m, example[m.name], depth)
		}
	}
	return made
}

func (g *generator) list(f field, example []any, depth int) []any {
	items := make([]any, g.count(f, max(len(example), 1)))
	for i := range items {
		if i < len(example) {
			items[i] = g.value(f.item(), example[i], depth)
		} else if items[i] = g.value(f.item(), nil, depth); i > 0 && g.mutates() {
			items[i] = items[0]
		}
	}
	return items
}

func (g *generator) dictionary(f field, depth int) dictionary {
	entries := dictionary{}
	for range g.count(f, 1) {
		entries[g.text(f.key())] = g.value(f.item(), nil, depth)
	}
	return entries
}

func (g *generator) count(f field, usual int) int {
	if g.mutates() {
		usual = pick(g.random, 0, 0, 1, 2, 3)
	}
	least, most := f.lengths()
	if f.location() != "" || f.isFlat() { // an empty one would be absent
		least = max(least, 1)
	}
	return min(max(usual, least), most)
}

func (g *generator) number(f field) int64 {
	least, most := f.bounds(math.MinInt64, math.MaxInt64)
	if f.Kind() == reflect.Int32 {
		least, most = f.bounds(math.MinInt32, math.MaxInt32)
	}
	n, err := strconv.ParseInt(g.knownText(f), 10, 64)
	if err != nil || g.mutates() {
		n = pick(g.random, least, most, -1, 0, 1, 2, 60, 65536)
	}
	return min(max(n, least), most)
}

func (g *generator) text(f field) string {
	if values := f.enum(); values != nil {
		if known := g.knownText(f); slices.Contains(values, known) && !g.mutates() {
			return known
		}
		return pick(g.random, values...)
	}
	if known := g.knownText(f); known != "" && !g.mutates() && g.fits(f, known) {
		return known
	}
	text := g.oddText(f)
	for tries := 0; tries < 1000 && !g.fits(f, text); tries++ {
		text = g.oddText(f)
	}
	return text
}

func (g *generator) fits(f field, text string) bool {
	return f.allows(text) && f.canCarry(text) && (!g.inXML || text == asXMLText(text))
}

// knownText returns a value that a member of this name has had, or "".
func (g *generator) knownText(f field) string {
	values := g.subject.lookUp(f.name)
	switch {
	case values != nil:
	case strings.HasPrefix(normalize(f.name), "resource"): // any kind can be tagged
		values = g.subject.identifiers()
	default:
		values = g.values.lookUp(f.name)
	}
	return pick(g.random, values...)
}

func (g *generator) oddText(f field) string {
	switch g.IntN(7) {
	case 0, 1: // a real resource, most likely of the wrong kind
		return pick(g.random, g.identifiers...)
	case 2:
		whole := []rune(pick(g.random, g.knownText(f), pick(g.random, g.identifiers...)))
		cut := g.IntN(len(whole) + 1)
		return pick(g.random, string(whole[:cut]), string(whole[cut:]), string(whole)+"/x", strings.ToUpper(string(whole)))
	case 3:
		least, most := f.lengths()
		return strings.Repeat(pick(g.random, "a", "9", "é", "/", "*"), pick(g.random, least, min(most, maxLength)))
	case 4:
		re, _ := syntax.Parse(f.pattern(), syntax.Perl) // field.matches panics at a bad one
		return textMatching(g.random, re)
	case 5:
		return pick(g.random, g.values[pick(g.random, sortedKeys(g.values)...)]...)
	default:
		return pick(g.random,
			"", " ", "-", "/", ":", ",", "*", "(", `\`, "%s", "%", "<&>", "#{", "$9", "\x00", "\n", "😀", "true", "null",
			"0", "-1", "200-100", "1,,2", "99999999999999999999", "arn:", "arn:aws:::::", "arn:aws:iam::1:", "aws:", "{}", "[]",
			"0.0.0.0", "0.0.0.0/0", "255.255.255.255/32", "10.0.0.1/8", "::", "::/0", "::ffff:1.2.3.4/128", "fe80::1%eth0",
			"vpc-", "subnet-1", "sg-1", "i-1", "eipalloc-1", "http://", "https://[", "HTTP:0/",
		)
	}
}
