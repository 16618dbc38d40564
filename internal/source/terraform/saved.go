package terraform

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kindgen/kindgen/internal/fieldpath"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/sdk"
	"github.com/kindgen/kindgen/internal/textfile"
)

// savedFormat is the version of a savedFile. Every later release must read this one.
const savedFormat = 1

// savedFile is all that a version of a kind was made from, but for its hints.
type savedFile struct {
	Format   int    `json:"format"`
	Resource string `json:"resource"`
	Version  string `json:"version"`
	// Provider is for people: the version of the provider that the schema is from, if that was pinned.
	Provider string        `json:"provider,omitempty"`
	Dialect  model.Dialect `json:"dialect,omitempty"`
	// Names holds the lines of a lock.
	Names []string `json:"names"`
	// Description and Documented are from the provider's docs. Documented is by the labels of the fields.
	Description string            `json:"description,omitempty"`
	Documented  map[string]string `json:"documented,omitempty"`
	Facts       *savedFacts       `json:"facts,omitempty"`
	// Schema is the resource's entry in a schema file.
	Schema json.RawMessage `json:"schema"`
}

type savedFacts struct {
	Wanted []settings.Fact      `json:"wanted"`
	Fields map[string]sdk.Facts `json:"fields"`
}

// OpenAsItIs reads the schema and the facts of a provider block, whichever version they are from.
func OpenAsItIs(p *settings.Provider) (*Schema, hcl.Diagnostics) {
	fresh := Refreshed{facts: map[string]*factsFile{}}
	if p.Go != nil {
		fresh.facts[p.Schema.Abs] = readFacts(p.Go.Facts.Abs)
	}
	return Open(p, fresh)
}

// Save returns the file for a version of one of the schema's resources, which has what the docs say of it. lock is the text of
// a lock with its names.
func (s *Schema) Save(r *model.Resource, version string, lock []byte) ([]byte, error) {
	f := savedFile{Format: savedFormat, Resource: r.Name, Version: version, Provider: s.provider.Version, Dialect: r.Dialect, Description: r.Description, Documented: map[string]string{}}
	f.Names = slices.DeleteFunc(strings.Split(string(lock), "\n"), func(line string) bool { return line == "" })
	eachField(r.Body, nil, func(label string, field *model.Field) {
		if field.Documented != "" {
			f.Documented[label] = field.Documented
		}
	})
	raw := s.dumped.Resources[r.Name]
	if r.Terraform.IsData() {
		raw = s.dumped.Data[r.Terraform.Name]
	} else if r.HasFacts {
		f.Facts = &savedFacts{s.block.Go.Wanted, maps.Clone(s.facts.Resources[r.Name])}
		maps.DeleteFunc(f.Facts.Fields, func(_ string, facts sdk.Facts) bool { return reflect.ValueOf(facts).IsZero() })
	}
	f.Schema = raw
	return f.bytes()
}

// SaveSchema returns the file for a version of a resource of which no more is known than a schema.
func SaveSchema(resource, version string, dialect model.Dialect, schema *tfjson.Schema) ([]byte, error) {
	raw, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	return savedFile{Format: savedFormat, Resource: resource, Version: version, Dialect: dialect, Names: []string{"format 1"}, Schema: raw}.bytes()
}

func (f savedFile) bytes() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	err := encoder.Encode(f)
	return text.Bytes(), err
}

func eachField(s *model.Struct, above []string, visit func(label string, f *model.Field)) {
	for _, f := range s.Fields {
		path := append(slices.Clip(above), f.Name)
		if visit(fieldpath.Label(path), f); f.Type.Leaf().Struct != nil {
			eachField(f.Type.Leaf().Struct, path, visit)
		}
	}
}

// ReadSaved gives a resource the fields that it had in a saved version, and returns the text of the lock with its names.
// Errors complete a sentence that starts with the file's name.
func ReadSaved(saved *settings.SavedVersion, r *model.Resource) (lock []byte, err error) {
	text := saved.Text
	if text == nil {
		if text, err = textfile.Read(saved.Abs, MaxMiB); err != nil {
			return nil, err
		}
	}
	if line, problem := textfile.CheckJSON(text); problem != "" {
		return nil, fmt.Errorf("%s, on line %d", problem, line)
	}
	var f savedFile
	switch err := json.Unmarshal(text, &f); {
	case f.Format > savedFormat:
		return nil, fmt.Errorf("has format %d, and this kindgen reads format %d. Upgrade kindgen", f.Format, savedFormat)
	case err != nil:
		return nil, fmt.Errorf("is damaged: %w", err)
	case f.Format < 1 || f.Schema == nil:
		return nil, errors.New("is not a file that kindgen promote wrote")
	case f.Resource != r.Name || f.Version != r.Version:
		return nil, fmt.Errorf("holds %s of %q, and not %s of %q", f.Version, f.Resource, r.Version, r.Name)
	}
	r.Terraform, r.Dialect = new(*r.Terraform), f.Dialect
	if err := fill(r, f.Schema); err != nil {
		return nil, fmt.Errorf("has an invalid schema: %w", err)
	}
	if r.Description, r.HasFacts = f.Description, f.Facts != nil; r.HasFacts {
		applyFacts(r.Body, "", f.Facts.Fields, f.Facts.Wanted)
	}
	eachField(r.Body, nil, func(label string, field *model.Field) { field.Documented = f.Documented[label] })
	return []byte(strings.Join(f.Names, "\n")), nil
}
