package view

import (
	"encoding/base64"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kconv/kconv/pkg/manifest"
)

// String views a string, an enum, a time or a duration.
type String struct{ Place }

// Get returns the string, or "".
func (s String) Get() string { return s.Raw().Str() }

// IsEmpty reports whether the server would see "". A value of another type is not empty.
func (s String) IsEmpty() bool {
	n := s.Raw()
	return !n.IsSet() || (n.Kind == manifest.String && n.Text == "")
}

// Set stores a value.
func (s String) Set(value string) { s.Put(manifest.NewString(value)) }

// Default defaults a pointer field: only if it is not set.
func (s String) Default(value string) {
	if !s.IsSet() {
		s.PutDefault(manifest.NewString(value))
	}
}

// DefaultIfEmpty defaults a plain field, where "" counts as not set.
func (s String) DefaultIfEmpty(value string) {
	if s.IsEmpty() {
		s.ForceDefault(manifest.NewString(value))
	}
}

// Int views an integer.
type Int struct{ Place }

// Get returns the integer, or 0.
func (i Int) Get() int64 { return i.Raw().Int() }

// IsZero reports whether the server would see 0. A value of another type is not zero.
func (i Int) IsZero() bool { return !i.IsSet() || (i.node.Kind == manifest.Int && i.node.Text == "0") }

// Set stores a value.
func (i Int) Set(value int64) { i.Put(manifest.NewInt(value)) }

// Default defaults a pointer field: only if it is not set.
func (i Int) Default(value int64) {
	if !i.IsSet() {
		i.PutDefault(manifest.NewInt(value))
	}
}

// DefaultIfZero defaults a plain field, where 0 counts as not set.
func (i Int) DefaultIfZero(value int64) {
	if i.IsZero() {
		i.ForceDefault(manifest.NewInt(value))
	}
}

// Bool views a boolean.
type Bool struct{ Place }

// Get returns the boolean, or false.
func (b Bool) Get() bool { return b.Raw().Bool() }

// IsFalse reports whether the value is an explicit false.
func (b Bool) IsFalse() bool { return b.IsSet() && b.node.Kind == manifest.Bool && !b.Get() }

// Set stores a value.
func (b Bool) Set(value bool) { b.Put(manifest.NewBool(value)) }

// Default defaults a pointer field: only if it is not set.
func (b Bool) Default(value bool) {
	if !b.IsSet() {
		b.PutDefault(manifest.NewBool(value))
	}
}

// Float views a number.
type Float struct{ Place }

// Get returns the number, or 0.
func (f Float) Get() float64 {
	if !f.IsSet() || f.node.Kind == manifest.String {
		return 0
	}
	value, _ := strconv.ParseFloat(f.node.Text, 64) // anything else reads as 0
	return value
}

// Bytes views base64 text.
type Bytes struct{ Place }

// Get returns the decoded bytes, or nil.
func (b Bytes) Get() []byte {
	if items := b.Raw().Items(); items != nil {
		// Go's JSON decoder also takes a list of numbers.
		data := make([]byte, len(items))
		for i, item := range items {
			data[i] = byte(item.Int())
		}
		return data
	}
	data, err := base64.StdEncoding.DecodeString(b.Raw().Str())
	if err != nil {
		return nil
	}
	return data
}

// IntOrString views a port or a percentage. When it is not set, it is the integer 0.
type IntOrString struct{ Place }

// IsString reports whether the value is a string.
func (v IntOrString) IsString() bool { return v.IsSet() && v.node.Kind == manifest.String }

// Int returns the integer, or 0.
func (v IntOrString) Int() int64 { return v.Raw().Int() }

// Str returns the string, or "".
func (v IntOrString) Str() string { return v.Raw().Str() }

// Quantity views an amount such as 500m or 2Gi.
type Quantity struct{ Place }

// Parse returns the quantity, or the reason that the value is none. When it is not set, it is zero.
func (q Quantity) Parse() (resource.Quantity, error) {
	if !q.IsSet() {
		return resource.Quantity{}, nil
	}
	return resource.ParseQuantity(strings.TrimSpace(q.node.Text))
}

// Get returns the quantity, or zero.
func (q Quantity) Get() resource.Quantity {
	if q.Raw().Is(manifest.Faulty | manifest.Unknown) {
		return resource.Quantity{}
	}
	quantity, _ := q.Parse() // a bad quantity reads as zero
	return quantity
}

// Any views free-form JSON.
type Any struct{ Place }
