package roundtrip

import (
	"encoding/json"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

// Recode reads objects from standard input into their Go types, and prints each as a typed client would write it.
func Recode(addToScheme ...func(*runtime.Scheme) error) error {
	scheme := runtime.NewScheme()
	if err := new(runtime.NewSchemeBuilder(addToScheme...)).AddToScheme(scheme); err != nil {
		return err
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); in.More(); {
		var text json.RawMessage
		if err := in.Decode(&text); err != nil {
			return err
		}
		object, _, err := decoder.Decode(text, nil, nil)
		if err != nil {
			return fmt.Errorf("%s: %w", text, err)
		}
		if err := out.Encode(object); err != nil {
			return err
		}
	}
	return nil
}
