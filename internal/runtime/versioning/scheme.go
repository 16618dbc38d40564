package versioning

import (
	"reflect"

	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"
)

// AddToScheme registers the conversions between all versions of each kind.
func (all Kinds) AddToScheme(scheme *runtime.Scheme) error {
	for _, k := range all {
		for from, a := range k.Versions {
			for to, b := range k.Versions {
				if from == to {
					continue
				}
				convert := func(in, out any, _ conversion.Scope) error { return k.convertTyped(in, out, from, to) }
				if err := scheme.AddGeneratedConversionFunc(reflect.New(a.Type).Interface(), reflect.New(b.Type).Interface(), convert); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (k *Kind) convertTyped(in, out any, from, to int) error {
	var o object
	if err := recode(in, &o); err != nil {
		return err
	}
	converted, err := k.convert(o, from, to, false)
	if err != nil {
		return err
	}
	reflect.ValueOf(out).Elem().SetZero()
	return recode(converted, out)
}
