package relations

import (
	"encoding/binary"
)

// longRecord is the packed size past which unpacking at each use would cost more than the memory that it saves.
const longRecord = 4 << 10

// A codec packs values into bytes or, if unpacking, fills them in from a string. So each type lists its fields once.
type codec struct {
	unpacking bool
	out       []byte
	in        string
}

// pack fills in the record's packed form. The names become part of it, so that nothing else is held on to.
func (o *object) pack() {
	c := codec{out: append(append(make([]byte, 0, 256), o.namespace...), o.name...)}
	c.object(o)
	all, names := string(c.out), len(o.namespace)+len(o.name)
	o.namespace, o.name, o.packed = all[:len(o.namespace)], all[len(o.namespace):names], all[names:]
}

func (r *Record) unpack() *object {
	if r.unpacked != nil {
		return r.unpacked
	}
	o := &object{Record: r}
	(&codec{unpacking: true, in: r.packed}).object(o)
	if len(r.packed) > longRecord {
		r.unpacked = o
	}
	return o
}

func (c *codec) object(o *object) {
	c.site(&o.site)
	text(c, &o.template)
	c.flag(&o.open)
	list(c, &o.members, text)
	list(c, &o.needs, (*codec).need)
	optional(c, &o.pods, (*codec).pods)
	optional(c, &o.selection, (*codec).selection)
	text(c, &o.enforces.Level)
	number(c, &o.enforces.Release)
	text(c, &o.makes)
	c.flag(&o.headless)
}

func (c *codec) site(s *Site) {
	number(c, &s.Line)
	number(c, &s.Column)
	number(c, &s.EndColumn)
	number(c, &s.ExcerptIndent)
	text(c, &s.Excerpt)
	text(c, &s.Path)
}

func (c *codec) need(n *need) {
	text(c, &n.rule)
	number(c, &n.kind)
	text(c, &n.namespace)
	text(c, &n.name)
	text(c, &n.member)
	c.site(&n.site)
}

func (c *codec) pods(p *pods) {
	list(c, &p.labels, (*codec).label)
	c.flag(&p.unsure)
	number(c, &p.replicas)
	optional(c, &p.replicasSite, (*codec).site)
	optional(c, &p.recreates, (*codec).site)
	text(c, &p.digest)
	list(c, &p.sites, (*codec).site)
}

func (c *codec) selection(s *selection) {
	list(c, &s.selector.labels, (*codec).label)
	list(c, &s.selector.expressions, (*codec).expression)
	c.flag(&s.selector.widened)
	optional(c, &s.site, (*codec).site)
	list(c, &s.ports, (*codec).need)
	number(c, &s.minimum)
	c.flag(&s.isPercent)
	optional(c, &s.minimumSite, (*codec).site)
}

func (c *codec) label(l *label) {
	text(c, &l.key)
	text(c, &l.value)
}

func (c *codec) expression(e *expression) {
	text(c, &e.key)
	text(c, &e.operator)
	list(c, &e.values, text)
}

func (c *codec) flag(b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	number(c, &n)
	*b = n != 0
}

func number[T ~int | ~int32 | ~uint8](c *codec, n *T) {
	switch {
	case !c.unpacking:
		c.out = binary.AppendUvarint(c.out, uint64(*n))
	case c.in[0] < 0x80: // nearly all are one byte
		*n, c.in = T(c.in[0]), c.in[1:]
	default:
		value, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
		*n, c.in = T(value), c.in[size:]
	}
}

func text[T ~string](c *codec, s *T) {
	length := len(*s)
	if number(c, &length); c.unpacking {
		*s, c.in = T(c.in[:length]), c.in[length:]
	} else {
		c.out = append(c.out, *s...)
	}
}

func list[T any](c *codec, items *[]T, each func(*codec, *T)) {
	length := len(*items)
	if number(c, &length); c.unpacking && length > 0 {
		*items = make([]T, length)
	}
	for i := range *items {
		each(c, &(*items)[i])
	}
}

func optional[T any](c *codec, value **T, fields func(*codec, *T)) {
	present := *value != nil
	if c.flag(&present); !present {
		return
	}
	if c.unpacking {
		*value = new(T)
	}
	fields(c, *value)
}
