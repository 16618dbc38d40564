// Package terraform reads the output of `terraform providers schema -json` into the model.
package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/textfile"
)

// MaxMiB limits a schema file. The aws provider's has 19 MB.
const MaxMiB = 128

// dump is a schema file. Resources stay undecoded until they are selected.
type dump struct {
	FormatVersion string                   `json:"format_version"`
	Providers     map[string]*providerDump `json:"provider_schemas"`

	// These tell a plan or a state from a schema, which all have a format_version.
	PlannedValues    json.RawMessage `json:"planned_values"`
	TerraformVersion json.RawMessage `json:"terraform_version"`
}

type providerDump struct {
	address   string
	Settings  json.RawMessage            `json:"provider"`
	Resources map[string]json.RawMessage `json:"resource_schemas"`
	Data      map[string]json.RawMessage `json:"data_source_schemas"`
}

// dataLabels returns the labels of the data sources, sorted.
func (p *providerDump) dataLabels() (labels []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Data)) {
		labels = append(labels, string(model.DataMode)+name)
	}
	return labels
}

// readDump reads a schema file, or text in its place. Errors complete a sentence that starts with the file's name.
func readDump(path string, text []byte) (_ *dump, err error) {
	if text == nil {
		if text, err = textfile.Read(path, MaxMiB); err != nil {
			return nil, err
		}
	}
	switch trimmed := bytes.TrimSpace(text); {
	case len(trimmed) == 0:
		return nil, errors.New("is empty")
	case trimmed[0] != '{':
		return nil, fmt.Errorf("starts with %q, not with a JSON object; if there are log lines or other text above the JSON, remove them", firstLine(trimmed))
	}
	if line, problem := textfile.CheckJSON(text); problem != "" {
		return nil, fmt.Errorf("%s, on line %d", problem, line)
	}
	var d dump
	if err := json.Unmarshal(text, &d); err != nil {
		return nil, describeJSON(text, err)
	}
	switch {
	case d.Providers == nil && d.PlannedValues != nil:
		return nil, errors.New("is a Terraform plan, not a provider schema")
	case d.Providers == nil && d.TerraformVersion != nil:
		return nil, errors.New("is a Terraform state, not a provider schema")
	case d.FormatVersion == "":
		return nil, errors.New("has no format_version, so it is not a provider schema")
	case (&tfjson.ProviderSchemas{FormatVersion: d.FormatVersion}).Validate() != nil:
		return nil, fmt.Errorf("has format_version %q, and this kindgen reads %s", d.FormatVersion, tfjson.ProviderSchemasFormatVersionConstraints)
	case len(d.Providers) == 0:
		return nil, errors.New("has no provider_schemas, which is what a folder with no required_providers gives")
	}
	return &d, nil
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text[:min(len(text), 60)], []byte("\n"))
	return line
}

func describeJSON(text []byte, err error) error {
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("is not a provider schema: %s on line %d is a JSON %s", wrongType.Field, textfile.Line(text, wrongType.Offset), wrongType.Value)
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return fmt.Errorf("is not a provider schema: %w", err)
	}
	line := textfile.Line(text, syntax.Offset-1)
	switch message := syntax.Error(); {
	case strings.Contains(message, "unexpected end"), syntax.Offset >= int64(len(text)) && text[len(text)-1] == '\n':
		return fmt.Errorf("is truncated: the JSON ends early, on line %d", line)
	case strings.Contains(message, "after top-level value"):
		return fmt.Errorf("has more text on line %d, after its first JSON value; if there are log lines above or below the schema, remove them", line)
	default:
		return fmt.Errorf("is not valid JSON on line %d: %w", line, err)
	}
}

// addressesOf returns the addresses that are, or end in, name.
func (d *dump) addressesOf(name string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.Providers)), func(address string) bool {
		return !strings.HasSuffix(strings.ToLower("/"+address), strings.ToLower("/"+name))
	})
}

// provider returns the provider whose address is, or ends in, name, or else what to say after the file's name.
func (d *dump) provider(name string) (*providerDump, string) {
	switch found := d.addressesOf(name); len(found) {
	case 0:
		var labels []string
		addresses := slices.Sorted(maps.Keys(d.Providers))
		for _, address := range addresses {
			labels = append(labels, address[strings.LastIndex(address, "/")+1:])
		}
		return nil, fmt.Sprintf("has no provider %q; the label is the last part of one of its addresses, %q.%s", name, addresses, diag.DidYouMean(name, slices.Values(labels)))
	case 1:
		p := cmp.Or(d.Providers[found[0]], &providerDump{})
		p.address = found[0]
		return p, ""
	default:
		return nil, fmt.Sprintf("has several providers called %q, %q; write more of the address as the label, such as provider %q.", name, found, found[0])
	}
}

// Providers returns the resources of each provider in a schema file, or in text in its place, by the label for its block.
// For one with no resources it returns the labels of the data sources.
func Providers(path string, text []byte) (map[string][]string, error) {
	d, err := readDump(path, text)
	if err != nil {
		return nil, fmt.Errorf("%w. %s%s", err, howToDump, filepath.Base(path))
	}
	all := map[string][]string{}
	for address := range d.Providers {
		parts := strings.Split(address, "/")
		for i := range parts {
			label := strings.Join(parts[len(parts)-1-i:], "/")
			if p, _ := d.provider(label); p != nil {
				if all[label] = slices.Sorted(maps.Keys(p.Resources)); len(p.Resources) == 0 {
					all[label] = p.dataLabels()
				}
				break
			}
		}
	}
	return all, nil
}
