package manifest

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An Encoding is the way a file stores its text, as its byte order mark tells.
type Encoding uint8

// The encodings that kubectl reads.
const (
	UTF8 Encoding = iota
	UTF8BOM
	UTF16LE
	UTF16BE
)

const utf8BOM = "\xef\xbb\xbf"

// DecodeText returns the UTF-8 text of a stream, and the encoding in which to write it back.
func DecodeText(r io.Reader) (io.Reader, Encoding, error) {
	head := make([]byte, len(utf8BOM))
	n, err := io.ReadFull(r, head)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, UTF8, err
	}
	r = io.MultiReader(bytes.NewReader(head[:n]), r)
	e := encodingOf(head[:n])
	if e != UTF8 {
		r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	}
	return r, e, nil
}

// DecodeBytes is DecodeText for a file that is in memory.
func DecodeBytes(data []byte) ([]byte, Encoding, error) {
	e := encodingOf(data)
	if e == UTF8 {
		return data, e, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, e, err
}

func encodingOf(head []byte) Encoding {
	switch {
	case bytes.HasPrefix(head, []byte(utf8BOM)):
		return UTF8BOM
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return UTF16LE
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return UTF16BE
	}
	return UTF8
}

// NewWriter returns a writer that stores UTF-8 text in the encoding, byte order mark first. Close flushes it.
func (e Encoding) NewWriter(w io.Writer) io.WriteCloser {
	switch e {
	case UTF16LE:
		return transform.NewWriter(w, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder())
	case UTF16BE:
		return transform.NewWriter(w, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder())
	default:
		return &utf8Writer{w: w, markDue: e == UTF8BOM}
	}
}

// A utf8Writer passes bytes through as they are, where an encoder would replace the invalid ones.
type utf8Writer struct {
	w       io.Writer
	markDue bool
}

func (u *utf8Writer) Write(text []byte) (int, error) {
	if u.markDue {
		u.markDue = false
		if _, err := io.WriteString(u.w, utf8BOM); err != nil {
			return 0, err
		}
	}
	return u.w.Write(text)
}

func (*utf8Writer) Close() error { return nil }
