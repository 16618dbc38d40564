package crd_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/kindgen/kindgen/internal/emit/crd"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
	"sigs.k8s.io/yaml"
)

// disk returns a package whose kind has only spec.forProvider, with these fields.
func disk(fields ...*model.Field) (*model.Package, *model.KindVersion) {
	p, k := models.Package()
	k.Parameters = models.Field("forProvider object", fields...)
	k.Root = models.Named("Disk", models.Struct(models.Field("spec object", k.Parameters)))
	k.Fields, k.Terraform = k.Parameters.Type.Struct, &model.Terraform{Name: "acme_disk"}
	return p, k
}

// write returns the one CRD of a package as JSON, and its report.
func write(t *testing.T, p *model.Package, limit int) (string, *crd.Report) {
	t.Helper()
	report := &crd.Report{}
	files, err := jobs.Run(t.Context(), []jobs.Job{crd.Job(p.Kinds[0].Kind, settings.Output{CRDs: "crds", MaxCRDBytes: limit}, "# Header.\n", report)})
	fixture.Must(t, err)
	if len(files) != 1 || files[0].Path != "crds/acme.example.com_disks.yaml" || !bytes.HasPrefix(files[0].Content, []byte("# Header.\n---\n")) {
		t.Fatalf("the files are %v", files)
	}
	text, err := yaml.YAMLToJSONStrict(files[0].Content)
	fixture.Must(t, err)
	return string(text), report
}

func TestSchemas(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"a bool required": `{"type":"boolean"}},"required":["a"]`,
		"a int32":         `{"format":"int32","maximum":2147483647,"minimum":-2147483648,"type":"integer"}}`,
		"a any":           `{"x-kubernetes-preserve-unknown-fields":true}}`,
		"a object":        `{"type":"object","x-kubernetes-preserve-unknown-fields":true}}`,
		"a set(string)":   `{"items":{"type":"string"},"type":"array","x-kubernetes-list-type":"set"}}`,
		"a map(number)":   `{"additionalProperties":{"type":"number"},"type":"object"}}`,
	} {
		p, _ := disk(models.Field(line))
		got, _ := write(t, p, 1<<20)
		fixture.Contains(t, got, `"forProvider":{"properties":{"a":`+want)
	}
}

func TestOneCRDHasEveryVersionAndStoresOne(t *testing.T) {
	t.Parallel()
	p, k := disk(models.Field("size int"))
	_, older := disk(models.Field("bytes int"))
	older.Kind, older.Version, k.Versions = k.Kind, "v1beta1", append(k.Versions, older)
	k.Storage = "v1beta1"
	text, _ := write(t, p, 1<<20)
	var got struct {
		Spec struct {
			Versions []struct {
				Name    string
				Storage bool
			}
		}
	}
	fixture.Must(t, json.Unmarshal([]byte(text), &got))
	fixture.Equal(t, "the versions", fmt.Sprint(got.Spec.Versions), "[{v1 false} {v1beta1 true}]")
	fixture.Contains(t, text, `"size":`, `"bytes":`)
}

func TestACRDFitsItsLimitOrIsAnError(t *testing.T) {
	t.Parallel()
	rule := models.Field("rule list(object)", models.Field("match object", models.Field("host string"), models.Field("port int32"), models.Field("paths list(string)")))
	rule.Description = "The rules."
	p, _ := disk(models.Field("name string"), rule)
	var outcomes []string
	for limit := 1 << 20; ; {
		text, report := write(t, p, limit)
		if report.All.HasErrors() {
			fixture.Contains(t, report.All[0].Detail, "heaviest path is rule.match.")
			break
		}
		if len(text) > limit || (len(report.All) == 0) != (outcomes == nil) {
			t.Fatalf("%d bytes for a limit of %d: %v", len(text), limit, report.All)
		}
		outcomes, limit = append(outcomes, fmt.Sprint(regexp.MustCompile(`\b(The rules|host|match)\b`).FindAllString(text, -1))), len(text)-1
	}
	fixture.Equal(t, "what each smaller CRD keeps", outcomes, []string{"[The rules match host]", "[match host]", "[match]", "[]"})
}
