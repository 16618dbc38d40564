package terraform

import (
	"slices"
	"strings"
)

// writer turns spec into Terraform's values. Without a secretReader it leaves the secret ones out.
type writer struct {
	*secretReader
	// templates says that Terraform will read strings and keys as templates, as it does in a .tf.json file.
	templates bool
	// hide, if set, returns what stands for a secret text, and secretly says that the text now is one.
	hide     func(string) string
	secretly bool
	// skipsUnnamed takes a reference to a Secret with no name for one that is not set, as upjet's Go types write it so.
	skipsUnnamed bool
}

var escaper = strings.NewReplacer("${", "$${", "%{", "%%{")

func (w writer) text(s string) string {
	switch {
	case w.secretly && w.hide != nil:
		return w.hide(s)
	case w.templates:
		return escaper.Replace(s)
	default:
		return s
	}
}

var anyJSON = &step{op: Any}

func (w writer) value(s *step, value any) (any, error) {
	switch {
	case value == nil, s.isSecret() && (w.secretReader == nil || w.skipsUnnamed && isUnnamed(value)):
		return nil, nil
	case s.table != nil:
		return w.object(s.table, value)
	}
	switch s.op {
	case RawList:
		if lone, ok := value.(object); ok {
			value = []any{lone}
		}
		return eachItem(s.next, value, w.value)
	case List:
		return eachItem(s.next, value, w.value)
	case Map:
		return eachValue(s.next, value, w.text, w.value)
	case Labels:
		return eachValue(s.next, value, same, w.value)
	case InList:
		return wrapped(s.next, value, w.value)
	case OnlyItem:
		return single(s.next, value, w.value)
	case Raw:
		return w.value(s.next, value)
	case JSONText:
		return w.jsonText(s.next, value)
	case SecretKey:
		return w.secret(s.next, value)
	case SecretData:
		return w.secrets(s.next, value)
	case Any:
		return w.any(value)
	default:
		scalar, err := writeScalar(s, value)
		if text, ok := scalar.(string); ok {
			return w.text(text), err
		}
		return scalar, err
	}
}

func (w writer) any(value any) (any, error) {
	switch v := value.(type) {
	case string:
		return w.text(v), nil
	case []any:
		return eachItem(anyJSON, v, w.value)
	case object:
		return eachValue(anyJSON, v, w.text, w.value)
	default:
		return value, nil
	}
}

func (w writer) jsonText(s *step, value any) (any, error) {
	held, err := writer{secretReader: w.secretReader, skipsUnnamed: w.skipsUnnamed}.value(s, value)
	if err != nil {
		return nil, err
	}
	text, err := encode(held, "")
	w.secretly = s.holdsSecret()
	return w.text(strings.TrimSuffix(string(text), "\n")), err
}

func (w writer) object(t *table, value any) (any, error) {
	members, ok := value.(object)
	if !ok {
		return nil, mismatch(value, "an object")
	}
	key := w.text
	if t.Block {
		key = same
	}
	out := make(object, len(members))
	for _, r := range t.rows {
		var member any
		if r.step != nil {
			var err error
			if member, err = w.value(r.step, members[r.JSON]); err != nil {
				return nil, r.wrap(err)
			}
		}
		if member != nil || t.Whole {
			out[key(r.Name)] = member
		}
	}
	if t.Open {
		for name, member := range members {
			if !slices.ContainsFunc(t.rows, func(r row) bool { return r.JSON == name }) {
				out[key(name)], _ = w.any(member) // any JSON converts
			}
		}
	}
	return out, nil
}
