package types

import (
	"reflect"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/jobs"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

// HelperJobs returns the jobs that render the methods which the key helpers asks for.
func HelperJobs(p *Package, helpers []settings.Helper, header string) (all []jobs.Job) {
	if slices.Contains(helpers, settings.Getters) {
		all = append(all, func() (model.File, error) {
			return gofile.Execute(p.Path+"/zz_generated.getters.go", header, "getters.go", gettersOf(p))
		})
	}
	if !slices.Contains(helpers, settings.Conditions) {
		return all
	}
	if file := conditionsOf(p); len(file.Lists) > 0 {
		all = append(all, job(p.Path+"/zz_generated.conditions.go", header, "conditionlists", file))
	}
	return all
}

// promoted holds the methods that the type of a kind has from what it embeds.
var promoted = sync.OnceValue(func() (names []string) {
	for method := range reflect.TypeFor[*metav1.PartialObjectMetadata]().Methods() {
		names = append(names, method.Name)
	}
	return names
})

// methodName returns a name for a helper of a struct. It yields to a field, whose name users have in their code already, and to
// the methods that make a kind an object.
func (d *Decl) methodName(name string) string {
	for d.Kind != nil && slices.Contains(promoted(), name) || slices.ContainsFunc(d.Members, func(m Member) bool { return m.Name == name }) {
		name += "_2"
	}
	return name
}
