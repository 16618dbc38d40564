package plan

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestOnlyJSONTextIsRespelled(t *testing.T) {
	t.Parallel()
	const spaced, tight, other = "{\"b\": [1, 2],\n \"a\": \"\\u003c\"}", `{"a":"<","b":[1,2]}`, `{"a":"<","b":[2,1]}`
	resource := func(policy, plain string, rules ...string) cty.Value {
		var items []cty.Value
		for _, rule := range rules {
			items = append(items, cty.ObjectVal(map[string]cty.Value{"when": cty.StringVal(rule), "id": cty.UnknownVal(cty.String)}))
		}
		return cty.ObjectVal(map[string]cty.Value{"policy": cty.StringVal(policy), "plain": cty.StringVal(plain), "rules": cty.ListVal(items)})
	}
	f := &Field{JSONTexts: []string{"policy", "rules.when"}}
	for _, c := range [][3]cty.Value{
		{resource(tight, tight, other, tight), resource(spaced, spaced, spaced), resource(spaced, tight, other, spaced)},
		{resource(other, "", tight), resource(spaced, "", spaced+"}"), resource(other, "", tight)},
		{resource("9007199254740993", "", ""), resource(" 9007199254740992", "", " "), resource("9007199254740993", "", "")},
		{resource(tight, "", ""), cty.NullVal(resource("", "", "").Type()), resource(tight, "", "")},
	} {
		if got := f.Respell(c[0], c[1]); !got.RawEquals(c[2]) {
			t.Errorf("got %#v\nwant %#v", got, c[2])
		}
	}
}
