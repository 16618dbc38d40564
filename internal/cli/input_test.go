package cli_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func utf16(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	Must(t, err)
	return encoded
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	config := "# Größe\n" + Provider() + `output { generators = ["crds"] }
resource "acme_disk" {
  field "size" {
    description = <<-EOT
      Größe.
      In GiB.
    EOT
  }
}
`
	schema := Schema(disk)
	clean := New(t, config, schema)
	clean.Generate("--strict")
	same := func(name, config, schema string) {
		t.Run(name, func(t *testing.T) {
			p := New(t, config, schema)
			p.Generate("--strict")
			if changes := clean.Snapshot().Output().Changes(p.Snapshot().Output()); len(changes) > 0 {
				t.Errorf("%q", changes)
			}
		})
	}

	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	for name, save := range map[string]func(string) string{
		"CRLF":             crlf,
		"byte order mark":  func(s string) string { return "\ufeff" + s },
		"PowerShell":       func(s string) string { return utf16(t, unicode.LittleEndian, crlf(s)) },
		"big-endian":       func(s string) string { return utf16(t, unicode.BigEndian, s) },
		"gzip":             func(s string) string { return fixture.Gzip(t, s) },
		"gzipped UTF-16":   func(s string) string { return fixture.Gzip(t, utf16(t, unicode.LittleEndian, s)) },
		"no final newline": strings.TrimSpace,
	} {
		same(name, save(config), save(schema))
	}
	for name, edit := range map[string][2]string{
		"a newer minor":     {`"1.0"`, `"1.7"`},
		"unknown keys":      {`"required":true`, `"required":true,"novel":{"a":[1]}`},
		"several providers": {`"provider_schemas":{`, `"provider_schemas":{"example.com/acme/notacme":{"resource_schemas":{"x_y":{}}},`},
	} {
		if !strings.Contains(schema, edit[0]) {
			t.Fatalf("%s: the schema has no %s", name, edit[0])
		}
		same(name, config, strings.Replace(schema, edit[0], edit[1], 1))
	}
}

func TestAddressChangesOnlyTheSourceInTerraformJSON(t *testing.T) {
	t.Parallel()
	p := New(t, Provider(), Schema(disk))
	p.Generate()
	before := p.Snapshot().Output()
	p.Write("schema.json", strings.Replace(Schema(disk), "example.com/acme/acme", "example.org/acmecorp/acme", 1))
	p.Generate("--strict")
	if changes := before.Changes(p.Snapshot().Output()); strings.Join(changes, ", ") != "changed apis/acme/v1alpha1/zz_generated.terraform.go" {
		t.Errorf("%q", changes)
	}
}
