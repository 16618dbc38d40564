package examples_test

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v2"

	"math/rand/v2"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/emit/examples"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
	"github.com/kindgen/kindgen/internal/testkit/models"
)

// example returns the example for some parameters from spec.forProvider on, and its warnings. A rule of these tests
// takes a value whose JSON holds the rule's message.
func example(t *testing.T, s *model.Struct) (string, *diag.List) {
	t.Helper()
	_, k := models.Package()
	k.Parameters, k.Terraform = &model.Field{Type: &model.Type{Form: model.Object, Struct: models.Named("Disk", s)}}, &model.Terraform{}
	diags := &diag.List{}
	f, err := examples.Job(k, nil, "examples", "# Header.\n", func(rule model.Rule, _ *model.Type, value any) string {
		return map[bool]string{false: "it gives false"}[strings.Contains(model.Spell(value), rule.Message)]
	}, diags)()
	fixture.Must(t, err)
	top, parameters, _ := strings.Cut(string(f.Content), "  forProvider:\n")
	fixture.Equal(t, "the path and the top", f.Path+"\n"+top, "examples/disks.acme.example.com.yaml\n# Header.\n---\napiVersion: acme.example.com/v1\nkind: Disk\nmetadata:\n  name: example\nspec:\n")
	return parameters, diags
}

func TestAnExampleHasOnlyWhatIsRequired(t *testing.T) {
	t.Parallel()
	defaulted, mounts := models.Field("tier string required"), models.Field("mounts list(object) required", models.Field("path string"), models.Field("mode int"))
	defaulted.Default, mounts.Type.Keys, mounts.Type.MinItems = "ssd", []string{"path"}, 2
	got, _ := example(t, models.Struct(defaulted, mounts, models.Field("note string"), models.Field("labels map(bool) required"), models.Field("wait duration required")))
	fixture.Equal(t, "the example", got, "    labels:\n      key: false\n    mounts:\n    - path: example\n    - path: example2\n    wait: 1s\n")
}

func TestAnExampleTriesToPassTheRules(t *testing.T) {
	t.Parallel()
	s := models.Struct(models.Field("size int required"), models.Field("zone string"))
	s.Field("size").Rules = []model.Rule{{Text: "self > 40", Message: "41"}}
	s.Rules = []model.Rule{{Text: "self.zone == 'eu'", Message: `"zone":"eu"`, Names: []string{"zone"}}}
	got, diags := example(t, s)
	fixture.Equal(t, "the example", fmt.Sprint(got, len(diags.All)), "    size: 41\n    zone: eu\n0")

	s.Rules[0].Message = "nothing has this"
	_, diags = example(t, s)
	fixture.Contains(t, diags.All.Error(), "Example breaks a rule", "self.zone == 'eu'")
}

func TestAnExampleKeepsToTheLimits(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 0))
	patterns := []string{"", "^[A-Z]+$", `^\d+(px|em)?$`, "^a.*$", "-", `^[^a-z]*$`}
	for range 300 {
		f, least, more := models.Field("a string required"), random.Int64N(12), random.Int64N(5)
		f.Type.Limits = model.Limits{Pattern: patterns[random.IntN(len(patterns))], MinLength: least, MaxLength: new(least + more + 1)}
		if random.IntN(2) == 0 {
			f.Type = &model.Type{Form: model.Int, Limits: model.Limits{Minimum: new(float64(least - 8)), Maximum: new(float64(least - 8 + more))}}
		}
		text, _ := example(t, models.Struct(f))
		var got map[string]any
		fixture.Must(t, yaml.Unmarshal([]byte(text), &got))
		if n, ok := got["a"].(int); ok {
			got["a"] = int64(n)
		}
		if problem := f.Type.Problem(got["a"], text); problem != "" {
			t.Errorf("with %s: %s", model.Spell(f.Type.Limits), problem)
		}
	}
}
