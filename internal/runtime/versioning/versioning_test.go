package versioning

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

// The kind here has only what the tests need of spec and status. The property tests in e2e use generated ones.
type (
	typed[Part any] struct {
		metav1.TypeMeta   `json:",inline"`
		metav1.ObjectMeta `json:"metadata,omitzero"`
		Spec              Part `json:"spec,omitzero"`
		Status            Part `json:"status,omitzero"`
	}
	first = typed[struct {
		Size    string `json:"size,omitempty"`
		Minutes int    `json:"minutes,omitempty"`
		Rules   []any  `json:"rules,omitempty"`
	}]
	second = typed[struct {
		Size    int    `json:"size,omitempty"`
		Seconds int    `json:"seconds,omitempty"`
		Rules   []any  `json:"rules,omitempty"`
		Note    string `json:"note,omitempty"`
	}]
	third struct{ second }
)

// disk returns the kind with two or three versions. In the first a rule has a note, which later ones lack.
func disk(versions int) *Kind {
	row := func(name, table string, types ...[]Form) Row {
		r := Row{Name: name, Table: table, Part: table == "part"}
		for i := range versions {
			if t := types[min(i, len(types)-1)]; t == nil {
				r.In = append(r.In, Place{})
			} else {
				r.In = append(r.In, Place{JSON: name, Type: t})
			}
		}
		return r
	}
	text, number, members := []Form{String}, []Form{Int}, []Form{Object}
	return &Kind{
		Group: "example.com", Name: "Disk", Storage: "v1",
		Versions: []Version{{"v1", reflect.TypeFor[first]()}, {"v2", reflect.TypeFor[second]()}, {"v3", reflect.TypeFor[third]()}}[:versions],
		Tables: []Table{
			{"Disk", []Row{row("spec", "part", members), row("status", "part", members)}},
			{"part", []Row{row("size", "", text, number), row("minutes", "", number, nil), row("seconds", "", nil, number), row("note", "", nil, text), row("rules", "rule", []Form{List, Object})}},
			{"rule", []Row{row("port", "", number), row("host", "", text), row("note", "", text, nil)}},
		},
	}
}

// in returns an object of a version with some members, in which single quotes stand for double ones.
func in(t *testing.T, version int, members string) object {
	t.Helper()
	o, ok := parse(strings.ReplaceAll(fmt.Sprintf("{'apiVersion': 'example.com/v%d', 'kind': 'Disk', 'metadata': {'name': 'a'}, %s}", version, members), "'", `"`))
	if !ok {
		t.Fatal(members)
	}
	return o.(object)
}

func via(t *testing.T, k *Kind, o object, version int) object {
	t.Helper()
	text, err := Kinds{k}.convertText([]byte(spell(o)), fmt.Sprint("example.com/v", version))
	fixture.Must(t, err)
	out, _ := parse(string(text))
	return out.(object)
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	fixture.Equal(t, "the value", strings.ReplaceAll(spell(got), `"`, "'"), want)
}

func annotate(o object, text, piece string) object {
	o["metadata"] = object{"name": "a", "annotations": object{annotationKey: text, piecePrefix + "a": piece}}
	return o
}

func TestFormat1(t *testing.T) {
	t.Parallel()
	const (
		head   = `{"format":1,"newest":"v2","versions":{"v1":{"fields":{`
		status = `"status":{"fields":{"minutes":{"if":"absent","was":5}}}}}}}`
		rules  = `{"items":[{"marks":"_lU3","memo":{"fields":{"note":{"if":"absent","was":"ssh"}}}}]}`
		size   = `{"if":"eQJpm-Qsio5","was":"007"}`
		older  = "'spec':{'rules':[{'note':'ssh','port':22}],'size':'007'},'status':{'minutes':5}"
	)
	whole := object{annotationKey: head + `"spec":{"fields":{"rules":` + rules + `,"size":` + size + `}},` + status}
	inPieces := object{
		annotationKey:                         head + status,
		"kindgen/other-versions.3c16a9175c6e": `{"version":"v1","path":["spec","rules"],"memo":` + rules + `}`,
		"kindgen/other-versions.e5f0a3fe589b": `{"version":"v1","path":["spec","size"],"memo":` + size + `}`,
	}
	for _, stored := range []object{whole, inPieces} {
		o := in(t, 2, "'spec': {'size': 7, 'rules': [{'port': 22}]}, 'status': {}")
		o["metadata"] = object{"annotations": stored}
		expect(t, bodyOf(via(t, disk(2), o, 1)), "{"+older+"}")
	}
	fixture.Equal(t, "the annotations", annotationsOf(via(t, disk(2), in(t, 1, older), 2)), inPieces)
}

// Server-side apply keeps those annotations of an object whose keys it would still have without the fields that are removed.
func TestAFieldGoesWithTheKeysThatOnlyItNeeds(t *testing.T) {
	t.Parallel()
	k := disk(2)
	o := via(t, k, in(t, 1, "'spec': {'size': '007', 'minutes': 5, 'rules': [{'note': 'a'}, {'note': 'b'}]}"), 2)
	pruned := via(t, k, in(t, 1, "'spec': {'size': '007', 'rules': [{'note': 'a'}, {}]}"), 2)
	maps.DeleteFunc(annotationsOf(o), func(key string, _ any) bool { return annotationsOf(pruned)[key] == nil })
	expect(t, via(t, k, o, 1)["spec"], "{'rules':[{'note':'a'},{'note':'b'}],'size':'007'}")
}

func TestWhatSeveralItemsShareDoesNotTellThemApart(t *testing.T) {
	t.Parallel()
	k := disk(2)
	for edit, want := range map[string]string{
		"[{'host':'b','port':1},{'host':'c','port':1}]":                       "[{'host':'b','note':'B','port':1},{'host':'c','port':1}]",
		"[{'host':'c','port':1},{'host':'b','port':1},{'host':'a','port':2}]": "[{'host':'c','port':1},{'host':'b','note':'B','port':1},{'host':'a','note':'A','port':2}]",
	} {
		o := via(t, k, in(t, 1, "'spec': {'rules': [{'host':'a','port':1,'note':'A'}, {'host':'b','port':1,'note':'B'}]}"), 2)
		o["spec"] = in(t, 2, "'spec': {'rules': "+edit+"}")["spec"]
		expect(t, via(t, k, o, 1)["spec"], "{'rules':"+want+"}")
	}
}

func TestWhatIsRememberedOfAnItemFollowsIt(t *testing.T) {
	t.Parallel()
	k := disk(2)
	for edit, want := range map[string]string{
		"[{'host':'b','port':2},{'host':'a','port':1}]":            "[{'host':'b','note':'B','port':2},{'host':'a','note':'A','port':1}]",
		"[{'host':'b','port':2}]":                                  "[{'host':'b','note':'B','port':2}]",
		"[{'host':'b','port':9}]":                                  "[{'host':'b','note':'B','port':9}]",
		"[{'port':3},{'host':'a','port':1},{'host':'b','port':9}]": "[{'port':3},{'host':'a','note':'A','port':1},{'host':'b','note':'B','port':9}]",
		"[{'host':'a','port':1},{'host':'c','port':3}]":            "[{'host':'a','note':'A','port':1},{'host':'c','note':'B','port':3}]",
		"[{'host':'c','port':3}]":                                  "[{'host':'c','port':3}]",
	} {
		o := via(t, k, in(t, 1, "'spec': {'rules': [{'host':'a','port':1,'note':'A'}, {'host':'b','port':2,'note':'B'}]}"), 2)
		o["spec"] = in(t, 2, "'spec': {'rules': "+edit+"}")["spec"]
		expect(t, via(t, k, o, 1)["spec"], "{'rules':"+want+"}")
	}
}

func TestAVersionThatIsAddedLaterGetsWhatTheOneBeforeHad(t *testing.T) {
	t.Parallel()
	stored := via(t, disk(2), in(t, 2, "'spec': {'note': 'kept'}"), 1)
	expect(t, via(t, disk(3), stored, 3)["spec"], "{'note':'kept'}")
}

func TestAnAnnotationCannotBreakAList(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"{", `{"format":2,"versions":7}`, `{"format":1,"newest":"v9","versions":{"v2":null,"v9":{}}}`,
		`{"format":1,"newest":"v2","versions":{"v2":{"fields":{"spec":{"fields":{"note":{"if":"absent","was":[7]},"rules":{"items":[{"marks":"x"}]}}}}}}}`,
		`{"format":1,"newest":"v2","versions":{"v2":{"fields":{"status":{"if":"absent","was":"text"}}}}}`,
	} {
		for _, piece := range []string{
			"", "{}", `{"version":"v2","path":["spec","rules"]}`, `{"version":"v2","path":["spec","note"],"memo":{"if":"absent","was":{}}}`,
		} {
			o := via(t, disk(2), annotate(in(t, 1, "'spec': {'size': '1'}"), text, piece), 2)
			expect(t, o, "{'apiVersion':'example.com/v2','kind':'Disk','metadata':{'name':'a'},'spec':{'size':1}}")
		}
	}
}

func TestWhatDoesNotFitTheAnnotation(t *testing.T) {
	t.Parallel()
	k, long := disk(2), strings.Repeat("x", annotationRoom)
	fits := long[:annotationRoom-200]
	expect(t, via(t, k, via(t, k, in(t, 2, "'spec': {'note': '"+fits+"'}"), 1), 2)["spec"], "{'note':'"+fits+"'}")
	expect(t, bodyOf(via(t, k, via(t, k, in(t, 2, "'spec': {'note': 'a'}, 'status': {'size': 1, 'note': '"+long+"'}"), 1), 2)), "{'spec':{'note':'a'},'status':{'size':1}}")

	_, err := Kinds{k}.convertText([]byte(spell(in(t, 2, "'spec': {'note': '"+long+"'}"))), "example.com/v1")
	fixture.Contains(t, fmt.Sprint(err), "Disk a: v1 cannot hold all of spec")

	// An object that is stored can be read, but what was read cannot take its place.
	read := via(t, k, in(t, 1, "'spec': {'size': '"+long+"'}"), 2)
	_, err = Kinds{k}.convertText([]byte(spell(read)), "example.com/v1")
	var o second
	fixture.Must(t, recode(read, &o))
	if losses := (Kinds{k}).Losses(&o); !errors.Is(err, errNotWhole) || len(losses) != 1 || losses[0].Removed {
		t.Errorf("writing it gives %v, and its losses are %v", err, losses)
	}
}

func TestSchemeAndLosses(t *testing.T) {
	t.Parallel()
	all, scheme := Kinds{disk(2)}, runtime.NewScheme()
	fixture.Must(t, all.AddToScheme(scheme))
	var older, back first
	var newer second
	fixture.Must(t, recode(in(t, 1, "'spec': {'size': 'large', 'rules': [{'port': 1, 'note': 'a'}]}, 'status': {'minutes': 5}"), &older))
	newer.Spec.Note = "left from before"
	fixture.Must(t, errors.Join(scheme.Convert(&older, &newer, nil), scheme.Convert(&newer, &back, nil)))
	fixture.Equal(t, "the object", back, older)
	fixture.Equal(t, "the losses", fmt.Sprint(all.Losses(&newer), all.Losses(&back)), "[{v1 spec.size [] false} {v1 spec.rules[0].note [note] true}] []")
}

func TestAUsersFunctionsTakeOver(t *testing.T) {
	t.Parallel()
	k := disk(3)
	Customize(Kinds{k}, func(in *first, out *second) error {
		if out.Spec.Seconds = 60 * in.Spec.Minutes; in.Name != "a" {
			return errors.New("it has another name")
		}
		return nil
	}, func(in *second, out *first) error {
		out.Spec.Minutes = in.Spec.Seconds / 60
		return nil
	})
	o := via(t, k, in(t, 1, "'spec': {'minutes': 2, 'size': '1'}"), 3)
	expect(t, o, "{'apiVersion':'example.com/v3','kind':'Disk','metadata':{'name':'a'},'spec':{'seconds':120,'size':1}}")
	o["spec"] = object{"seconds": 180, "note": "new"}
	stored := via(t, k, o, 1)
	expect(t, stored["spec"], "{'minutes':3}")
	stored["spec"] = object{"minutes": 4}
	expect(t, via(t, k, stored, 2)["spec"], "{'note':'new','seconds':240}")

	stored["metadata"] = object{"name": "b"}
	_, err := Kinds{k}.convertText([]byte(spell(stored)), "example.com/v2")
	fixture.Contains(t, fmt.Sprint(err), "Disk b: it has another name")

	defer func() { fixture.Contains(t, fmt.Sprint(recover()), "versions of one kind that follow each other") }()
	Customize(Kinds{k}, func(*first, *third) error { return nil }, func(*third, *first) error { return nil })
}

func TestTheWebhookAnswersWhatItCannotConvert(t *testing.T) {
	t.Parallel()
	review := func(to string, o object) string {
		return spell(object{"apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": object{"uid": "7", "desiredAPIVersion": to, "objects": []any{o}}})
	}
	for request, want := range map[string]string{
		"{}": "400 this takes a ConversionReview",
		review("example.com/v2", in(t, 1, "'spec': {}")): `"uid":"7","convertedObjects":[{"apiVersion":"example.com/v2"`,
		review("example.com/v9", in(t, 1, "'spec': {}")): `"status":"Failure","message":"this program cannot convert Disk to example.com/v9`,
		review("example.com/v1", in(t, 9, "'spec': {}")): `"status":"Failure","message":"this program cannot convert Disk of example.com/v9`,
		review("example.com/v1", nil):                    `"status":"Failure"`,
	} {
		answer := httptest.NewRecorder()
		Kinds{disk(2)}.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/convert", strings.NewReader(request)))
		fixture.Contains(t, fmt.Sprint(answer.Code, " ", answer.Body), want)
	}
}
