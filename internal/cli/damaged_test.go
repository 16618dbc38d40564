package cli_test

import (
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

func TestADamagedFileHidesNoBreakingChangeInAnother(t *testing.T) {
	t.Parallel()
	const types, crd = "apis/acme/v1alpha1/b_types.go", "config/crd/bases/acme.example.com_bs.yaml"
	name := Attr("name", "string", "optional")
	for title, c := range map[string]struct {
		damaged string
		isGone  bool
	}{
		"types": {damaged: types}, "CRD": {damaged: crd}, "doc": {damaged: "apis/acme/v1alpha1/doc.go"},
		"types of a kind that goes": {types, true}, "CRD of a kind that goes": {crd, true},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			config := func(limit string) string {
				return typesOnly + Provider() + "resource \"acme_a\" {\nfield \"name\" { max_length = " + limit + " }\n}\n"
			}
			p := New(t, config("30"), Schema(Resource("acme_a", name), Resource("acme_b", name)))
			p.Generate()
			p.Write(c.damaged, strings.Replace(p.Read(c.damaged), "\n", "\n<<<<<<< HEAD\n=======\n>>>>>>> other\n", 1))
			if p.Write("gen.hcl", config("20")); c.isGone {
				p.Write("schema.json", Schema(Resource("acme_a", name)))
			}
			strict := p.Run("generate", "--strict")
			if Contains(t, strict.Stderr, "maxLength was 30, is 20", c.damaged+", cannot be parsed"); strict.Code != 1 {
				t.Errorf("--strict exits with %d", strict.Code)
			}

			// Alone, the damage is no reason to fail.
			if p.Write("gen.hcl", config("30")); !c.isGone {
				Contains(t, p.Generate("--strict"), "cannot be parsed")
			}
		})
	}
}

func TestCheckSaysWhereOnlyLineEndsDiffer(t *testing.T) {
	t.Parallel()
	p := New(t, typesOnly+Provider(), Schema(disk))
	p.Generate()
	for name, added := range map[string]string{"gen.lock": "", "apis/acme/v1alpha1/disk_types.go": "", "apis/acme/v1alpha1/doc.go": "// An edit.\n"} {
		p.Write(name, strings.ReplaceAll(p.Read(name)+added, "\n", "\r\n"))
	}
	result := p.Run("check")
	if Contains(t, result.Stderr, "Note: in 2 files,", "only the line ends differ", "3 files changed"); result.Code != 3 {
		t.Errorf("check exits with %d", result.Code)
	}
}
