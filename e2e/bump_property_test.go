package e2e

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ktypes "k8s.io/apimachinery/pkg/types"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// growing is a field that gains members, values and words from one version to the next, and loses nothing.
type growing struct {
	// form is a scalar's type, or says how an object is nested.
	form, description    string
	required, deprecated bool
	values               []string
	members              map[string]*growing
}

// growingForms holds names that clash with each other and with what Crossplane adds. Each always has one form, since no
// struct can stand for two uses that gain members of one name and different types.
var growingForms = map[string]string{
	"a": "single", "b": "list", "a_b": "map", "init_parameters": "single", "a_init_parameters": "list", "a_observation": "single",
	"peer": "string", "peer_ref": "string", "with_peer_selector": "string", "lane_12": "string", "lane_1_2": "enum",
}

// newField returns a field that often equals another, so that many share a type.
func newField(random *rand.Rand, form string, depth int) *growing {
	switch form {
	case "string":
		return &growing{form: form}
	case "enum":
		return &growing{form: "string", values: []string{"on"}}
	}
	f := &growing{form: form, members: map[string]*growing{"size": {form: "number", required: true}}}
	if depth > 0 && random.IntN(2) == 0 {
		f.members["a"] = newField(random, growingForms["a"], depth-1)
	}
	return f
}

func (f *growing) grow(random *rand.Rand, depth, additions int) {
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		member := f.members[name]
		switch random.IntN(10) {
		case 0:
			member.description += "More. "
		case 1:
			member.required, member.deprecated = false, true
		case 2:
			if member.values != nil {
				member.values = append(member.values, pick(random, "On", "off", "init parameters")+strings.Repeat("!", len(member.values)))
			}
		}
		if member.members != nil {
			member.grow(random, depth-1, random.IntN(3)/2)
		}
	}
	for range additions {
		if name := pick(random, slices.Sorted(maps.Keys(growingForms))...); f.members[name] == nil && depth >= 0 {
			f.members[name] = newField(random, growingForms[name], depth)
		}
	}
}

func (f *growing) terraform() (members []Member) {
	for name, m := range f.members {
		flags := map[bool]string{true: "required", false: "optional"}[m.required] + map[bool]string{true: " deprecated"}[m.deprecated]
		if m.members == nil {
			members = append(members, Attr(name, m.form, flags).Described(m.description))
		} else {
			members = append(members, Block(name, m.form, 0, 0, m.terraform()...).Described(m.description))
		}
	}
	return members
}

// openAPI has no required field, since relaxing one of a CRD gives it another Go type.
func (f *growing) openAPI() object {
	if f.members == nil {
		s := object{"type": f.form, "description": f.description}
		if f.values != nil {
			s["enum"] = f.values
		}
		return s
	}
	properties := object{}
	for name, m := range f.members {
		properties[name] = m.openAPI()
	}
	s := object{"type": "object", "properties": properties}
	s = map[string]object{"single": s, "list": {"type": "array", "items": s}, "map": {"type": "object", "additionalProperties": s}}[f.form]
	s["description"] = f.description
	return s
}

// goAPI returns every name in the types' files, with the type that it has or is.
func goAPI(p Project) map[string]string {
	p.T.Helper()
	api := map[string]string{}
	for _, name := range p.Glob("apis/*/*/*_types.go") {
		file, err := parser.ParseFile(token.NewFileSet(), name, p.Read(name), parser.SkipObjectResolution)
		Must(p.T, err)
		for node := range ast.Preorder(file) {
			if constant, ok := node.(*ast.ValueSpec); ok {
				api[path.Dir(name)+" "+constant.Names[0].Name] = types.ExprString(constant.Type) + types.ExprString(constant.Values[0])
			} else if spec, ok := node.(*ast.TypeSpec); ok {
				for node := range ast.Preorder(spec) {
					if f, ok := node.(*ast.Field); ok {
						api[fmt.Sprint(path.Dir(name), " ", spec.Name, f.Names)+f.Tag.Value] = types.ExprString(f.Type)
					}
				}
			}
		}
	}
	return api
}

// A bump that removes and retypes nothing moves no Go name, is not called breaking, and can be applied over the last.
func TestRandomBumpsThatOnlyAdd(t *testing.T) {
	t.Parallel()
	module := newModule(t)
	for i, dir := range []string{"plain", "managed"} {
		random, p, group := rand.New(rand.NewPCG(seed(t), uint64(3+i))), module.Sub(dir), dir+"bumps"
		config := provider("acme", "schema.json", group, fmt.Sprintf("scope = %q", pick(random, "Namespaced", "Cluster"))) +
			"crds \"in\" { files = [\"in.json\"] }\n" + `output { generators = ["deepcopy", "applyconfiguration", "crds"] }` + "\n"
		if dir == "managed" {
			config += "crossplane {}\nnaming { singular_items = true }\n" + blocks("acme_*", []string{`field "**.peer" { reference = { resource = "acme_a", attribute = "size" } }`})
		}
		p.Write("gen.hcl", config)
		resources := map[string]*growing{}
		var oldAPI, oldTypes map[string]string
		for step, name := range []string{"a", "b", "a_b", "", "a_init_parameters", "", "a_a", ""} {
			if name != "" {
				resources[name] = newField(random, "single", 1)
			}
			var schema []Member
			for _, name := range slices.Sorted(maps.Keys(resources)) {
				resources[name].grow(random, 2, 3)
				schema = append(schema, Resource("acme_"+name, resources[name].terraform()...))
			}
			p.Write("schema.json", Schema(schema...))
			text, _ := crdWith(t, "in"+group+".example.com", "Thing", objectOf("spec", resources["a"].openAPI()), false)
			p.Write("in.json", text)
			if step > 0 {
				if changes := p.Diff(); slices.ContainsFunc(changes, func(c Change) bool { return c.Breaking }) {
					t.Fatalf("%s, step %d: %#v", dir, step, changes[0])
				}
			}
			p.Generate()
			Contains(t, p.Run("check").Stdout, "up to date")
			api := goAPI(p)
			_, types := p.Names(byJSONName)
			for _, pair := range [][2]map[string]string{{oldAPI, api}, {oldTypes, types}} {
				for at, was := range pair[0] {
					if pair[1][at] != was {
						t.Fatalf("%s, step %d: %s was %s, and is %q", dir, step, at, was, pair[1][at])
					}
				}
			}
			oldAPI, oldTypes = api, types
			for _, crd := range p.CRDs() {
				_, err := apiServer(t).CRDs().Patch(t.Context(), crd.Name, ktypes.ApplyPatchType, []byte(asJSON(crd)), metav1.PatchOptions{FieldManager: "test"})
				Must(t, err)
			}
			module.Commit()
		}
		Contains(t, p.Read("apis/"+group+"/v1alpha1/a_types.go"), "Only some uses of this type")
	}
	run(module, "go", "vet", "./plain/...", "./managed/apis/...", "./managed/client/...")
}
