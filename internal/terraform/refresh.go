package terraform

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/lock"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Refreshed is what became of the schema files that were not those of their pins. Its maps are by path on disk.
type Refreshed struct {
	// Text holds the new schemas, and Files the same as they are to be written.
	Text   map[string][]byte
	Files  []model.File
	Failed map[string]bool
}

// Refresh dumps each pinned provider whose schema file is missing or came from another version, and records in next
// what each comes from. A file of which the old lock knows nothing is taken to be its pin's. It writes nothing.
func Refresh(ctx context.Context, s *settings.Settings, old, next *lock.Lock, diags *diag.List) Refreshed {
	r := Refreshed{Text: map[string][]byte{}, Failed: map[string]bool{}}
	paths := map[string]string{}
	for _, p := range s.Providers {
		if p.Pin == nil {
			continue
		}
		key, want := lock.SchemaKey{Provider: p.Name.Value, File: path.Clean(p.Schema.Name)}, lock.Origin{Source: settings.WithoutHost(p.Pin.Source), Version: p.Pin.Version}
		_, done := next.Schemas[key]
		next.Schemas[key] = want
		why := staleness(p, old.Schemas[key], want)
		if why == "" || done {
			continue
		}
		file := p.Schema.Abs
		switch {
		case diags.All.HasErrors():
			// A download is not worth its time in a run that has failed.
		case s.Frozen:
			diags.Stalef(&p.Pin.Range, "Schema out of date", "%s. Run kindgen generate, which dumps it again.", why)
		case p.Schema.Path == "":
			diags.Errorf(&p.Schema.Range, "Schema outside the module", "%s, and kindgen writes only inside the Go module. Move the file there.", why)
		default:
			text, err := refreshed(ctx, p, r.Text[file])
			if err == nil {
				r.Text[file], paths[p.Schema.Path] = text, file
				continue
			}
			diags.Errorf(&p.Pin.Range, "Cannot dump the schema", "%s, and %v", why, err)
		}
		r.Failed[file] = true
	}
	for name, file := range paths {
		r.Files = append(r.Files, model.File{Path: name, Content: stored(name, r.Text[file])})
	}
	return r
}

// staleness says why a provider's schema must be dumped again, or returns nothing.
func staleness(p *settings.Provider, recorded, want lock.Origin) string {
	if _, err := os.Stat(p.Schema.Abs); errors.Is(err, fs.ErrNotExist) {
		return p.Schema.Name + " does not exist"
	}
	if recorded == want || recorded == (lock.Origin{}) {
		return ""
	}
	return fmt.Sprintf("%s came from %s %s, not %s %s", p.Schema.Name, recorded.Source, recorded.Version, want.Source, want.Version)
}

// document is a schema file with nothing left out. Maps are written with their keys sorted.
type document struct {
	FormatVersion string         `json:"format_version"`
	Providers     map[string]any `json:"provider_schemas"`
}

func decodeDocument(text []byte) (d document, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&d)
	return d, err
}

// refreshed returns the schema file with the provider's part dumped anew, a value on each line so that it diffs well.
// The file's other providers stay; current is its text if this run has changed it already.
func refreshed(ctx context.Context, p *settings.Provider, current []byte) ([]byte, error) {
	dumped, err := runDump(ctx, p.Pin)
	if err != nil {
		return nil, err
	}
	fresh, err := decodeDocument(dumped)
	if err != nil || len(fresh.Providers) == 0 {
		return nil, fmt.Errorf("what was dumped is no schema: %.200q", dumped)
	}
	if current == nil {
		current, _ = textfile.Read(p.Schema.Abs, maxMiB) // a file that cannot be read has nothing to keep
	}
	if old, err := decodeDocument(current); err == nil {
		maps.DeleteFunc(old.Providers, func(address string, _ any) bool {
			return strings.HasSuffix("/"+settings.WithoutHost(address), "/"+settings.WithoutHost(p.Name.Value))
		})
		maps.Copy(fresh.Providers, old.Providers)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	err = encoder.Encode(fresh)
	return text.Bytes(), err
}

func stored(name string, text []byte) []byte {
	if path.Ext(name) != ".gz" {
		return text
	}
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(text) // a buffer takes everything
	_ = w.Close()
	return zipped.Bytes()
}
