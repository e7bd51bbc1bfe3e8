package custom

import (
	"strconv"
	"strings"

	"github.com/kconv/kconv/pkg/apis/view"
)

// locate follows one of upstream's field paths, such as versions[0].properties[a.b].type, as far as it can.
// Keys are not escaped there, so the tree settles where one ends.
func locate(at view.Place, path string) view.Place {
	for path = strings.TrimPrefix(path, "."); path != ""; path = strings.TrimPrefix(path, ".") {
		inner, bracketed := strings.CutPrefix(path, "[")
		key := inner
		if end := strings.IndexAny(inner, ".["); !bracketed && end >= 0 {
			key = inner[:end]
		} else if bracketed {
			key, _, _ = strings.Cut(inner, "]")
		}
		if at.Raw().Get(key) == nil {
			for _, entry := range at.Raw().Entries() {
				if rest, ok := strings.CutPrefix(inner, entry.Key); ok && len(entry.Key) > len(key) && (rest == "" || strings.ContainsAny(rest[:1], ".[]")) {
					key = entry.Key
				}
			}
		}
		if items := at.Raw().Items(); items == nil {
			at = at.Field(key)
		} else if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(items) {
			at = view.Of(items[index])
		} else {
			return at
		}
		if path = inner[len(key):]; bracketed {
			path = strings.TrimPrefix(path, "]")
		}
	}
	return at
}
