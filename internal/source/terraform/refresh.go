package terraform

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Refreshed is what became of the schema files that have a pin or a go_provider. Text and Failed are by path on disk.
type Refreshed struct {
	// Text holds the new schemas, and Files all that is to be written.
	Text   map[string][]byte
	Files  []model.File
	Failed map[string]bool
	// Provenances is for the next lock.
	Provenances model.Provenances
	facts       map[string]*factsFile
}

type refresher struct {
	Refreshed
	s        *settings.Settings
	recorded model.Provenances
	frozen   bool
	diags    *diag.List
	// written holds the new files by their paths in the module.
	written map[string][]byte
}

// Refresh makes each schema file anew that is missing or came from another version, or if it is frozen reports it.
// A file of which the lock has recorded nothing is taken to be its pin's. It writes nothing.
func Refresh(ctx context.Context, s *settings.Settings, recorded model.Provenances, frozen bool, diags *diag.List) Refreshed {
	r := &refresher{Refreshed{Text: map[string][]byte{}, Failed: map[string]bool{}, Provenances: model.Provenances{}, facts: map[string]*factsFile{}}, s, recorded, frozen, diags, map[string][]byte{}}
	for _, p := range s.Providers {
		switch {
		case p.Go != nil:
			r.fromGo(ctx, p)
		case p.Pin != nil:
			why := r.record(p, model.Provenance{Source: settings.WithoutHost(p.Pin.Source), Version: p.Pin.Version})
			r.renew(p, &p.Pin.Range, why, func() (err error) {
				r.Text[p.Schema.Abs], err = refreshed(ctx, p, r.Text[p.Schema.Abs])
				return err
			})
		}
	}
	for name, text := range r.written {
		r.Files = append(r.Files, model.File{Path: name, Content: textfile.Stored(name, text)})
	}
	return r.Refreshed
}

// record notes what a schema is to come from, and, the first time, says why it does not.
func (r *refresher) record(p *settings.Provider, want model.Provenance) string {
	key := model.SavedFile{Label: p.Name.Value, File: path.Clean(p.Schema.Name)}
	if _, done := r.Provenances[key]; done {
		return ""
	}
	r.Provenances[key] = want
	return staleness(p, r.recorded[key], want)
}

// renew has dump fill Text for a provider, if there is a reason why and the run may.
func (r *refresher) renew(p *settings.Provider, at *hcl.Range, why string, dump func() error) {
	switch {
	case why == "":
		return
	case r.diags.All.HasErrors():
		// A download is not worth its time in a run that has failed.
	case r.frozen:
		r.diags.Stalef(at, "Schema out of date", "%s. Run kindgen generate, which dumps it again.", why)
	case p.Schema.Path == "":
		r.diags.Errorf(&p.Schema.Range, "Schema outside the module", "%s, and kindgen writes only inside the Go module. Move the file there.", why)
	default:
		err := dump()
		if err == nil {
			r.written[p.Schema.Path] = r.Text[p.Schema.Abs]
			return
		}
		r.diags.Errorf(at, "Cannot dump the schema", "%s, and %v", why, err)
	}
	r.Failed[p.Schema.Abs] = true
}

// staleness says why a provider's schema must be dumped again, or returns nothing.
func staleness(p *settings.Provider, recorded, want model.Provenance) string {
	if _, err := os.Stat(p.Schema.Abs); errors.Is(err, fs.ErrNotExist) {
		return p.Schema.Name + " does not exist"
	}
	switch recorded {
	case want:
		return ""
	case model.Provenance{}:
		// A file that cannot be read is reported when its resources are, and not overwritten.
		if d, err := readDump(p.Schema.Abs, nil); err == nil && len(d.addressesOf(p.Name.Value)) == 0 {
			return fmt.Sprintf("%s does not have %s yet", p.Schema.Name, want.Source)
		}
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

// Dump returns a schema file for a pin.
func Dump(ctx context.Context, pin *settings.Pin) ([]byte, error) {
	return refreshed(ctx, &settings.Provider{Pin: pin}, []byte{})
}

// refreshed returns the schema file with the provider's part dumped anew.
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
		current, _ = textfile.Read(p.Schema.Abs, MaxMiB) // a file that cannot be read has nothing to keep
	}
	if old, err := decodeDocument(current); err == nil {
		maps.DeleteFunc(old.Providers, func(address string, _ any) bool {
			return strings.HasSuffix("/"+settings.WithoutHost(address), "/"+settings.WithoutHost(p.Name.Value))
		})
		maps.Copy(fresh.Providers, old.Providers)
	}
	return fresh.bytes()
}

// bytes returns the file with a value on each line, so that it diffs well.
func (d document) bytes() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	err := encoder.Encode(d)
	return text.Bytes(), err
}
