package versioning

import (
	"encoding/json"
	"fmt"
	"net/http"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// maxReview bounds a request, which may hold all the objects of a List.
const maxReview = 256 << 20

// ServeHTTP answers an API server's ConversionReview.
func (all Kinds) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review apiextensionsv1.ConversionReview
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxReview)).Decode(&review); err != nil || review.Request == nil {
		http.Error(w, fmt.Sprintf("this takes a ConversionReview with a request, of at most %d MiB", maxReview>>20), http.StatusBadRequest)
		return
	}
	response := &apiextensionsv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, o := range review.Request.Objects {
		text, err := all.convertText(o.Raw, review.Request.DesiredAPIVersion)
		if err != nil {
			response.ConvertedObjects, response.Result = nil, metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
			break
		}
		response.ConvertedObjects = append(response.ConvertedObjects, runtime.RawExtension{Raw: text})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(apiextensionsv1.ConversionReview{TypeMeta: review.TypeMeta, Response: response}) // then no one is listening
}

func (all Kinds) convertText(text []byte, apiVersion string) ([]byte, error) {
	var o unstructured.Unstructured
	if err := kjson.Unmarshal(text, &o.Object); err != nil {
		return nil, err
	}
	k, from, err := all.named(o.GetAPIVersion(), o.GetKind())
	if err != nil {
		return nil, err
	}
	other, to, err := all.named(apiVersion, o.GetKind())
	if err != nil || other != k {
		return nil, fmt.Errorf("this program cannot convert %s to %s; it may be from another release than the CRD", k.Name, apiVersion)
	} else if from == to {
		return text, nil
	}
	// A review does not say what it is for. But every write ends in a conversion to the storage version.
	converted, err := k.convert(o.Object, from, to, k.Versions[to].Name != k.Storage)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", k.Name, o.GetName(), err)
	}
	return json.Marshal(converted)
}
