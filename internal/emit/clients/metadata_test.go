package clients

import (
	"testing"

	gotypes "github.com/kindgen/kindgen/internal/emit/types"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
)

func TestTheMethodsForMetadataAreThoseOfTheGenerator(t *testing.T) {
	t.Parallel()
	quick, plain := NewRenderer(), NewRenderer()
	plain.meta.once.Do(func() {})
	// A time names an import before the metadata does, and labels has the name of one of its members.
	for _, member := range []string{"size int", "since time", "labels string"} {
		p, k := models.Package()
		// Its Go name is not the kind's, and is a keyword in lower case.
		k.GoName, k.Root = "Type", models.Named("Type", models.Struct(models.Field(member)))
		k.Root.Fields[0].Description = "func (b *B" + ensureMeta
		packages := []*model.Package{p}
		api := API{
			Packages: packages, Describe: gotypes.NewDescriber(packages, "apis", "example.com/m/apis"), Module: settings.Module{Path: "example.com/m", Dir: t.TempDir()},
			Output: settings.Output{APIs: "apis", Client: "client", Generators: []settings.Generator{settings.ApplyConfiguration}},
		}
		text := func(r *Renderer) string {
			own := Part{Folder: p.Folder, File: "v1/type_types.go"}
			made, err := r.Render(t.Context(), api, func(part Part) bool { return part == own || part == Part{Folder: p.Folder} })
			fixture.Must(t, err)
			files := made[own]
			if len(files) != 1 {
				t.Fatalf("got %v", made)
			}
			return string(files[0].Content)
		}
		fixture.Equal(t, "the text with "+member, text(quick), text(plain))
		fixture.Contains(t, text(quick), "func (b *TypeApplyConfiguration) WithUID(")
	}
	fixture.Contains(t, quick.meta.setters, ") WithUID(")
	fixture.Contains(t, quick.meta.getters, ") GetName(")
}
