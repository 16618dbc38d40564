package kubegen

import (
	"fmt"
	"path"
	"regexp"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindgen/kindgen/internal/gofile"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
)

const fakeClientset = "clientset/versioned/fake"

var (
	collectionField = regexp.MustCompile("(?m)^(\\w+ (?:\\[\\]|map\\[)\\S+ `json:\"[^\"]*),omitempty\"`$")
	informerGVR     = regexp.MustCompile(`(?m)^(\tgvr := .*Resource: )"[^"]*"}$`)
	newTracker      = regexp.MustCompile(`(?s)\to := (testing\.New(?:ObjectTracker\(.*?\)\)|FieldManagedObjectTracker\(.*?\n\t\)))\n`)
)

// mend corrects, in source that is not yet formatted, what the generators get wrong and have no setting for.
func (r *run) mend(which settings.Generator, file string, kind *model.Kind, source []byte) []byte {
	switch {
	case which == settings.ApplyConfiguration:
		// With omitempty, an explicit [] or {} would never reach the server.
		return collectionField.ReplaceAll(source, []byte("${1},omitzero\"`"))
	case which == settings.Informers && kind != nil:
		// The informer's name for metrics is the kind and an s.
		return informerGVR.ReplaceAll(source, fmt.Appendf(nil, "${1}%q}", kind.Plural))
	case file == path.Join(r.out.Client, fakeClientset, "clientset_generated.go") && len(r.wrongGuesses()) > 0:
		return newTracker.ReplaceAll(source, []byte("\to := withPlurals(${1})\n"))
	default:
		return source
	}
}

// wrongGuess is a kind whose plural is not the one that client-go's fake trackers derive from its name. Without help
// they would lose its seeded objects and refuse to create any.
type wrongGuess struct{ Group, Version, Plural, Guess string }

func (r *run) wrongGuesses() []wrongGuess {
	var wrong []wrongGuess
	for _, p := range r.packages {
		for _, k := range p.Kinds {
			if guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: k.Name}); guess.Resource != k.Plural {
				wrong = append(wrong, wrongGuess{p.Group, p.Version, k.Plural, guess.Resource})
			}
		}
	}
	return wrong
}

func (r *run) planPlurals() {
	if wrong := r.wrongGuesses(); len(wrong) > 0 {
		r.jobs = append(r.jobs, func() (model.File, error) {
			return gofile.Render(path.Join(r.out.Client, fakeClientset, "plurals.go"), r.header, "plurals", wrong)
		})
	}
}
