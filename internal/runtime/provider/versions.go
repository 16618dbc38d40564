package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// isVersionsAnnotation reports whether an annotation is one of those that the conversion webhook writes anew whenever it
// converts an object.
func isVersionsAnnotation(key, _ string) bool {
	return strings.HasPrefix(key+".", "kindgen/other-versions.")
}

// UnconvertedField is a field that the spec of an object has only in another version. The API has the same type.
type UnconvertedField = struct {
	Version, Path string
	Terraform     []string
	Removed       bool
}

// An object has the condition Converted only while that is false.
const (
	converted xpv2.ConditionType = "Converted"

	reasonFieldsIgnored xpv2.ConditionReason = "FieldsIgnored"
	reasonValuesRefused xpv2.ConditionReason = "ValuesRefused"
)

// checkConverted says in a condition which fields of another version the provider cannot honour. It returns an error if the
// plugin still has one of them: to go on without the value would clear it, or leave it out of a new resource.
func (e *external) checkConverted() error {
	var ignored, refused []string
	if e.OlderVersions != nil {
		for _, f := range e.options.program.Unconverted(e.object) {
			if place := f.Path + " of " + f.Version; f.Removed && !e.isSettable(f.Terraform) {
				ignored = append(ignored, place)
			} else {
				refused = append(refused, place)
			}
		}
	}
	var sentences []string
	reason := reasonFieldsIgnored
	if refused != nil {
		reason = reasonValuesRefused
		sentences = append(sentences, fmt.Sprintf("%s cannot hold what is in %s, so the resource is neither created nor updated. Correct or remove that", e.Version, strings.Join(refused, ", ")))
	}
	if ignored != nil {
		sentences = append(sentences, "The Terraform provider no longer takes "+strings.Join(ignored, ", ")+", so that has no effect")
	}
	if sentences == nil {
		dropCondition(e.object, converted)
		return nil
	}
	e.object.SetConditions(xpv2.Condition{Type: converted, Status: corev1.ConditionFalse, Reason: reason, Message: strings.Join(sentences, ". "), LastTransitionTime: metav1.Now()})
	if refused == nil {
		return nil
	}
	return errors.New(sentences[0])
}

// isSettable reports whether the plugin has an argument with these names.
func (e *external) isSettable(names []string) bool {
	f := e.plugin.Field
	for _, name := range names {
		if f = f.Member(name); f == nil {
			return false
		}
	}
	return len(names) > 0 && f.Settable()
}

// withSchemaVersion returns the object in the newest version that was made from a version of the resource's schema, or else as
// it is. The plugin's upgrade call needs a state in the shape that it had then.
func (e *external) withSchemaVersion(version int64) (object, error) {
	for _, name := range slices.Backward(e.OlderVersions) {
		older := resource.MustCreateObject(e.gvk().GroupKind().WithVersion(name), e.kube.Scheme()).(object)
		if version != int64(e.object.GetTerraformSchemaVersion()) && version == int64(older.GetTerraformSchemaVersion()) {
			return older, e.kube.Scheme().Convert(e.object, older, nil)
		}
	}
	return e.object, nil
}

// mayLoseStatus reports whether the storage version might have no room for an object's status. What that cannot hold shares
// 256 KiB with spec and all other annotations, and takes more room there than in status.
func (e *external) mayLoseStatus() bool {
	const most = 32 << 10
	if e.OlderVersions == nil {
		return false
	}
	text, _ := json.Marshal(e.object) // it came from JSON
	return len(text) > most
}

// followVersionsAnnotations gives an object those that the server has answered with, so that they do not seem to have been
// changed here.
func followVersionsAnnotations(o, answer object) {
	annotations := maps.Clone(o.GetAnnotations())
	maps.DeleteFunc(annotations, isVersionsAnnotation)
	o.SetAnnotations(annotations)
	for key, text := range answer.GetAnnotations() {
		if isVersionsAnnotation(key, text) {
			meta.AddAnnotations(o, map[string]string{key: text})
		}
	}
}

// renewOwner has the Secrets of an object name it by its current version. The garbage collector cannot find an owner through
// a version that has been retired, and would never delete them.
func (e *external) renewOwner(ctx context.Context) error {
	if e.OlderVersions == nil || e.renewed {
		return nil
	}
	keys := []client.ObjectKey{connectionSecretKey(e.object)}
	if e.record.SecretNamespace != "" {
		keys = append(keys, e.stateSecretKey(e.object, e.record))
	}
	for _, key := range keys {
		if key.Name == "" {
			continue
		}
		secret, err := e.secret(ctx, dependency{key: key, output: true})
		if err == nil && e.renewsOwnerOf(secret, e.object) {
			err = e.kube.Update(ctx, secret)
		}
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("updating the owner of the Secret %s: %w", key, err)
		}
	}
	e.renewed = true
	return nil
}

// renewsOwnerOf gives the current version to a reference from a dependent to its owner, and reports whether it had another.
func (k Kind) renewsOwnerOf(dependent, owner metav1.Object) bool {
	owners, current := dependent.GetOwnerReferences(), k.gvk().GroupVersion().String()
	i := slices.IndexFunc(owners, func(r metav1.OwnerReference) bool { return r.UID == owner.GetUID() && r.APIVersion != current })
	if i >= 0 {
		owners[i].APIVersion = current
		dependent.SetOwnerReferences(owners)
	}
	return i >= 0
}
