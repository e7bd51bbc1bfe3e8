package checkfile

import (
	"reflect"
	"strconv"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/kconv/kconv/pkg/manifest"
)

// valueOf shows a node to CEL without copying it. A placeholder or a faulty value is CEL's "unknown",
// so an expression that depends on one has no verdict.
func valueOf(n *manifest.Node) ref.Val {
	if n.Is(manifest.Unknown | manifest.Faulty) {
		return unknown()
	}
	switch n.Kind {
	case manifest.Map:
		return mapValue{n}
	case manifest.List:
		return types.NewDynamicList(adapter{}, n.Children)
	case manifest.String:
		return types.String(n.Text)
	case manifest.Int:
		return types.Int(n.Int())
	case manifest.Float:
		number, _ := strconv.ParseFloat(n.Text, 64) // the reader has checked it
		return types.Double(number)
	case manifest.Bool:
		return types.Bool(n.Bool())
	default:
		return types.NullValue
	}
}

func unknown() ref.Val { return types.NewUnknown(0, nil) }

// An adapter turns a list's items into values as they are asked for.
type adapter struct{}

func (adapter) NativeToValue(native any) ref.Val {
	if n, ok := native.(*manifest.Node); ok {
		return valueOf(n)
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

// A mapValue is a map as the server would keep it: without its null entries. A nil node is an empty map.
type mapValue struct{ node *manifest.Node }

func (m mapValue) Find(key ref.Val) (ref.Val, bool) {
	name, ok := key.(types.String)
	if !ok {
		return nil, false
	}
	if entry := m.node.Get(string(name)); entry.IsSet() {
		return valueOf(entry), true
	}
	if m.node.Is(manifest.Incomplete) {
		return unknown(), true
	}
	return nil, false
}

func (m mapValue) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return types.NewErr("no such key: %v", key)
}

func (m mapValue) Contains(key ref.Val) ref.Val {
	value, found := m.Find(key)
	if found && types.IsUnknown(value) {
		return value
	}
	return types.Bool(found)
}

func (m mapValue) keys() []string {
	var keys []string
	for _, entry := range m.node.Entries() {
		if entry.IsSet() {
			keys = append(keys, entry.Key)
		}
	}
	return keys
}

// Iterator yields the keys in the order written, so that a result never varies.
func (m mapValue) Iterator() traits.Iterator {
	return types.NewStringList(adapter{}, m.keys()).Iterator()
}

func (m mapValue) Size() ref.Val { return types.Int(len(m.keys())) }

func (mapValue) Type() ref.Type { return types.MapType }

// copied serves the rare operations that need the whole map.
func (m mapValue) copied() traits.Mapper {
	entries := map[ref.Val]ref.Val{}
	for _, entry := range m.node.Entries() {
		if entry.IsSet() {
			entries[types.String(entry.Key)] = valueOf(entry)
		}
	}
	return types.NewRefValMap(adapter{}, entries)
}

func (m mapValue) Equal(other ref.Val) ref.Val {
	if m.node.Holds(manifest.Unknown | manifest.Faulty) {
		return unknown()
	}
	return m.copied().Equal(other)
}

func (m mapValue) ConvertToNative(to reflect.Type) (any, error) {
	return m.copied().ConvertToNative(to)
}

func (m mapValue) ConvertToType(to ref.Type) ref.Val { return m.copied().ConvertToType(to) }

func (m mapValue) Value() any { return m.node }
