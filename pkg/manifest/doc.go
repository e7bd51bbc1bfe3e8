// Package manifest reads manifests as kubectl does, keeps the place of every value, and edits their text.
//
// A Splitter cuts a stream into chunks, and Parse turns a chunk into a Document:
//
//	splitter := manifest.NewSplitter(reader)
//	for splitter.Next() {
//		doc, err := manifest.Parse(splitter.Chunk())
//		...
//	}
//
// To change a document, clone its Root, change the clone and pass it to Document.Rewrite.
package manifest

// Limits on one document. All are far above what an API server takes.
const (
	// MaxDocumentBytes bounds a document's text. It leaves room for a List exported from a large cluster.
	MaxDocumentBytes = 64 << 20
	// MaxMarks bounds the line breaks, commas, opening brackets and list dashes of a document. Counting those
	// is the only way to bound its values, and so the memory, before the parser has spent it.
	MaxMarks = 5_000_000
	// MaxDepth bounds the nesting of maps and lists.
	MaxDepth = 256
	// MaxAliasValues bounds the number of values that aliases expand to.
	MaxAliasValues = 250_000
)
