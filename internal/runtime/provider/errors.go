package provider

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plan"
	"github.com/kindgen/kindgen/internal/runtime/provider/internal/plugin"
)

// reworded is an error with other words.
type reworded struct {
	cause error
	text  string
}

func (r reworded) Error() string { return r.text }

func (r reworded) Unwrap() error { return r.cause }

func steps(path cty.Path) (all []string) {
	for _, step := range path {
		if name, ok := step.(cty.GetAttrStep); ok {
			all = append(all, name.Name)
		} else {
			all = append(all, text(plan.Encode(step.(cty.IndexStep).Key)))
		}
	}
	return all
}

// namedField matches how plugins on the first SDK, whose problems have no path, start a message about a field.
var namedField = regexp.MustCompile(`^(?:"?([\w.]+)"?: |expected "?([\w.]+)"? )`)

// locate puts before each problem in an error the field of a schema that it is about, as spell names it. The schema may be nil.
func locate(err error, schema *plan.Field, spell func(steps []string) string) error {
	problems, ok := errors.AsType[plugin.Problems](err)
	plain := problems.Error()
	if inValue, isPath := errors.AsType[cty.PathError](err); isPath && !ok {
		problems, plain = plugin.Problems{{Text: inValue.Error(), Path: inValue.Path}}, inValue.Error()
	} else if !ok {
		return err
	}
	located := slices.Clone(problems)
	for i, p := range problems {
		path := steps(p.Path)
		if m := namedField.FindStringSubmatch(p.Text); path == nil && m != nil && schema != nil {
			if named := strings.Split(m[1]+m[2], "."); schema.Member(named[0]) != nil {
				path = named
			}
		}
		if path != nil {
			located[i].Text = spell(path) + ": " + p.Text
		}
	}
	// Plugins report them in any order, and each other message is a write.
	slices.SortFunc(located, func(a, b plugin.Problem) int { return strings.Compare(a.Text, b.Text) })
	return reworded{err, strings.Replace(err.Error(), plain, located.Error(), 1)}
}

// secretTexts holds what must not appear in a condition, an event or the log.
type secretTexts []string

func (s *secretTexts) add(text string) { *s = append(*s, text) }

// addJSON adds the strings and numbers in a value.
func (s *secretTexts) addJSON(value any) {
	switch value := value.(type) {
	case nil, bool:
	case []any:
		for _, item := range value {
			s.addJSON(item)
		}
	case map[string]any:
		for _, member := range value {
			s.addJSON(member)
		}
	default:
		s.add(text(value))
	}
}

// addFields adds the secret fields of a config or a state.
func (s *secretTexts) addFields(schema *plan.Field, value cty.Value) {
	schema.Walk(value, func(_ []string, f *plan.Field, v cty.Value) bool {
		if f.Secret() {
			s.addJSON(plan.Encode(v))
		}
		return !f.Secret()
	})
}

var (
	// plainSetting matches the names of settings that say where a server is, or who calls it. Schemas often fail to mark
	// a secret, so every other setting is taken for one.
	plainSetting = regexp.MustCompile(`(^|_)(host(name)?|address|addr|endpoint|server|url|uri|port|scheme|protocol|region|zone|location|` +
		`user(name)?|database|project|namespace|domain|realm|tenant|cluster|context|datacenter|(ssl)?mode|dir|path|file|version|timeout)s?$`)
	secretSetting = regexp.MustCompile(`webhook|secret|password`)
)

// addSettings adds the settings of a provider. Its schema may be nil.
func (s *secretTexts) addSettings(schema *plan.Field, name string, value any) {
	if schema != nil && schema.Secret() || secretSetting.MatchString(name) {
		s.addJSON(value)
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.addSettings(schema, name, item)
		}
	case map[string]any:
		for key, member := range value {
			var inner *plan.Field
			if schema != nil {
				inner = schema.Member(key)
			}
			if name == "endpoints" {
				key = name
			}
			s.addSettings(inner, key, member)
		}
	default:
		if !plainSetting.MatchString(name) {
			s.addJSON(value)
		} else if address, err := url.Parse(text(value)); err == nil {
			password, _ := address.User.Password()
			*s = append(*s, address.User.String(), password, address.RawQuery)
		}
	}
}

// redact takes the secrets out of an error.
func (s secretTexts) redact(err error) error { return reworded{err, s.replacer().Replace(err.Error())} }

// replacer returns what takes the secrets out of a text.
func (s secretTexts) replacer() *strings.Replacer {
	// A shorter one would be found in ordinary words.
	const shortest = 4
	var spellings []string
	for _, secret := range s {
		if secret = strings.TrimSpace(secret); len(secret) >= shortest {
			quoted, asJSON := strconv.Quote(secret), text([]string{secret})
			spellings = append(spellings, secret, quoted[1:len(quoted)-1], asJSON[2:len(asJSON)-2], url.QueryEscape(secret))
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, "(secret)")
	}
	return strings.NewReplacer(pairs...)
}

// explain makes an error fit for a condition: with fields named as in spec, and with no secret.
func (e *external) explain(err error) error {
	if err == nil {
		return nil
	}
	if missing, ok := errors.AsType[missingArgument](err); ok {
		err = fmt.Errorf("the import id needs %s, which is not set", e.converter.SpecPath([]string{string(missing)}))
	}
	e.crashed = e.crashed || errors.Is(err, plugin.ErrCrashed)
	return e.hidden().redact(locate(err, e.plugin.Field, e.converter.SpecPath))
}

// hidden returns all the secrets that the run has seen.
func (e *external) hidden() secretTexts {
	e.secrets = append(e.secrets, e.settings.hidden(e.source.Settings())...)
	for _, value := range e.shown {
		e.secrets.addFields(e.plugin.Field, value)
	}
	return e.secrets
}
