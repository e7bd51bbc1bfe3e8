package relations

import (
	"reflect"
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

// A field that is added to an object, and not to its codec, would be lost without a word.
func TestPackingKeepsEveryField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var want object
		fill(t, reflect.ValueOf(&want).Elem())
		if rapid.Bool().Draw(t, "usual") {
			want.site.Excerpt, want.site.Path = "  name: "+want.name, "metadata.name"
		}
		want.Record = &Record{place: &place{}}
		want.pack()
		if got := want.unpack(); !reflect.DeepEqual(*got, want) || want.ownName() != want.name {
			t.Errorf("got %+v\nwant %+v", *got, want)
		}
	})
}

func fill(t *rapid.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			// Reflection sets an unexported field only through its address.
			if field := v.Field(i); field.Type() != reflect.TypeFor[*Record]() {
				fill(t, reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem())
			}
		}
	case reflect.Pointer:
		if rapid.Bool().Draw(t, "present") {
			v.Set(reflect.New(v.Type().Elem()))
			fill(t, v.Elem())
		}
	case reflect.Slice:
		for i := range rapid.IntRange(0, 2).Draw(t, "length") {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			fill(t, v.Index(i))
		}
	case reflect.String:
		v.SetString(rapid.String().Draw(t, "text"))
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, "flag"))
	case reflect.Uint8:
		v.SetUint(uint64(rapid.Uint8().Draw(t, "byte")))
	default:
		v.SetInt(int64(rapid.Int32().Draw(t, "number")))
	}
}
