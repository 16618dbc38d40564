// Package textfile reads a file as people save it into UTF-8 text of bounded size.
package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrMissing is the error for a file that does not exist.
var ErrMissing = errors.New("does not exist")

// Read returns the text of the file, which may be gzipped and may start with a UTF-8 or UTF-16 byte order mark.
// Lines end in "\n". Text over limitMiB is refused as soon as that much has been read. Errors complete a sentence
// that starts with the file's name.
func Read(path string, limitMiB int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, describe(err)
	}
	defer f.Close()
	return From(f, limitMiB)
}

// From is Read for a file that is open already, such as one in an archive.
func From(f io.Reader, limitMiB int64) (_ []byte, err error) {
	buffered := bufio.NewReader(f)
	var r io.Reader = buffered
	if magic, _ := buffered.Peek(2); IsGzipped(magic) {
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, describe(err)
		}
	}
	limit := limitMiB << 20
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	switch {
	case err != nil:
		return nil, describe(err)
	case int64(len(text)) > limit:
		return nil, fmt.Errorf("holds more than %d MiB of text, which is the limit", limitMiB)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
	case bytes.IndexByte(text, '\r') < 0:
		return text, nil // ReplaceAll would copy it
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), nil
}

// IsGzipped reports whether a file that starts with some bytes is.
func IsGzipped(start []byte) bool { return bytes.HasPrefix(start, []byte("\x1f\x8b")) }

func describe(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ErrMissing
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("is a truncated gzip file")
	default:
		return fmt.Errorf("cannot be read: %w", err)
	}
}

// Line returns the number of the line that holds the byte at offset.
func Line(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), int64(len(text)))], []byte("\n"))
}

// Stored returns what a file of some name holds for a text: it is gzipped if the name ends in .gz.
func Stored(name string, text []byte) []byte {
	if !strings.HasSuffix(name, ".gz") {
		return text
	}
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(text) // a buffer takes everything
	_ = w.Close()
	return zipped.Bytes()
}

// Like returns text with the line ends and the encoding of a file that it is to be added to.
func Like(file, text []byte) []byte {
	if bytes.IndexByte(file, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(file, []byte(mark)) {
			text, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes(text) // UTF-16 has every character
		}
	}
	return text
}

// ByteOrderMark returns the one that a file starts with, if it has any.
func ByteOrderMark(file []byte) []byte {
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(file, []byte(mark)) {
			return []byte(mark)
		}
	}
	return nil
}
