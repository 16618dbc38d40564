package generator_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	. "github.com/kindgen/kindgen/internal/testkit"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

type members = map[string]Props

func described[T any]() Props { return SchemaOf(reflect.TypeFor[T](), true) }

func bare[T any]() Props { return SchemaOf(reflect.TypeFor[T](), false) }

func edited(s Props, path string, change func(*Props)) Props {
	Edit(&s, path, change)
	return s
}

func lacking(s Props, names ...string) Props {
	for _, name := range names {
		delete(s.Properties, name)
	}
	return s
}

func requiring(name string) func(*Props) {
	return func(s *Props) { s.Required = append(s.Required, name) }
}

func defaulting(json string) func(*Props) {
	return func(s *Props) { s.Default = &apiextensionsv1.JSON{Raw: []byte(json)} }
}

func ruled(rule string) func(*Props) {
	return func(s *Props) { s.XValidations = apiextensionsv1.ValidationRules{{Rule: rule}} }
}

// typedCRDs returns a project whose crds block has some more lines.
func typedCRDs(t *testing.T, lines, crds string) Project {
	t.Helper()
	p := New(t, typesOnly+"crds \"in\" {\nfiles = [\"in.yaml\"]\n"+lines+"\n}\n", "")
	p.Write("in.yaml", crds)
	return p
}

const knownTypes = "known_types = true"

func TestWhichObjectsAreKnownTypes(t *testing.T) {
	t.Parallel()
	text, number := Props{Type: "string"}, Props{Type: "integer", Format: "int32"}
	for name, c := range map[string]struct {
		field  string
		schema Props
		// want is a known type, or why explain says that it is none, or nothing if it is not even like one.
		want string
	}{
		"described":                  {"sidecar", described[corev1.Container](), "corev1.Container"},
		"large, with no description": {"sidecar", bare[corev1.Container](), "corev1.Container"},
		"older":                      {"sidecar", lacking(bare[corev1.Container](), "resizePolicy", "restartPolicy", "restartPolicyRules"), "corev1.Container"},
		"not the one inside it":      {"debugger", bare[corev1.EphemeralContainer](), "corev1.EphemeralContainer"},
		"older and small":            {"resources", lacking(bare[corev1.ResourceRequirements](), "claims"), "corev1.ResourceRequirements"},
		"told by its descriptions":   {"password", described[corev1.ConfigMapKeySelector](), "corev1.ConfigMapKeySelector"},
		"told by its field":          {"caConfigMapKeyRef", bare[corev1.SecretKeySelector](), "corev1.ConfigMapKeySelector"},
		"small, but so named":        {"imagePullSecrets", bare[corev1.LocalObjectReference](), "corev1.LocalObjectReference"},
		"of another group":           {"rollout", bare[appsv1.DeploymentStrategy](), ""},
		"of another group, named":    {"deploymentStrategy", bare[appsv1.DeploymentStrategy](), "appsv1.DeploymentStrategy"},
		"Kubernetes' own default":    {"port", edited(described[corev1.ContainerPort](), "protocol", defaulting(`"TCP"`)), "corev1.ContainerPort"},
		"required, and never empty": {
			"ref", edited(edited(described[corev1.LocalObjectReference](), "", requiring("name")), "name", func(s *Props) { s.MinLength = new(int64(1)) }), "corev1.LocalObjectReference",
		},
		"an integer that is kept small": {
			"port", edited(described[corev1.ContainerPort](), "hostPort", func(s *Props) { s.Format, s.Minimum, s.Maximum = "", new(0.0), new(65535.0) }), "corev1.ContainerPort",
		},

		"atomic":             {"password", edited(bare[corev1.SecretKeySelector](), "", func(s *Props) { s.XMapType = new("atomic") }), "corev1.SecretKeySelector"},
		"not only for roles": {"parameters", described[rbacv1.RoleRef](), "corev1.TypedLocalObjectReference"},

		"alike by chance":  {"ftp", bare[corev1.NFSVolumeSource](), ""},
		"only small":       {"owner", bare[corev1.LocalObjectReference](), ""},
		"a common pair":    {"options", ObjectOf(members{"name": text, "value": text}), ""},
		"a status":         {"status", ObjectOf(members{"phase": text, "message": text, "reason": text}), ""},
		"cut down":         {"env", ObjectOf(members{"name": text, "value": text}, "name"), "not corev1.EnvVar, because it lacks valueFrom"},
		"one more member":  {"sidecar", edited(bare[corev1.Container](), "ports.weight", func(s *Props) { *s = number }), "not corev1.Container, because ports.weight is not in the Go type"},
		"a wider integer":  {"port", edited(described[corev1.ContainerPort](), "hostPort", func(s *Props) { s.Format = "" }), "hostPort is int, which Go's int32 cannot always hold"},
		"unknown keys":     {"sidecar", edited(bare[corev1.Container](), "lifecycle", func(s *Props) { s.XPreserveUnknownFields = new(true) }), "lifecycle keeps unknown keys"},
		"null in a list":   {"sidecar", edited(bare[corev1.Container](), "args", func(s *Props) { s.Items.Schema.Nullable = true }), "args may hold null"},
		"required":         {"ref", edited(described[corev1.LocalObjectReference](), "", requiring("name")), "name is required and may be empty"},
		"false, with true": {"sidecar", edited(bare[corev1.Container](), "tty", defaulting("true")), "tty would get its default, true, when it is empty"},
		"another default":  {"port", edited(described[corev1.ContainerPort](), "protocol", defaulting(`"UDP"`)), `protocol would get its default, "UDP"`},
		"always written":   {"sidecar", lacking(bare[corev1.Container](), "resources"), "resources is not in the CRD, and Go always writes it"},
		"refused if empty": {"template", described[corev1.PodTemplateSpec](), "spec is optional, and Go would write an empty value"},
		"a rule":           {"variable", edited(described[corev1.EnvVar](), "", ruled("has(self.value) != has(self.valueFrom)")), `value is left out by Go when it is empty, which may matter to the rule "has(self.value) !=`},
		"immutable":        {"sidecar", edited(bare[corev1.Container](), "", ruled("self == oldSelf")), `the rule "self == oldSelf"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := typedCRDs(t, knownTypes, CRDOf("Pump", ObjectOf(members{c.field: c.schema})))
			p.Generate("--strict")
			field, _, _ := p.Kind(pumpKind).At("spec." + c.field)
			explained := strings.Split(p.Run("explain", "pumps.acme.example.com.spec."+c.field).Stdout, "\n")[3]
			switch isKnown := strings.Contains(field.Type, "."); {
			case c.want != "" && !strings.Contains(c.want, " "):
				fixture.Equal(t, "the type", field.Leaf(), c.want)
			case isKnown || c.want == "" && strings.Contains(explained, " not "):
				t.Errorf("it is taken for a known type: %s", explained)
			default:
				Contains(t, explained, c.want)
			}
		})
	}
}

func TestARuleAboveAKnownType(t *testing.T) {
	t.Parallel()
	for rule, want := range map[string]string{
		"has(self.a.variable)": "*corev1.EnvVar", "self.a.size == oldSelf.a.size": "*corev1.EnvVar", "has(oldSelf.a) == has(self.a)": "*corev1.EnvVar", "oldSelf.a.size.startsWith('x')": "*corev1.EnvVar",
		"has(self.a.variable.value)": "*PumpVariable", "self.a.variable == oldSelf.a.variable": "*PumpVariable", "self.a == oldSelf.a": "*PumpVariable", "self == oldSelf": "*PumpVariable",
	} {
		p := typedCRDs(t, knownTypes, CRDOf("Pump", edited(ObjectOf(members{"a": ObjectOf(members{"variable": described[corev1.EnvVar](), "size": {Type: "string"}})}), "", ruled(rule))))
		p.Generate("--strict")
		field, _, _ := p.Kind(pumpKind).At("spec.a.variable")
		fixture.Equal(t, "with "+rule, field.Type, want)
	}
}

func TestAHintKeepsAStruct(t *testing.T) {
	t.Parallel()
	for hint, want := range map[string]string{
		`field "spec.main" { go_name = "First" }`:                   "First *corev1.Container",
		`field "spec.main" { type_name = "Main" }`:                  "Main *Main",
		`field "spec.main.env.value" { go_name = "Text" }`:          "Main *PumpMain",
		`field "spec.main.env.value" { omit = true }`:               "Main *PumpMain",
		`field "spec.main.env.value" { type = any }`:                "Main *PumpMain",
		`field "spec.main" { go_type = "example.com/x/y.Sidecar" }`: "Main *y.Sidecar",
	} {
		p := typedCRDs(t, knownTypes, CRDOf("Pump", ObjectOf(members{"main": bare[corev1.Container]()})))
		p.Write("gen.hcl", p.Read("gen.hcl")+"resource \"pumps.acme.example.com\" {\n"+hint+"\n}\n")
		p.Generate()
		p.Kind(pumpKind).ExpectGo(map[string]string{"spec.main": want})
	}
}

func TestKnownTypesAcrossBumps(t *testing.T) {
	t.Parallel()
	withExtra := func() Props { return edited(bare[corev1.Container](), "weight", func(s *Props) { s.Type = "string" }) }
	crd := func(main, side, owner Props) string {
		return CRDOf("Pump", ObjectOf(members{"main": main, "side": side, "owner": owner}))
	}
	p := typedCRDs(t, "", crd(bare[corev1.Container](), withExtra(), described[corev1.LocalObjectReference]()))
	p.Generate("--strict")
	expect := func(main, side, owner string) {
		t.Helper()
		p.Kind(pumpKind).ExpectGo(map[string]string{"spec.main": "Main *" + main, "spec.side": "Side *" + side, "spec.owner": "Owner *" + owner})
		if r := p.Run("check"); r.Code != 0 {
			t.Errorf("a second run differs:\n%s%s", r.Stdout, r.Stderr)
		}
	}
	expect("PumpMain", "PumpSide", "PumpOwner")

	// The key overrides the lock, as any edit of gen.hcl does.
	off := p.Read("gen.hcl")
	p.Write("gen.hcl", strings.Replace(off, "files", knownTypes+"\nfiles", 1))
	p.Generate()
	expect("corev1.Container", "PumpSide", "corev1.LocalObjectReference")
	Contains(t, p.Read("gen.lock"), "with known_types", "known main k8s.io/api/core/v1.Container")
	p.Commit()

	// A bump ends one match, would start another, and takes away all that told the third.
	p.Write("in.yaml", crd(withExtra(), bare[corev1.Container](), bare[corev1.LocalObjectReference]()))
	if !slices.ContainsFunc(p.Diff(), func(c Change) bool {
		return c.Path == "spec.main" && c.Breaking && strings.Contains(c.Detail, "Main *corev1.Container became Main *Pump")
	}) {
		t.Errorf("the end of the match is not breaking in %v", p.Diff())
	}
	Contains(t, p.Generate(), `"spec.main" in version v1 of pumps.acme.example.com can no longer be a k8s.io/api/core/v1.Container, because weight is not in the Go type`)
	expect("PumpMain", "PumpSide", "corev1.LocalObjectReference")
	p.Generate("--strict")
	Contains(t, p.Run("explain", "pumps.acme.example.com.spec.side").Stdout, "not corev1.Container, because gen.lock has this type")

	p.Write("gen.hcl", off)
	p.Generate()
	expect("PumpMain", "PumpSide", "PumpOwner")
}
