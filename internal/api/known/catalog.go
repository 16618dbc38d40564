package known

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindgen/kindgen/internal/model"
)

// roots holds the kinds whose parts operators put in their CRDs. client-go has a builder for every struct that they reach.
//
// The types are read by reflection. Under go tool, kindgen is built with the k8s.io/api of the user's go.mod, so they are the
// very ones that the generated code will have.
var roots = []reflect.Type{
	reflect.TypeFor[corev1.Pod](), reflect.TypeFor[corev1.Service](), reflect.TypeFor[corev1.ServiceAccount](), reflect.TypeFor[corev1.Node](),
	reflect.TypeFor[corev1.PersistentVolume](), reflect.TypeFor[corev1.PersistentVolumeClaim](), reflect.TypeFor[corev1.LimitRange](), reflect.TypeFor[corev1.ResourceQuota](),
	reflect.TypeFor[appsv1.Deployment](), reflect.TypeFor[appsv1.StatefulSet](), reflect.TypeFor[appsv1.DaemonSet](), reflect.TypeFor[batchv1.CronJob](), reflect.TypeFor[batchv1.Job](),
	reflect.TypeFor[networkingv1.Ingress](), reflect.TypeFor[networkingv1.NetworkPolicy](), reflect.TypeFor[policyv1.PodDisruptionBudget](),
	reflect.TypeFor[autoscalingv2.HorizontalPodAutoscaler](), reflect.TypeFor[rbacv1.ClusterRole](), reflect.TypeFor[rbacv1.RoleBinding](),
}

// encoded holds the structs that encode themselves, with the form of their JSON.
var encoded = map[reflect.Type]model.Form{
	reflect.TypeFor[metav1.Time](): model.Time, reflect.TypeFor[resource.Quantity](): model.Quantity,
	reflect.TypeFor[intstr.IntOrString](): model.IntOrString, reflect.TypeFor[metav1.FieldsV1](): model.Any,
}

// goStruct is a struct of Kubernetes' API.
type goStruct struct {
	model.GoType
	// members holds its fields, and those of the structs that it embeds, by their names in JSON. names is those, sorted.
	members map[string]*member
	names   []string
	// heldIn holds the JSON names of the fields that have this type.
	heldIn []string
}

// member is a field of a goStruct.
type member struct {
	// id is the struct that declares it and its name in JSON, as in Container.name.
	id     string
	goType reflect.Type
	// omitted says that Go leaves it out when it is empty.
	omitted bool
	// summary holds the words that its description starts with.
	summary map[string]bool
}

type catalog struct {
	structs map[reflect.Type]*goStruct
	// having holds, by the name of a member, the structs that an object may be taken for.
	having map[string][]*goStruct
}

var theCatalog = sync.OnceValue(func() *catalog {
	c := &catalog{structs: map[reflect.Type]*goStruct{}, having: map[string][]*goStruct{}}
	for _, root := range roots {
		c.add(root)
	}
	return c
})

// leafOf opens pointers, slices and maps.
func leafOf(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t
}

func (c *catalog) add(t reflect.Type) *goStruct {
	if s := c.structs[t]; s != nil {
		return s
	}
	builders := path.Join("k8s.io/client-go/applyconfigurations", path.Base(path.Dir(t.PkgPath())), path.Base(t.PkgPath()))
	s := &goStruct{GoType: model.GoType{Import: t.PkgPath(), Name: t.Name(), Builders: builders}, members: map[string]*member{}}
	c.structs[t] = s
	var docs map[string]string
	if documented, ok := reflect.TypeAssert[interface{ SwaggerDoc() map[string]string }](reflect.Zero(t)); ok {
		docs = documented.SwaggerDoc()
	}
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" {
			for name, m := range c.add(f.Type).members {
				s.members[name], s.names = m, append(s.names, name)
			}
			continue
		}
		omitted := strings.Contains(options, "omitzero") || strings.Contains(options, "omitempty") && f.Type.Kind() != reflect.Struct
		s.members[name], s.names = &member{id: t.Name() + "." + name, goType: f.Type, omitted: omitted, summary: summary(docs[name])}, append(s.names, name)
		if leaf := leafOf(f.Type); leaf.Kind() == reflect.Struct && encoded[leaf] == "" {
			held := c.add(leaf)
			held.heldIn = append(held.heldIn, name)
		}
	}
	slices.SortFunc(s.names, cmp.Compare)
	// Every kind has a type of condition of its own, and an operator's is none of those.
	if !strings.HasSuffix(s.Name, "Condition") && t != reflect.TypeFor[metav1.TypeMeta]() {
		for _, name := range s.names {
			c.having[name] = append(c.having[name], s)
		}
	}
	return s
}

// Types returns every type that an object can be given, sorted.
func Types() (all []model.GoType) {
	for _, structs := range theCatalog().having {
		for _, s := range structs {
			all = append(all, s.GoType)
		}
	}
	slices.SortFunc(all, func(a, b model.GoType) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(all)
}
