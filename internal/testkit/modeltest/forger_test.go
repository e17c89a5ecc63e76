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
	maxDepth = 12
	// maxLength keeps "as long as the model allows" quick.
	maxLength = 3000
)

// forger makes inputs that the model allows and that no sensible client would send.
//
// An input of pure noise is refused by a handler's first check. So the forger starts from calls that succeeded, and
// from the values in their replies, and departs from them at each member with a chance that differs between inputs.
type forger struct {
	dice
	*precedents
	patterns patterns

	// These hold for one input. subject has the values of the resource that it is to be about.
	subject  vocabulary
	wildness float64
}

// precedents are what there is to learn from valid calls.
type precedents struct {
	// structures holds each input and each structure within one, by its generated type.
	structures map[reflect.Type][]object
	// subjects holds the values of each call and its reply, by API, and values those of them all.
	subjects    map[string][]vocabulary
	values      vocabulary
	identifiers []string
}

func (p *precedents) observe(op operation, input object, r reply) {
	p.collect(op.input, input)
	p.subjects[op.api.Name] = append(p.subjects[op.api.Name], r.values)
	for name, values := range r.values {
		p.values[name] = append(p.values[name], values...)
	}
}

func (p *precedents) collect(s slot, document any) {
	switch document := document.(type) {
	case []any:
		for _, item := range document {
			p.collect(s.item(), item)
		}
	case object:
		if s.Kind() == reflect.Struct {
			p.structures[s.Type] = append(p.structures[s.Type], document)
			for _, m := range s.members() {
				p.collect(m, document[m.name])
			}
		}
	}
}

func (f *forger) input(op operation, subject vocabulary) object {
	f.subject, f.wildness = subject, pick(f.dice, 0.03, 0.1, 0.2, 0.5)
	input := f.structure(op.input, nil, 0)
	if strings.HasPrefix(op.Name, "Create") && f.chance(0.7) { // or it would be a duplicate of its precedent
		unused := object{"Name": "unused", "PolicyName": "unused", "Port": 6081, "Priority": 1, "CidrBlock": "10.0.99.0/24"}
		for member, value := range unused {
			if input[member] != nil {
				input[member] = value
			}
		}
	}
	return input
}

func (f *forger) wild() bool {
	return f.chance(f.wildness)
}

// value fills a slot with something much like precedent or, if that is nil, with something new.
func (f *forger) value(s slot, precedent any, depth int) any {
	if f.wild() {
		precedent = nil
	}
	switch kind := s.Kind(); {
	case s.Type == reflect.TypeFor[time.Time]():
		return pick(f.dice, 0, time.Now().Unix()-60, time.Now().Unix(), 253402214399) // the latest that package wire reads
	case kind == reflect.Struct:
		members, _ := precedent.(object)
		return f.structure(s, members, depth+1)
	case kind == reflect.Slice && s.Elem().Kind() != reflect.Uint8:
		items, _ := precedent.([]any)
		return f.list(s, items, depth)
	case kind == reflect.Map:
		return f.dictionary(s, depth)
	case precedent != nil && (depth > 0 || f.subject.lookUp(s.name) == nil):
		return precedent
	case kind == reflect.Slice:
		blob := []byte(f.text(s))
		_, most := s.lengths()
		return base64.StdEncoding.EncodeToString(blob[:min(len(blob), most)])
	case kind == reflect.String:
		return f.text(s)
	case kind == reflect.Bool:
		return f.chance(0.5)
	default:
		return f.number(s)
	}
}

func (f *forger) structure(s slot, precedent object, depth int) object {
	if precedent == nil && !f.wild() {
		precedent = pick(f.dice, f.structures[s.Type]...)
	}
	made, members := object{}, s.members()
	// Many structures are unions, so a new one has about one optional member.
	favourite := pick(f.dice, members...).name
	for _, m := range members {
		var present bool
		switch {
		case m.required():
			present = true
		case depth >= maxDepth:
		case precedent[m.name] != nil:
			present = !f.wild()
		case precedent == nil && (m.name == favourite || depth == 0 && f.subject.lookUp(m.name) != nil):
			present = f.chance(0.7)
		default:
			present = f.chance(min(f.wildness, 1/float64(len(members))))
		}
		if present {
			made[m.name] = f.value(m, precedent[m.name], depth)
		}
	}
	return made
}

func (f *forger) list(s slot, precedent []any, depth int) []any {
	items := make([]any, f.count(s, max(len(precedent), 1)))
	for i := range items {
		if i < len(precedent) {
			items[i] = f.value(s.item(), precedent[i], depth)
		} else if items[i] = f.value(s.item(), nil, depth); i > 0 && f.wild() {
			items[i] = items[0]
		}
	}
	return items
}

func (f *forger) dictionary(s slot, depth int) dictionary {
	entries := dictionary{}
	for range f.count(s, 1) {
		entries[f.text(s.key())] = f.value(s.item(), nil, depth)
	}
	return entries
}

func (f *forger) count(s slot, usual int) int {
	if f.wild() {
		usual = pick(f.dice, 0, 0, 1, 2, 3)
	}
	least, most := s.lengths()
	return min(max(usual, least), most)
}

func (f *forger) number(s slot) int64 {
	least, most := s.bounds(math.MinInt64, math.MaxInt64)
	if s.Kind() == reflect.Int32 {
		least, most = s.bounds(math.MinInt32, math.MaxInt32)
	}
	n, err := strconv.ParseInt(f.familiar(s), 10, 64)
	if err != nil || f.wild() {
		n = pick(f.dice, least, most, -1, 0, 1, 2, 60, 65536)
	}
	return min(max(n, least), most)
}

func (f *forger) text(s slot) string {
	if values := s.enum(); values != nil {
		if familiar := f.familiar(s); slices.Contains(values, familiar) && !f.wild() {
			return familiar
		}
		return pick(f.dice, values...)
	}
	if familiar := f.familiar(s); familiar != "" && !f.wild() && f.patterns.admit(s, familiar) {
		return familiar
	}
	text := f.strange(s)
	for tries := 0; tries < 1000 && !f.patterns.admit(s, text); tries++ {
		text = f.strange(s)
	}
	return text
}

// familiar returns a value that a member of this name has had, or "".
func (f *forger) familiar(s slot) string {
	values := f.subject.lookUp(s.name)
	switch {
	case values != nil:
	case strings.HasPrefix(normalize(s.name), "resource"): // any kind can be tagged
		values = f.subject.identifiers()
	default:
		values = f.values.lookUp(s.name)
	}
	return pick(f.dice, values...)
}

func (f *forger) strange(s slot) string {
	switch f.IntN(7) {
	case 0, 1: // a real resource, most likely of the wrong kind
		return pick(f.dice, f.identifiers...)
	case 2:
		whole := []rune(pick(f.dice, f.familiar(s), pick(f.dice, f.identifiers...)))
		cut := f.IntN(len(whole) + 1)
		return pick(f.dice, string(whole[:cut]), string(whole[cut:]), string(whole)+"/x", strings.ToUpper(string(whole)))
	case 3:
		least, most := s.lengths()
		return strings.Repeat(pick(f.dice, "a", "9", "é", "/", "*"), pick(f.dice, least, min(most, maxLength)))
	case 4:
		re, _ := syntax.Parse(s.pattern(), syntax.Perl) // patterns.admit panics at a bad one
		return spell(f.dice, re)
	case 5:
		return pick(f.dice, f.values[pick(f.dice, sortedKeys(f.values)...)]...)
	default:
		return pick(f.dice,
			"", " ", "-", "/", ":", ",", "*", "(", `\`, "%s", "%", "<&>", "#{", "$9", "\x00", "\n", "😀", "true", "null",
			"0", "-1", "200-100", "1,,2", "99999999999999999999", "arn:", "arn:aws:::::", "arn:aws:iam::1:", "aws:", "{}", "[]",
			"0.0.0.0", "0.0.0.0/0", "255.255.255.255/32", "10.0.0.1/8", "::", "::/0", "::ffff:1.2.3.4/128", "fe80::1%eth0",
			"vpc-", "subnet-1", "sg-1", "i-1", "eipalloc-1", "http://", "https://[", "HTTP:0/",
		)
	}
}
