// Package memo remembers what is costly to work out, for use from several goroutines.
package memo

import "sync"

// A Map works out each key's value once. Callers that want the same key wait; those that want another do not.
// The zero value is ready for use.
type Map[K comparable, V any] struct{ values sync.Map }

// Get returns a key's value, which compute supplies the first time.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}
