// Package driver uses the helpers that TestHelpers generates.
package driver

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"example.com/demo/api/apis"
	pumps "example.com/demo/api/apis/acmeexample/v1"
	certs "example.com/demo/api/apis/certmanager/v1"
	gateway "example.com/demo/api/apis/gateway/v1"
)

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

// checkGetters compares each field of a struct, at any depth, with what its getter gives. It returns how many it compared.
func checkGetters(t *testing.T, v reflect.Value) (n int) {
	t.Helper()
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.Slice && v.Len() > 0:
		return checkGetters(t, v.Index(0))
	case v.Kind() != reflect.Struct || !strings.HasPrefix(v.Type().PkgPath(), "example.com/demo/"):
		return 0
	}
	for field, value := range v.Fields() {
		name := "Get" + field.Name
		if _, taken := v.Type().FieldByName(name); taken || name == "GetObjectKind" {
			name += "_2"
		}
		if field.Anonymous {
			continue
		}
		got := v.Addr().MethodByName(name).Call(nil)[0]
		if !reflect.Zero(v.Addr().Type()).MethodByName(name).Call(nil)[0].IsZero() {
			t.Errorf("%s of a nil %s is not zero", name, v.Type())
		}
		if want := reflect.Indirect(value); !want.IsValid() && !got.IsZero() || want.IsValid() && !reflect.DeepEqual(reflect.Indirect(got).Interface(), want.Interface()) {
			t.Errorf("%s of %s gives %v, not %v", name, v.Type(), got, value)
		}
		n += 1 + checkGetters(t, value)
	}
	return n
}

func TestEveryGetterGivesItsField(t *testing.T) {
	scheme, compared := runtime.NewScheme(), 0
	expect(t, "the error", apis.AddToScheme(scheme), nil)
	for _, goType := range scheme.AllKnownTypes() {
		if !strings.HasPrefix(goType.PkgPath(), "example.com/demo/") || strings.HasSuffix(goType.Name(), "List") {
			continue
		}
		for seed := range int64(5) {
			o := reflect.New(goType)
			randfill.NewWithSeed(seed).NilChance(0.2).NumElements(1, 1).Funcs(func(*runtime.RawExtension, randfill.Continue) {}).Fill(o.Interface())
			compared += checkGetters(t, o)
		}
	}
	expect(t, "whether enough was compared", compared > 1000, true)

	var issuer *certs.Issuer
	expect(t, "a name below nil", issuer.GetSpec().GetAcme().GetPrivateKeySecretRef().GetName(), "")
	held := &gateway.Gateway{}
	held.GetSpec().GatewayClassName = "set"
	expect(t, "a field that was set through a getter", held.Spec.GatewayClassName, "set")
}

// apimachinery's functions are the oracle for its own type.
func TestConditionsAreSetAsApimachineryDoes(t *testing.T) {
	var ours gateway.Gateway
	var theirs []metav1.Condition
	for i := range int64(300) {
		var pick [4]uint8
		randfill.NewWithSeed(i).NilChance(0).Fill(&pick)
		c := metav1.Condition{
			Type: []string{"Ready", "Synced"}[pick[0]%2], Status: []metav1.ConditionStatus{"True", "False"}[pick[1]%2], Reason: []string{"A", "B"}[pick[2]%2],
			LastTransitionTime: metav1.Unix(i+1, 0),
		}
		if pick[3]%5 == 0 {
			expect(t, "whether it was removed", ours.RemoveCondition(c.Type), meta.RemoveStatusCondition(&theirs, c.Type))
		} else {
			expect(t, "whether it changed", ours.SetCondition(c), meta.SetStatusCondition(&theirs, c))
		}
		for _, which := range []string{"Ready", "Synced"} {
			expect(t, "whether "+which+" is the same", reflect.DeepEqual(ours.FindCondition(which), meta.FindStatusCondition(theirs, which)), true)
			expect(t, "whether "+which+" is true", ours.IsConditionTrue(which), meta.IsStatusConditionTrue(theirs, which))
		}
	}
}

func TestAnOperatorsOwnConditions(t *testing.T) {
	var certificate certs.Certificate
	expect(t, "whether it changed", certificate.SetCondition(certs.CertificateCondition{Type: "Ready", Status: "True"}), true)
	expect(t, "whether it has a time", certificate.FindCondition("Ready").LastTransitionTime.IsZero(), false)
	expect(t, "whether it changed again", certificate.SetCondition(certs.CertificateCondition{Type: "Ready", Status: "True"}), false)

	var pump pumps.Pump
	pump.SetCondition(pumps.PumpStatusCondition{})
	pump.SetCondition(pumps.PumpStatusCondition{Type: new(pumps.PumpTypePrimed), Status: new("True")})
	expect(t, "whether it is primed", pump.IsConditionTrue(pumps.PumpTypePrimed), true)
	_, err := time.Parse(time.RFC3339, pump.FindCondition(pumps.PumpTypePrimed).GetLastTransitionTime())
	expect(t, "the error", err, nil)
	expect(t, "whether one that is not there was removed", pump.RemoveCondition(pumps.PumpTypeDry), false)
	expect(t, "whether it changed", pump.Status.SetCondition_2(pumps.PumpStatusCondition{Type: new(pumps.PumpTypePrimed)}), true)
	expect(t, "whether it is still primed", pump.IsConditionTrue(pumps.PumpTypePrimed), false)
}
