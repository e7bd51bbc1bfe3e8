package view

import "iter"

// List views a list. A null item reads as its type's zero value, as it does on the server.
type List[T Typed] struct{ Place }

// Len returns the number of items.
func (l List[T]) Len() int { return len(l.Raw().Items()) }

// At returns an item.
func (l List[T]) At(index int) T { return T{Of(l.Raw().Items()[index])} }

// All yields each index and item.
func (l List[T]) All() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i, item := range l.Raw().Items() {
			if !yield(i, T{Of(item)}) {
				return
			}
		}
	}
}

// Values yields each item.
func (l List[T]) Values() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, item := range l.Raw().Items() {
			if !yield(T{Of(item)}) {
				return
			}
		}
	}
}

// Map views a map with free keys. A null entry is present, with its type's zero value.
type Map[T Typed] struct{ Place }

// Len returns the number of entries.
func (m Map[T]) Len() int { return len(m.Raw().Entries()) }

// Has reports whether the key is present.
func (m Map[T]) Has(key string) bool { return m.Raw().Get(key) != nil }

// At returns the entry under a key, present or not.
func (m Map[T]) At(key string) T { return T{m.Field(key)} }

// All yields each key and entry, in the order written.
func (m Map[T]) All() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, entry := range m.Raw().Entries() {
			if !yield(entry.Key, T{Of(entry)}) {
				return
			}
		}
	}
}

// Strings copies a list of strings.
func Strings(list List[String]) []string {
	values := make([]string, 0, list.Len())
	for item := range list.Values() {
		values = append(values, item.Get())
	}
	return values
}

// StringMap copies a map of strings.
func StringMap(m Map[String]) map[string]string {
	values := make(map[string]string, m.Len())
	for key, entry := range m.All() {
		values[key] = entry.Get()
	}
	return values
}
