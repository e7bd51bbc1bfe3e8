// Package custom checks CustomResourceDefinitions, and custom resources against them or against local JSON Schemas.
//
// Register adds the check of CRDs to a Scheme. A Catalog is given the text of the CRDs that are around, and then
// checks resources:
//
//	catalog := custom.NewCatalog(nil)
//	catalog.Add("crds/pool.yaml", chunk, custom.Input)
//	hadSchema := catalog.Check(pass, "pool.yaml", written)
package custom

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kconv/kconv/internal/memo"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// DefinitionKind is the kind of a CRD. Text without this word holds none.
const DefinitionKind = "CustomResourceDefinition"

// An Origin says how a CRD came to be known.
type Origin uint8

// The origins. Of the CRDs in the input and in the repository, the nearest to a resource counts. One that was
// supplied takes its place, unless it is in the input, and so will be applied along with the resource.
const (
	Input Origin = iota
	Repository
	Supplied
)

// A Catalog holds CRDs as text, and parses and compiles what resources turn out to need, once.
// It is safe for concurrent use. Add every CRD before the first look-up.
type Catalog struct {
	schemas *SchemaFiles

	mutex sync.Mutex
	seed  maphash.Seed
	// texts lets the copies of a CRD share one parse.
	texts  map[uint64]*crdText
	places []placedText
	files  map[string]bool

	byGroup memo.Map[string, []placedText]
	byKind  memo.Map[apis.GroupKind, []placedText]
	nearest memo.Map[kindInPlace, *Definition]
	patched memo.Map[string, bool]
}

type crdText struct {
	text        []byte
	definitions func() []*Definition
}

type placedText struct {
	*crdText
	file   string
	line   int
	origin Origin
}

type kindInPlace struct {
	apis.GroupKind
	path string
}

// NewCatalog returns an empty catalog. The JSON Schemas, which may be nil, serve the kinds that have no CRD.
func NewCatalog(schemas *SchemaFiles) *Catalog {
	return &Catalog{schemas: schemas, seed: maphash.MakeSeed(), texts: map[uint64]*crdText{}, files: map[string]bool{}}
}

// Add takes a document that may hold a CRD or a List of them. Files are compared by name, so they must all be
// absolute or all be relative to one folder.
func (c *Catalog) Add(file string, chunk manifest.Chunk, origin Origin) {
	if !bytes.Contains(chunk.Text, []byte(DefinitionKind)) {
		return
	}
	hash := maphash.Bytes(c.seed, chunk.Text)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	text := c.texts[hash]
	if text == nil || !bytes.Equal(text.text, chunk.Text) {
		chunk.Text = bytes.Clone(chunk.Text) // a chunk would keep its whole file in memory
		text = &crdText{text: chunk.Text, definitions: sync.OnceValue(func() []*Definition { return parseDefinitions(chunk) })}
		c.texts[hash] = text
	}
	c.places = append(c.places, placedText{crdText: text, file: file, line: chunk.Line, origin: origin})
	c.files[file] = true
}

// Definition returns the CRD that counts for a kind in a file, or nil.
func (c *Catalog) Definition(kind apis.GroupKind, file string) *Definition {
	candidates := c.candidates(kind)
	if len(candidates) == 0 {
		return nil
	}
	c.mutex.Lock()
	holdsOne := c.files[file]
	c.mutex.Unlock()
	if !holdsOne {
		file = filepath.Dir(file) + string(filepath.Separator) // the files of a folder share an answer
	}
	return c.nearest.Get(kindInPlace{kind, file}, func() *Definition { return choose(candidates, kind, file) })
}

// ConvertsByWebhook reports whether a program converts between a CRD's versions, so that more than apiVersion may
// tell them apart. Generated CRDs often leave that to a kustomize patch, which counts wherever it is.
func (c *Catalog) ConvertsByWebhook(d *Definition) bool {
	return d.byWebhook || c.patched.Get(d.name, func() bool {
		return slices.ContainsFunc(holdingValue(holdingValue(c.all(), d.name), "Webhook"), func(text placedText) bool {
			return len(text.definitions()) == 0
		})
	})
}

func (c *Catalog) all() []placedText {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.places
}

// candidates returns the texts that could define a kind, judged without parsing them.
func (c *Catalog) candidates(kind apis.GroupKind) []placedText {
	return c.byKind.Get(kind, func() []placedText {
		inGroup := c.byGroup.Get(kind.Group, func() []placedText { return holdingValue(c.all(), kind.Group) })
		return holdingValue(inGroup, kind.Kind)
	})
}

func holdingValue(places []placedText, value string) []placedText {
	var found []placedText
	holds := map[*crdText]bool{}
	for _, place := range places {
		if _, known := holds[place.crdText]; !known {
			holds[place.crdText] = value != "" && holdsValue(place.text, []byte(value))
		}
		if holds[place.crdText] {
			found = append(found, place)
		}
	}
	return found
}

// holdsValue reports whether a word may be a whole value in the text, and is not only mentioned in descriptions.
func holdsValue(text, word []byte) bool {
	const padding = " \t\"'"
	for start := 0; ; {
		at := bytes.Index(text[start:], word)
		if at < 0 {
			return false
		}
		before := bytes.TrimRight(text[:start+at], padding)
		start += at + len(word)
		if after := bytes.TrimLeft(text[start:], padding); len(after) > 0 && !strings.ContainsRune("\r\n,}#", rune(after[0])) {
			continue
		}
		previous := before[bytes.LastIndexAny(before, " \n:")+1:]
		if len(previous) == 0 || previous[0] == '&' || previous[0] == '!' {
			return true
		}
	}
}

func choose(candidates []placedText, kind apis.GroupKind, file string) *Definition {
	type ranked struct {
		placedText
		up, down int
	}
	ranking := make([]ranked, len(candidates))
	for i, candidate := range candidates {
		up, down := distance(file, candidate.file)
		ranking[i] = ranked{candidate, up, down}
	}
	slices.SortFunc(ranking, func(a, b ranked) int {
		return cmp.Or(a.up-b.up, a.down-b.down, cmp.Compare(a.origin, b.origin), strings.Compare(a.file, b.file), a.line-b.line)
	})
	first := func(supplied bool) (*Definition, Origin) {
		for _, candidate := range ranking {
			if (candidate.origin == Supplied) != supplied {
				continue
			}
			for _, definition := range candidate.definitions() {
				if definition.GroupKind == kind {
					return definition, candidate.origin
				}
			}
		}
		return nil, Supplied
	}
	near, origin := first(false)
	if origin == Input {
		return near
	}
	supplied, _ := first(true)
	return cmp.Or(supplied, near)
}

// distance counts the steps up from one file, and then down to another.
func distance(from, to string) (up, down int) {
	a, b := strings.Split(filepath.ToSlash(from), "/"), strings.Split(filepath.ToSlash(to), "/")
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return len(a), len(b)
}
